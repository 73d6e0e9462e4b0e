#pragma once

#include <nlohmann/json.hpp>

#include "bench/ball.h"

namespace bench {

using Json = nlohmann::ordered_json;

/// One world and its frame times. Keeps a reference to the scene.
class TimedWorld {
public:
    TimedWorld(const stage::Scene& scene, const stage::BackendOptions& backend_options, bool by_pass);

    void run_frames(int frames);
    /// Drops the times recorded so far.
    void clear_times();

    const stage::Simulation& simulation() const { return simulation_; }
    FrameTiming timing() const { return {median(ms_), simulation_.goo(0).center[1]}; }
    /// Median time from the start of a step until it is done, including the host's work.
    double wall_ms() const { return median(wall_ms_); }
    double slowest_ms() const { return std::ranges::max(ms_); }
    int substeps() const { return substeps_; }
    double bytes_per_particle() const { return double(memory_) / simulation_.goo(0).particle_count; }
    Json passes() const;
    const Json& passes_of_slowest() const { return passes_of_slowest_; }

private:
    stage::Simulation simulation_;
    std::vector<double> ms_, wall_ms_;
    Json passes_, passes_of_slowest_;
    int substeps_ = 0;
    uint64_t memory_ = 0;
};

/// Clears the worlds' times, then steps them in turn, so that load on the machine slows each equally.
void run_interleaved(std::initializer_list<TimedWorld*> timed_worlds, int frames);
void drive(const TimedWorld& timed_world, size_t goo, stage::vec3 velocity);

} // namespace bench
