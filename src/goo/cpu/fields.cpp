// GPU twins: walls.comp and slow_field.comp.
#include "goo/cpu/fields.h"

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
    }
}

void find_slow_terms(Grid& grid, int index, const BodyParams& body, const Kernels& kernels, int substeps) {
    constexpr int kY = kHaloSide, kZ = kHaloSide * kHaloSide;
    Block& block = grid.blocks[index];
    Halo fill{}, blurred{}, curvature{};
    for_halo(block, 3,
             [&](int to, int from, int node) { fill[to] = grid.velocities[from].nodes[node].w / kParticlesPerCell; });
    kernels.find_curvature(fill, blurred, curvature);

    const bool touches = block.links[kPartnerLink] != index;
    const ivec3 origin = first_cell(grid.table.keys[index]);
    mat4 moments(0);
    for (int node = 0; node < kBlockNodes; ++node) {
        const ivec3 at = node_in_block(node);
        const int i = (at.z + 3) * kZ + (at.y + 3) * kY + at.x + 3;
        const vec3 below(blurred[i - 1], blurred[i - kY], blurred[i - kZ]);
        const vec3 above(blurred[i + 1], blurred[i + kY], blurred[i + kZ]);
        if (touches) block.slopes[node] = pack_direction(above - below);
        vec4& terms = grid.scratch[index].nodes[node] = vec4(0);
        if (fill[i] <= 0) continue;
        const bool near_wall = (block.walls[node].w >> 16) != 0;
        terms = vec4(tension_pull(fill[i], below, above, curvature[i]),
                     fill[i] + (near_wall ? solid_of(block.walls[node]) : 0));
        const vec3 ahead = vec3(at) + lead_of(vec3(grid.velocities[index].nodes[node]) - body.velocity, substeps);
        moments += moments_of(fill[i], lever_arm(origin, ahead, body.anchor), terms);
    }
    block.moments = moments;
}

} // namespace ooze::cpu
