#include "playground/run.h"

#include <utility>

#include "stage/scene/edits.h"

namespace playground {
namespace {

constexpr int kMaxHistorySteps = 30 * 60;
constexpr size_t kMaxHistoryBytes = size_t{256} << 20;
constexpr int kMinInterval = 6;             // steps between checkpoints
constexpr size_t kBytesPerStep = 512 << 10; // larger worlds are saved less often, to bound the cost

} // namespace

SceneRun::SceneRun(std::shared_ptr<const stage::Scene> scene, const stage::BackendOptions& backend_options)
    : scene_(std::move(scene)), simulation(*scene_, backend_options) {}

bool SceneRun::apply_scene(const std::shared_ptr<const stage::Scene>& edited) {
    if (!simulation.apply_scene(*edited)) return false;
    scene_ = edited;
    return true;
}

void SceneRun::copy_goo_positions_from(const SceneRun& earlier) {
    if (!scene_->events.empty() || earlier.simulation.steps() == 0) return;
    for (size_t i = 0; i < std::min(scene_->goos.size(), earlier.scene_->goos.size()); ++i) {
        if (!earlier.simulation.has_goo(i) || !keeps_pose(earlier.scene_->goos[i].source, scene_->goos[i].source))
            continue;
        const OozeGooState previous = earlier.simulation.goo(i), current = simulation.goo(i);
        const double center[3] = {previous.center[0], previous.min[1] + current.center[1] - current.min[1],
                                  previous.center[2]};
        // The teleport fails for goo that has fallen out of the world, which then starts afresh.
        ooze_goo_teleport(simulation.world(), simulation.goo_id(i), center, previous.velocity);
    }
}

void SceneRun::advance(int ticks) {
    if (ticks == 0) return;
    const int interval =
        history_.empty() ? 0 : std::max(kMinInterval, int(history_.back().checkpoint.world.size() / kBytesPerStep));
    if (history_.empty() || simulation.steps() >= history_.back().steps + interval) save_checkpoint();
    simulation.advance(ticks);
}

void SceneRun::save_checkpoint() {
    history_bytes_ += history_.emplace_back(HistoryEntry{simulation.steps(), scene_, simulation.checkpoint()})
                          .checkpoint.world.size();
    while (history_.size() > 1 && (history_bytes_ > kMaxHistoryBytes || history_steps() > kMaxHistorySteps)) {
        history_bytes_ -= history_.front().checkpoint.world.size();
        history_.pop_front();
    }
}

void SceneRun::rewind(int steps) {
    if (history_.empty()) return;
    while (history_.size() > 1 && history_.back().steps > simulation.steps() - steps) {
        history_bytes_ -= history_.back().checkpoint.world.size();
        history_.pop_back();
    }
    const HistoryEntry& entry = history_.back();
    if (entry.scene == scene_) return simulation.restore_checkpoint(entry.checkpoint);
    const stage::Simulation::Checkpoint now = simulation.checkpoint();
    simulation.restore_checkpoint(entry.checkpoint);
    try {
        if (!simulation.apply_scene(*scene_))
            throw stage::BadInput("the scene has changed too much to rewind to that point; restart it instead");
    } catch (...) {
        simulation.restore_checkpoint(now);
        throw;
    }
}

} // namespace playground
