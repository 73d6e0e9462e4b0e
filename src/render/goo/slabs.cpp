#include "render/goo/slabs.h"

namespace ooze::render {
namespace {

/// Rays cross a slab in short steps, so goo that is scattered wide is better found through its blocks.
bool is_compact(const Subject& subject, dvec3 blocks) {
    constexpr double kLeastParticlesInBlock = 4, kBlocksOfMargin = 1024;
    return max_of(blocks) <= kSlabImageBlocks &&
           blocks.x * blocks.y * blocks.z <= kBlocksOfMargin + subject.particles / kLeastParticlesInBlock;
}

} // namespace

Slabs lay_out_slabs(const RenderScene& subjects) {
    Slabs slabs;
    // Side by side in rows, and the rows in layers.
    ivec3 next(0);
    int row_end = 0;
    for (const Subject& subject : subjects.bodies) {
        Slab& slab = slabs.of_bodies.emplace_back();
        const Box<double> box = subject.drawn_bounds().grown(subject.cell_size);
        const dvec3 first = floor(box.low / (4 * subject.cell_size));
        const dvec3 blocks = floor(box.high / (4 * subject.cell_size)) + 1.0 - first;
        if (!is_compact(subject, blocks)) continue;
        const ivec3 size(blocks);
        if (next.x + size.x > kSlabImageBlocks) next = {0, row_end, next.z};
        if (next.y + size.y > kSlabImageBlocks) next = {0, row_end = 0, slabs.depth};
        if (next.z + size.z > kSlabImageBlocks) continue;
        slab = {first, size, next};
        row_end = max(row_end, next.y + size.y);
        slabs.depth = max(slabs.depth, next.z + size.z);
        next.x += size.x;
    }
    return slabs;
}

} // namespace ooze::render
