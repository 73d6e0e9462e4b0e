#pragma once

#include "goo/gpu/passes.h"

namespace ooze::gpu_goo {

/// A step that was submitted, and what is read back from it.
struct InFlightStep {
    struct Results {
        gpu::Id counts, workloads, states, loads, density_grid;
    };

    /// As new, but it keeps its memory.
    void reset();
    /// Waits for the results. Expects `marks`.
    void read(gpu::Queue& queue);
    /// In place of that.
    void abandon(gpu::Queue& queue) const;
    bool has_overflowed() const { return counts.blocks > block_capacity; }
    /// Of the i-th of `bodies`.
    void find_loads(size_t i, Vector<ContactLoad>& found) const;
    /// Expects it to have landed.
    void serialize(Archive& archive);

    Results results{};
    Vector<std::pair<const char*, gpu::Id>> marks; ///< each pass and its start, then the end; none if all slept
    Vector<int> bodies; ///< those read back, as numbered now; -1 if one slept, or was removed or replaced since
    int first_body = 0; ///< the number that the first of them had then
    int block_capacity = 0;
    Vector<WatchedCollider> watches;
    Vector<ivec2> watch_ranges; ///< for each of `bodies`

    bool landed = false;
    GridCounts counts{};
    Vector<Workload> workloads;
    Vector<BodyState> states;
    Vector<LoadWords> loads;
    Vector<CoarseDensityBlock> density_grid;
};

void serialize_struct(auto& archive, Workload& workload) {
    archive("blocks", workload.blocks);
    archive("jobs", workload.jobs);
}

} // namespace ooze::gpu_goo
