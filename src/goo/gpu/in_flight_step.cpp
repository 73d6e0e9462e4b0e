#include "goo/gpu/in_flight_step.h"
#include "goo/serialization.h"

#include <algorithm>

namespace ooze::gpu_goo {

GooMotion LateRelocation::applied_to(GooMotion motion) const {
    motion.velocity += relocation.change_from(motion.velocity);
    if (relocation.sets_velocity) motion.top_speed = max_of(abs(motion.velocity)) + motion.flow_speed;
    const dvec3 by = relocation.shift_from(motion.center + motion.velocity * (steps * OOZE_STEP_SECONDS));
    motion.center += by;
    motion.bounds = motion.bounds.shifted(by);
    motion.grounded = motion.grounded && !relocation.is_teleport;
    motion.is_quiet = false;
    return motion;
}

Character relocated(Character character, const Relocation& relocation, double cell_size) {
    const dvec3 by = relocation.shift_from((dvec3(character.anchor) + dvec3(character.center)) * cell_size) / cell_size;
    character.anchor += ivec3(floor(by));
    for (vec3* point : {&character.center, &character.min_corner, &character.max_corner})
        *point += vec3(by - floor(by));
    if (relocation.sets_velocity) character.velocity = relocation.velocity / cell_size;
    return relocation.is_teleport ? in_the_air(character) : character;
}

void InFlightStep::reset() {
    const auto clear = [](auto&... lists) { (lists.clear(), ...); };
    clear(marks, bodies, watches, watch_ranges, relocations, workloads, states, loads, density_grid);
    results = {};
    counts = {};
    first_body = block_capacity = 0;
    landed = false;
}

void InFlightStep::read(gpu::Queue& queue) {
    workloads.resize(bodies.size());
    states.resize(bodies.size());
    loads.resize(watches.size());
    density_grid.resize(block_capacity);
    queue.read(results.states, std::span(states));
    landed = true; // not before, since a runner may refuse to wait, and be asked again
    queue.read(results.workloads, std::span(workloads));
    queue.read(results.counts, std::span(&counts, 1));
    queue.read(results.density_grid, std::span(density_grid));
    if (results.loads != 0) queue.read(results.loads, std::span(loads));
    density_grid.resize(has_overflowed() ? 0 : counts.blocks);
}

void InFlightStep::abandon(gpu::Queue& queue) const {
    for (const gpu::Id result :
         {results.counts, results.workloads, results.states, results.loads, results.density_grid})
        queue.destroy(result);
    for (const auto& mark : marks) queue.destroy(mark.second);
}

void InFlightStep::find_loads(size_t i, Vector<ContactLoad>& found) const {
    found.clear();
    for (int watch = watch_ranges[i].x; watch < watch_ranges[i].y; ++watch) {
        mat4 sums;
        for (int m = 0; m < kMoments; ++m)
            sums[m / 4][m % 4] = float(dot(dvec3(loads[watch][m]), dvec3(kMomentWordValues)));
        if (const std::optional<ContactLoad> load = watches[watch].load(sums)) found.push_back(*load);
    }
}

void InFlightStep::serialize(Archive& archive) {
    // Blocks are numbered, and an overflow is counted, as timing has it.
    std::ranges::sort(density_grid, {},
                      [](const CoarseDensityBlock& block) { return std::bit_cast<std::array<int, 4>>(block.key); });
    if (has_overflowed()) counts.blocks = block_capacity + 1;
    archive("bodies", bodies);
    archive("first_body", first_body);
    archive("block_capacity", block_capacity);
    archive.streams("watched_colliders", watches);
    archive("watch_ranges", watch_ranges);
    archive("relocations", relocations);
    archive("block_count", counts.blocks);
    archive("load_sums", loads);
    archive.streams("workloads", workloads);
    archive("states", states);
    archive.streams("density_blocks", density_grid);
    landed = true;
    if (!archive.is_loading()) return;
    archive.expect(watch_ranges.size() == bodies.size() && workloads.size() == bodies.size() &&
                   states.size() == bodies.size() && loads.size() == watches.size());
    for (const LateRelocation& late : relocations) archive.expect(is_within(late.body, 1, bodies.size()));
    for (const ivec2& range : watch_ranges)
        archive.expect(is_within(range.x, int64_t(range.y) - range.x, watches.size()));
    for (const CoarseDensityBlock& block : density_grid)
        archive.expect(is_within(int64_t(block.key.w) - first_body, 1, bodies.size()));
}

} // namespace ooze::gpu_goo
