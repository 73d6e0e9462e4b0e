#include "render/goo/slabs.h"

namespace ooze::render {
namespace {

/// Rays cross a slab in short steps, so widely scattered goo is faster to trace through its blocks.
bool is_compact(const RenderGoo& goo, dvec3 blocks) {
    constexpr double kMinParticlesInBlock = 4, kBlocksOfMargin = 1024;
    return max_of(blocks) <= kSlabImageBlocks &&
           blocks.x * blocks.y * blocks.z <= kBlocksOfMargin + goo.particles / kMinParticlesInBlock;
}

} // namespace

Slabs lay_out_slabs(const RenderScene& render_scene) {
    Slabs slabs;
    // Slabs are packed side by side in rows, and the rows in layers.
    ivec3 next(0);
    int row_end = 0;
    for (const RenderGoo& goo : render_scene.bodies) {
        Slab& slab = slabs.of_bodies.emplace_back();
        const Box<double> box = goo.drawn_bounds().grown(goo.cell_size);
        const dvec3 first = floor(box.low / (4 * goo.cell_size));
        const dvec3 blocks = floor(box.high / (4 * goo.cell_size)) + 1.0 - first;
        if (!is_compact(goo, blocks)) continue;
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
