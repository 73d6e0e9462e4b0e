#include "goo/surface/wetted_fill.h"

namespace ooze {

void WettedFill::update(double cell_size, const LevelProbe* level, Threads& threads) {
    constexpr size_t kFewColliders = 16;
    cell_size_ = cell_size;
    level_ = level;
    blocks_.clear();
    Box<double> bounds;
    for (int tile = 0; tile < cells_.tile_count(); ++tile) {
        add_tile(tile);
        bounds.include(to_world(4 * cells_.tile_key(tile)));
    }
    is_gathered_ =
        level != nullptr && !bounds.is_empty() && level->gather(bounds.grown(10 * cell_size)).size() <= kFewColliders;
    for_each(threads, blocks_.size(), [&](int number) { wet(blocks_[number], 4 * blocks_.key(number) - 2); });
}

void WettedFill::add_tile(int tile) {
    ParticleCells::TileFill fill;
    cells_.find_fill(tile, fill);
    FOR_UNROLLED (corner, 8) {
        const ivec3 step = tile_corner(corner), size = 4 - 2 * step;
        std::array<float, kBlockNodes> part{};
        for (int row = 0; row < 16; ++row) {
            const ivec3 node(0, row & 3, row >> 2);
            if (node.y >= size.y || node.z >= size.z) continue;
            const float* from = &fill[index_in_cube(4 * step + node, ParticleCells::kTileNodes)];
            FOR_UNROLLED (x, 4) part[4 * row + x] = x < size.x ? from[x] : 0;
        }
        if (std::ranges::none_of(part, [](float value) { return value > 0; })) continue;
        Block& block = blocks_.find_or_add(cells_.tile_key(tile) + step);
        FOR_UNROLLED (i, kBlockNodes) block.fill[i] += part[i];
    }
}

void WettedFill::wet(Block& block, ivec3 first_node) const {
    constexpr float kStencilReach = 1.5f, kBlockRadius = 2.6f, kOctantRadius = 0.87f;
    std::array<float, kBlockNodes> solid{};
    block.is_near_level = level_ != nullptr && nearest(vec3(first_node) + 1.5f, kBlockRadius + kStencilReach);
    for (int octant = 0; octant < 8 && block.is_near_level; ++octant) {
        std::optional<bool> is_near;
        for (int corner = 0; corner < 8; ++corner) {
            const ivec3 node = 2 * tile_corner(octant) + tile_corner(corner);
            const int at = index_in_block(node);
            if (block.fill[at] <= 0) {
                block.buried |= uint64_t(1) << at;
                continue;
            }
            if (!is_near)
                is_near = nearest(vec3(first_node + (node & 2)) + 0.5f, kOctantRadius + kStencilReach).has_value();
            const auto wall =
                *is_near ? wall_seen_from(first_node + node, first_node + node, kStencilReach) : std::nullopt;
            if (!wall) continue;
            block.buried |= uint64_t(wall->w < -0.3f) << at;
            solid[at] = solid_fraction(wall->w, false);
        }
    }
    FOR_UNROLLED (i, kBlockNodes) block.fill[i] = wetted_fill(block.fill[i], solid[i]);
}

std::optional<LevelProbe::Hit> WettedFill::nearest(vec3 point, float reach) const {
    return is_gathered_ ? level_->nearest_of_gathered(to_world(point), reach * cell_size_)
                        : level_->nearest(to_world(point), reach * cell_size_);
}

std::optional<vec4> WettedFill::wall_seen_from(vec3 point, ivec3 node, float reach) const {
    const auto hit = nearest(point, reach);
    if (!hit) return {};
    const dvec3 place = to_world(point);
    const vec4 wall(hit->normal, dot(place - hit->point, dvec3(hit->normal)) / cell_size_);
    if (wall.w <= 0 || level_->level().all()[hit->collider].shape == kShapePlane) return wall;
    // An open mesh has no inside, so a point is behind it if the mesh hides the point from the goo.
    const dvec3 goo = to_world(cells_.witness_of(node).value_or(point));
    if (dot(goo - hit->point, dvec3(hit->normal)) >= 0) return wall;
    return (is_gathered_ ? level_->cast_at_gathered(goo, place) : level_->cast(goo, place)) ? -wall : wall;
}

std::optional<vec4> WettedFill::wall_at(vec3 point, vec3 inward) const {
    for (const float depth : {0.0f, 1.0f, 2.0f}) {
        const ivec3 node = floor_to_int(point + inward * depth + 0.5f);
        const Block* block = blocks_.find((node + 2) >> 2);
        if (block == nullptr) continue;
        if (!block->is_near_level) return {};
        if (block->fill[index_in_block(node + 2)] > 0) return wall_seen_from(point, node, 2.5f);
    }
    return {};
}

} // namespace ooze
