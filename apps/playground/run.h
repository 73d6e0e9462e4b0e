#pragma once

#include <deque>

#include "stage/run/simulation.h"

namespace playground {

/// One run of a scene from its start. Accepts edits, and keeps recent checkpoints for rewinding.
class SceneRun {
public:
    /// Throws BadInput.
    SceneRun(std::shared_ptr<const stage::Scene> scene, const stage::BackendOptions& backend_options);

    /// As Simulation::adopt().
    bool apply_scene(const std::shared_ptr<const stage::Scene>& edited);
    /// Moves each goo to its position in an earlier run, unless a script or an edit sets that position.
    void copy_goo_positions_from(const SceneRun& earlier);

    void advance(int ticks);
    /// Returns to the latest checkpoint that is at least `steps` old, or else the oldest. Later edits stay in force.
    void rewind(int steps);
    int history_steps() const { return history_.empty() ? 0 : simulation.steps() - history_.front().steps; }
    size_t history_bytes() const { return history_bytes_; }

    const std::shared_ptr<const stage::Scene>& scene() const { return scene_; }

private:
    struct HistoryEntry {
        int steps;
        std::shared_ptr<const stage::Scene> scene;
        stage::Simulation::Checkpoint checkpoint;
    };

    void save_checkpoint();

    std::shared_ptr<const stage::Scene> scene_;
    std::deque<HistoryEntry> history_;
    size_t history_bytes_ = 0;

public:
    stage::Simulation simulation;
};

} // namespace playground
