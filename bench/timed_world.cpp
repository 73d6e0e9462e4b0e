#include "bench/timed_world.h"

#include "core/profile.h"

namespace bench {

TimedWorld::TimedWorld(const stage::Scene& scene, const stage::BackendOptions& backend_options, bool by_pass)
    : simulation_(scene, backend_options) {
    stage::check(ooze_world_set_profiling(simulation_.world(), by_pass ? 1 : 0));
}

void TimedWorld::run_frames(int frames) {
    for (int frame = 0; frame < frames; ++frame) {
        ooze::Stopwatch stopwatch;
        simulation_.step();
        wall_ms_.push_back(stopwatch.lap());
        ms_.push_back(simulation_.stats().step_ms);
        substeps_ = std::max(substeps_, simulation_.stats().substeps);
        memory_ = std::max(memory_, simulation_.stats().memory);
        const OozePassTime* passes = nullptr;
        size_t count = 0;
        stage::check(ooze_world_get_profile(simulation_.world(), &passes, &count));
        for (const OozePassTime& pass : std::span(passes, count)) {
            passes_[pass.name].push_back(pass.ms);
            if (ms_.back() == slowest_ms()) passes_of_slowest_[pass.name] = pass.ms;
        }
    }
}

void TimedWorld::clear_times() {
    ms_.clear();
    wall_ms_.clear();
    passes_.clear();
}

Json TimedWorld::passes() const {
    Json medians;
    for (const auto& [name, times] : passes_.items()) medians[name] = median(times.get<std::vector<double>>());
    return medians;
}

void run_interleaved(std::initializer_list<TimedWorld*> timed_worlds, int frames) {
    for (TimedWorld* timed_world : timed_worlds) timed_world->clear_times();
    for (int frame = 0; frame < frames; ++frame) {
        for (TimedWorld* timed_world : timed_worlds) timed_world->run_frames(1);
    }
}

void drive(const TimedWorld& timed_world, size_t goo, stage::vec3 velocity) {
    stage::check(ooze_goo_move(timed_world.simulation().world(), timed_world.simulation().goo_id(goo), &velocity.x));
}

} // namespace bench
