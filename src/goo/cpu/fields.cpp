// GPU twins: walls.comp, slow_field.comp and meet_unlike.comp.
#include "goo/cpu/fields.h"

#include <algorithm>
#include <utility>

namespace ooze::cpu {
namespace {

/// Calls visit(index in the halo, block, index in that block) for each node that exists within `rings` of a block.
template <class Visit>
void for_halo(const Block& block, int rings, const Visit& visit) {
    const int side = 4 + 2 * rings;
    for (int link = 0; link < kPartnerLink; ++link) {
        if (block.links[link] < 0) continue;
        const ivec3 origin = 4 * step_of_link(link) + rings, low = max(-origin, 0), high = min(side - origin, 4);
        for (int z = low.z; z < high.z; ++z) {
            for (int y = low.y; y < high.y; ++y) {
                const int row = ((origin.z + z) * side + origin.y + y) * side + origin.x;
                for (int x = low.x; x < high.x; ++x) visit(row + x, block.links[link], z * 16 + y * 4 + x);
            }
        }
    }
}

struct WallSampler : LevelQuery {
    std::array<uint, 512> witnesses;

    uint witness_at(ivec3 node) const { return witnesses[(node.z + 2) * 64 + (node.y + 2) * 8 + node.x + 2]; }

#include "goo/walls.glsl"
};

/// The mold's potential on a block's nodes that have mass, and on those neighbours of theirs where it may differ.
/// Nodes are listed and then evaluated, so that the evaluations overlap and no guess at a branch parts them.
class Potentials {
public:
    Potentials(const Refresh& refresh, ivec3 origin, const BlockNodes& block)
        : refresh_(refresh), mold_(refresh.mold), origin_(origin - refresh.body.anchor) {
        if (!mold_.shapes_anything(refresh.shaping)) return;
        for (int node = 0; node < kBlockNodes; ++node) list(index_of(node_in_block(node)), block.nodes[node].w > 0);
        const int own = listed_count_;
        evaluate_from(0);
        for (const int i : std::span(listed_).first(own)) {
            if (mold_.is_level_around(values_[i], refresh.shaping)) continue;
            for (const int step : {-kZ, -kY, -1, 1, kY, kZ}) list(i + step, !is_listed_[i + step]);
        }
        evaluate_from(own);
    }

    vec3 pull(ivec3 node, vec3 below, vec3 above, vec3 flow) {
        const int i = index_of(node);
        MoldQuery::NodeNeighbourhood near = {below, above, vec3(0), vec3(0), values_[i].y};
        if (!mold_.is_level_around(values_[i], refresh_.shaping)) {
            near.energy_below = {values_[i - 1].x, values_[i - kY].x, values_[i - kZ].x};
            near.energy_above = {values_[i + 1].x, values_[i + kY].x, values_[i + kZ].x};
        }
        return mold_.shaping_acceleration(refresh_.shaping, near, origin_ + node, flow, refresh_.substeps);
    }

private:
    static constexpr int kY = 6, kZ = kY * kY, kNodes = kY * kZ;

    static int index_of(ivec3 node) { return (node.z + 1) * kZ + (node.y + 1) * kY + node.x + 1; }

    void list(int i, bool is_wanted) {
        listed_[listed_count_] = i;
        listed_count_ += int(is_wanted);
        is_listed_[i] |= is_wanted;
    }

    void evaluate_from(int first) {
        for (const int i : std::span(listed_).subspan(first, listed_count_ - first))
            values_[i] = mold_.potential_at(0, refresh_.shaping, origin_ + ivec3(i % kY, i / kY % kY, i / kZ) - 1);
    }

    const Refresh& refresh_;
    MoldQuery mold_;
    ivec3 origin_;
    std::array<bool, kNodes> is_listed_{};
    std::array<int, kNodes> listed_;
    int listed_count_ = 0;
    std::array<vec2, kNodes> values_;
};

/// Collects one block's impulses, so that they can be applied in a fixed order.
struct UnlikeContact : Contacts {
    Grid& grid;
    const BodyParams* bodies;
    Vector<std::pair<int, vec3>>& kicks;

    int node_in(int body, ivec3 cell) {
        const int block = grid.table.find(ivec4(cell >> 2, body));
        return block < 0 ? -1 : block * kBlockNodes + index_in_block(cell);
    }
    vec4 flow_at(int node, int /*body*/) const { return grid.velocities[node / kBlockNodes].nodes[node % kBlockNodes]; }
    uint slope_at(int node) const { return grid.blocks[node / kBlockNodes].slopes[node % kBlockNodes]; }
    void kick(int node, vec3 momentum) { kicks.emplace_back(node, momentum); }

#include "goo/unlike_contact.glsl"

