#include "playground/run.h"

#include <utility>

#include "stage/scene/edits.h"

namespace playground {
namespace {

constexpr int kMostSteps = 30 * 60;
constexpr size_t kMostBytes = size_t{256} << 20;
constexpr int kLeastInterval = 6;            // steps between moments
constexpr size_t kBytesForAStep = 512 << 10; // a larger world is saved less often, so as to cost no more

} // namespace

Run::Run(std::shared_ptr<const stage::Scene> scene, const stage::Machine& machine)
    : scene_(std::move(scene)), simulation(*scene_, machine) {}

bool Run::adopt(const std::shared_ptr<const stage::Scene>& edited) {
    if (!simulation.adopt(*edited)) return false;
    scene_ = edited;
    return true;
}

void Run::take_places_from(const Run& earlier) {
    if (!scene_->events.empty() || earlier.simulation.steps() == 0) return;
    for (size_t i = 0; i < std::min(scene_->goos.size(), earlier.scene_->goos.size()); ++i) {
        if (!earlier.simulation.has_goo(i) || !keeps_its_place(earlier.scene_->goos[i].source, scene_->goos[i].source))
            continue;
        const OozeGooState was = earlier.simulation.goo(i), is = simulation.goo(i);
        const double center[3] = {was.center[0], was.min[1] + is.center[1] - is.min[1], was.center[2]};
        // One that has fallen out of the world is refused, and so starts again.
        ooze_goo_teleport(simulation.world(), simulation.goo_id(i), center, was.velocity);
    }
}

void Run::advance(int ticks) {
    if (ticks == 0) return;
    const int interval =
        past_.empty() ? 0 : std::max(kLeastInterval, int(past_.back().moment.world.size() / kBytesForAStep));
    if (past_.empty() || simulation.steps() >= past_.back().steps + interval) remember();
    simulation.advance(ticks);
}

void Run::remember() {
    bytes_ += past_.emplace_back(Past{simulation.steps(), scene_, simulation.moment()}).moment.world.size();
    while (past_.size() > 1 && (bytes_ > kMostBytes || steps_remembered() > kMostSteps)) {
        bytes_ -= past_.front().moment.world.size();
        past_.pop_front();
    }
}

void Run::rewind(int steps) {
    if (past_.empty()) return;
    while (past_.size() > 1 && past_.back().steps > simulation.steps() - steps) {
        bytes_ -= past_.back().moment.world.size();
        past_.pop_back();
    }
    const Past& then = past_.back();
    if (then.scene == scene_) return simulation.return_to(then.moment);
    const stage::Simulation::Moment now = simulation.moment();
    simulation.return_to(then.moment);
    try {
        if (!simulation.adopt(*scene_)) throw stage::BadInput("the scene was too different then to go back to");
    } catch (...) {
        simulation.return_to(now);
        throw;
    }
}

} // namespace playground
