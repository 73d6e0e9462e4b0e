#pragma once

#include <deque>

#include "stage/run/simulation.h"

namespace playground {

/// A scene from its start: it takes on edits, and remembers its recent past.
class Run {
public:
    /// Throws BadInput.
    Run(std::shared_ptr<const stage::Scene> scene, const stage::Machine& machine);

    /// As Simulation::adopt().
    bool adopt(const std::shared_ptr<const stage::Scene>& edited);
    /// Puts each goo where it had got to in another run, unless a script or an edit says where it should be.
    void take_places_from(const Run& earlier);

    void advance(int ticks);
    /// To the last moment that is at least so many steps ago, or else the oldest. Edits since then stay in force.
    void rewind(int steps);
    int steps_remembered() const { return past_.empty() ? 0 : simulation.steps() - past_.front().steps; }
    size_t bytes_remembered() const { return bytes_; }

    const std::shared_ptr<const stage::Scene>& scene() const { return scene_; }

private:
    struct Past {
        int steps;
        std::shared_ptr<const stage::Scene> scene;
        stage::Simulation::Moment moment;
    };

    void remember();

    std::shared_ptr<const stage::Scene> scene_;
    std::deque<Past> past_;
    size_t bytes_ = 0;

public:
    stage::Simulation simulation;
};

} // namespace playground