    /// Whether the other body has any block near this one.
    bool is_near(ivec4 key, int other) {
        const vec3 low = floor(place_among(key.w, first_cell(key), other));
        for (int corner = 0; corner < 8; ++corner) {
            if (node_in(other, bodies[other].anchor + ivec3(low) + 4 * tile_corner(corner)) >= 0) return true;
        }
        return false;
    }
};

} // namespace

void sample_level(Grid& grid, int index, Contacts level, const BodyParams& body, float time, float duration) {
    constexpr float kBlockRadius = 2.6f;
    Block& block = grid.blocks[index];
    const auto frame = level.frame_of(body, grid.table.keys[index]);
    block.held = 0;
    if (level.closest_contact(frame, vec3(1.5f), time, kBlockRadius + WallSampler::kWallReach, vec3(0)).collider < 0) {
        block.walls.fill(uvec4(0, 0, 0, packHalf2x16(vec2(WallSampler::kWallReach, 0))));
        return;
    }
    WallSampler sampler{level, {}};
    sampler.witnesses.fill(kNoWitness);
    for_halo(block, 2, [&](int to, int from, int node) { sampler.witnesses[to] = grid.blocks[from].witnesses[node]; });
    for (int node = 0; node < kBlockNodes; ++node) {
        block.walls[node] = sampler.sample_walls(frame, node_in_block(node), time, duration);
        if (block.walls[node].x != 0) block.held |= uint64_t(1) << node;
        for (int wall = 0; wall < 2 && block.walls[node][wall] != 0; ++wall) {
            block.pushes[node][wall] = vec3(0);
            block.grips[node][wall] = level.wall_condition_of(block.walls[node], wall, body,
                                                              frame.origin + node_in_block(node), time + duration / 2);
        }
    }
}

void find_slow_terms(Grid& grid, int index, Refresh refresh, const Kernels& kernels) {
    const BodyParams& body = refresh.body;
    constexpr int kY = kHaloSide, kZ = kHaloSide * kHaloSide;
    Block& block = grid.blocks[index];
    const bool needs_slopes = body.shares_island != 0;
    if (!needs_slopes && std::ranges::none_of(grid.velocities[index].nodes, [](vec4 node) { return node.w > 0; })) {
        grid.scratch[index].nodes.fill(vec4(0));
        block.moments = mat4(0);
        return;
    }
    Halo fill{}, blurred{}, curvature{};
    for_halo(block, 3,
             [&](int to, int from, int node) { fill[to] = grid.velocities[from].nodes[node].w / kParticlesPerCell; });
    kernels.find_curvature(fill, blurred, curvature);

    const bool is_shaped = refresh.mold.shapes_anything(refresh.shaping);
    const ivec3 origin = first_cell(grid.table.keys[index]);
    Potentials potentials(refresh, origin, grid.velocities[index]);
    mat4 moments(0);
    for (int node = 0; node < kBlockNodes; ++node) {
        const ivec3 at = node_in_block(node);
        const int i = (at.z + 3) * kZ + (at.y + 3) * kY + at.x + 3;
        const vec3 below(blurred[i - 1], blurred[i - kY], blurred[i - kZ]);
        const vec3 above(blurred[i + 1], blurred[i + kY], blurred[i + kZ]);
        if (needs_slopes) block.slopes[node] = pack_direction(above - below);
        vec4& terms = grid.scratch[index].nodes[node] = vec4(0);
        if (fill[i] <= 0) continue;
        const bool near_wall = (block.walls[node].w >> 16) != 0;
        const vec3 flow = vec3(grid.velocities[index].nodes[node]) - body.velocity;
        vec3 pull = body.material.tension * tension_acceleration(fill[i], below, above, curvature[i]);
        if (is_shaped) pull += potentials.pull(at, below, above, flow);
        terms = vec4(pull / body.acceleration_unit, fill[i] + (near_wall ? solid_of(block.walls[node]) : 0));
        const vec3 ahead = vec3(at) + lead_of(flow, refresh.substeps);
        moments += moments_of(fill[i], lever_arm(origin, ahead, body.anchor), terms);
    }
    block.moments = moments;
}

void meet_unlike(Grid& grid, std::span<const Member> members, std::span<const BodyParams> bodies, Threads& threads) {
    Vector<Vector<std::pair<int, vec3>>> kicks(grid.table.size());
    threads.for_each(grid.table.size(), [&](int block) {
        const ivec4 key = grid.table.keys[block];
        UnlikeContact contact{{}, grid, bodies.data(), kicks[block]};
        for (const Member& other : members) {
            if (!contact.is_coarser_neighbour(key.w, other.body) || !contact.is_near(key, other.body)) continue;
            for (int node = 0; node < kBlockNodes; ++node) {
                if (grid.velocities[block].nodes[node].w <= 0) continue;
                contact.meet_coarser(key.w, block * kBlockNodes + node, first_cell(key) + node_in_block(node),
                                     other.body);
            }
        }
    });
    for (const auto& from_block : kicks) {
        for (const auto& [index, momentum] : from_block) {
            vec4& node = grid.velocities[index / kBlockNodes].nodes[index % kBlockNodes];
            node = vec4(clamp(vec3(node) + momentum / node.w, -kMaxNodeSpeed, kMaxNodeSpeed), node.w);
        }
    }
}

} // namespace ooze::cpu
