#pragma once

#include "goo/gpu/passes.h"

namespace ooze::gpu_goo {

/// A move of a body after a step, which that step's results do not show.
struct LateRelocation {
    int body = 0;  ///< an index into InFlightStep::bodies
    int steps = 0; ///< between the end of the step and the move
    Relocation relocation;

    /// The motion at the end of the step that would have led to the moved body.
    GooMotion applied_to(GooMotion motion) const;
    void serialize(auto& archive) {
        archive("body", body);
        archive("steps", steps);
        archive("position", relocation.position);
        archive("is_teleport", relocation.is_teleport);
        archive("sets_velocity", relocation.sets_velocity);
        archive("velocity", relocation.velocity);
    }
};

/// The character just after the move.
Character relocated(Character character, const Relocation& relocation, double cell_size);

/// A step that was submitted, and what is read back from it.
struct InFlightStep {
    struct Results {
        gpu::Id counts, workloads, states, loads, density_grid;
    };

    /// Empties the step, and keeps its memory.
    void reset();
    /// Waits for the results. Expects `marks`.
    void read(gpu::Queue& queue);
    /// Discards the results without reading them.
    void abandon(gpu::Queue& queue) const;
    bool has_overflowed() const { return counts.blocks > block_capacity; }
    /// The loads of the i-th of `bodies`.
    void find_loads(size_t i, Vector<ContactLoad>& found) const;
    /// Expects `landed`.
    void serialize(Archive& archive);

    Results results{};
    Vector<std::pair<const char*, gpu::Id>> marks; ///< each pass and its start, then the end; none if all slept
    Vector<int> bodies; ///< those read back, as numbered now; -1 if one slept, or was removed or replaced since
    int first_body = 0; ///< the number that the first of them had then
    int block_capacity = 0;
    Vector<WatchedCollider> watches;
    Vector<ivec2> watch_ranges; ///< for each of `bodies`
    Vector<LateRelocation> relocations;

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
