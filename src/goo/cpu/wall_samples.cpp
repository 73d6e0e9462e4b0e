// GPU twins: walls.comp and finish_substeps.comp.
#include "goo/cpu/wall_samples.h"

#include <algorithm>
#include <bit>

namespace ooze::cpu {
namespace {

struct WallSampler : LevelQuery {
    std::array<uint, kBinNodes> witnesses;

    WallSampler(const LevelQuery& level, const std::array<const Tile*, 8>& tiles) : LevelQuery(level) {
        // A bin's witnesses are those of nodes 2 to 5 of its tile.
        for (int z = -1, i = 0; z < 5; ++z) {
            for (int y = -1; y < 5; ++y) {
                for (int half = 0; half < 2; ++half, i += 3) {
                    const Tile* tile = tiles[int(half == 0) | int(y < 2) << 1 | int(z < 2) << 2];
                    const int first = index_in_block(ivec3(3 * half - 1, y, z) - 2);
                    for (int x = 0; x < 3; ++x)
                        witnesses[i + x] = tile != nullptr ? tile->witnesses[first + x] : kNoWitness;
                }
            }
        }
    }

    uint witness_at(ivec3 node) const {
        return witnesses[((node.z + 1) * kBinNodeSide + node.y + 1) * kBinNodeSide + node.x + 1];
    }

#include "goo/walls.glsl"
};

uint8_t grade_of(float mass) {
    return uint8_t(int(mass > 0) + int(mass > 0.06f * kParticlesPerCell) + int(mass > 0.3f * kParticlesPerCell));
}

/// Whether a collider is within `radius` cells of `point` at the start of the transfer.
bool is_near(LevelView& level, LevelQuery::LevelFrame frame, int collider, vec3 point, float radius) {
    frame.first_collider = collider;
    frame.end_collider = collider + 1;
    return level.contact.closest_contact(frame, point, level.start, radius, vec3(0)).collider >= 0;
}

bool is_near(LevelView& level, LevelQuery::LevelFrame frame, int collider) {
    constexpr float kBlockRadius = 2.6f;
    return is_near(level, frame, collider, vec3(1.5f), kBlockRadius + kWallReach);
}

bool is_near_grip(const BodyParams& body, ivec4 key) {
    return body.grips[0].radius > 0 && std::ranges::any_of(body.grips, [&](const Grip& grip) {
               const float reach = grip.radius + 2.6f + grip.moves * length(grip.velocity) * kStepSeconds;
               return grip.radius > 0 && distance(vec3(first_cell(key) - body.anchor) + 1.5f, grip.center) < reach;
           });
}

bool is_faster(const Block& block, float speed) {
    int faster = 0; // counted, so that the loop is vectorised
    for (int axis = 0; axis < 3; ++axis) {
        for (const float velocity : block.fields[kVelocity + axis]) faster += int(abs(velocity) > speed);
    }
    return faster > 0;
}

bool has_unlike_normals(const WallSamples& samples) {
    uint first = 0;
    for (const uvec4& walls : samples.walls) {
        if (first == 0) first = walls.x;
        if (walls.x != 0 && walls.x != first && dot(unpack_direction(walls.x), unpack_direction(first)) < 0.8f)
            return true;
    }
    return false;
}

vec3 vector_at(const WallLayer& layer, int first_field, int node) {
    return {layer.fields[first_field][node], layer.fields[first_field + 1][node], layer.fields[first_field + 2][node]};
}

} // namespace

LevelView::LevelView(const StepPlan& plan, const Level& level, int body_index, SubstepRange substeps)
    : contact(plan, level),
      body(plan.bodies[body_index]),
      moving_colliders(std::ranges::lower_bound(plan.moving_colliders, body.first_collider),
                       std::ranges::lower_bound(plan.moving_colliders, body.end_collider)),
      start(float(substeps.first) * body.dt),
      end(float(substeps.first + substeps.count) * body.dt) {}

bool LevelView::may_be_hit(ivec4 key, vec3 point, float radius) {
    return std::ranges::any_of(moving_colliders, [&](int collider) {
        return is_near(*this, contact.frame_of(body, key), collider, point,
                       radius + body.collider_speed * (end - start));
    });
}

mat4& load_on(WatchLoads& loads, int watch) {
    const auto found = std::ranges::find(loads, watch, &std::pair<int, mat4>::first);
    return found != loads.end() ? found->second : loads.emplace_back(watch, mat4(0)).second;
}

void BlockWalls::sample(LevelView& level, ivec4 key, const Block& block, const std::array<const Tile*, 8>& tiles,
                        bool is_due) {
    const LevelQuery::LevelFrame frame = level.contact.frame_of(level.body, key);
    for (int c = frame.first_collider; !is_near_still_collider_ && c < frame.end_collider; ++c) {
        if (!std::ranges::binary_search(level.moving_colliders, c) && is_near(level, frame, c))
            is_near_still_collider_ = true;
    }
    is_near_still_collider_ = is_near_still_collider_.value_or(false);
    const bool is_near_moving =
        is_near_grip(level.body, key) ||
        std::ranges::any_of(level.moving_colliders, [&](int collider) { return is_near(level, frame, collider); });
    if (block.filled_nodes == 0 || (!*is_near_still_collider_ && !is_near_moving)) {
        near_ = Vector<Near>();
        return;
    }
    near_.resize(1);
    WallSamples& samples = near_[0].samples;
    std::optional<WallSampler> sampler;
    // Only a damaged snapshot can hold a sample of a collider that the body does not have.
    const auto is_valid = [count = frame.end_collider - frame.first_collider](uvec4 walls) {
        return max(collider_of(walls, 0), collider_of(walls, 1)) < count;
    };
    // At an edge, a node's walls depend on which sides have goo, and fast goo changes that in every transfer.
    constexpr float kFast = 0.8f; // cells per step
    const float fast = kFast / (level.body.is_mls != 0 ? float(level.body.substeps) : kStepSeconds);
    is_due = is_due || (is_faster(block, fast) && has_unlike_normals(samples));
    for (int node = 0; node < kBlockNodes; ++node) {
        const uint8_t grade = grade_of(block.fields[kMass][node]);
        if (grade == 0) {
            samples.walls[node] = uvec4(0);
        } else if (grade > samples.grades[node] || is_due || is_near_moving || !is_valid(samples.walls[node])) {
            if (!sampler) sampler.emplace(level.contact, tiles);
            samples.walls[node] =
                sampler->sample_walls(frame, node_in_block(node), level.start, level.body.is_mls != 0);
            if (level.body.grips[0].radius > 0)
                samples.walls[node] = level.contact.with_grips(samples.walls[node], level.body,
                                                               first_cell(key) + node_in_block(node), level.start);
        } else {
            continue;
        }
        samples.grades[node] = is_near_moving ? 0 : grade;
    }
}

void BlockWalls::constrain(LevelView& level, ivec4 key, Block& block) {
    block.fields[kSolid].fill(0);
    if (near_.empty()) return;
    WallFields& fields = near_[0].fields;
    fields[0].nodes = fields[1].nodes = 0;
    for (int node = 0; node < kBlockNodes; ++node) {
        const uvec4 walls = near_[0].samples.walls[node];
        block.fields[kSolid][node] = solid_of(walls.w);
        for (int wall = 0; wall < 2 && walls.x != 0; ++wall) {
            if (!level.contact.may_reach_wall(walls, wall, level.body)) continue;
            WallLayer& layer = fields[wall];
            if (layer.nodes == 0) layer.fields = {};
            layer.nodes |= uint64_t(1) << node;
            const WallSurface surface = level.contact.wall_surface_of(
                walls, wall, level.body, first_cell(key) + node_in_block(node), (level.start + level.end) / 2);
            const scalar::Constraint constraint = scalar::wall_constraint(
                walls, wall, surface, block.fields[kMass][node] / kParticlesPerCell, level.body.material.packing_rate);
            for (int axis = 0; axis < 3; ++axis) {
                layer.fields[kWallNormal + axis][node] = constraint.normal[axis];
                layer.fields[kWallVelocity + axis][node] = constraint.velocity[axis];
            }
            layer.fields[kWallFriction][node] = constraint.friction;
            layer.fields[kWallGrip][node] = constraint.grip;
            layer.fields[kWallGap][node] = constraint.gap;
        }
    }
}

void BlockWalls::add_loads(LevelView& level, ivec4 key, const Block& block, int substeps, WatchLoads& loads,
                           mat4* ground_sums) const {
    const BodyParams& body = level.body;
    for (int wall = 0; wall < 2 && !near_.empty(); ++wall) {
        const WallLayer& layer = near_[0].fields[wall];
        for (uint64_t nodes = layer.nodes; nodes != 0; nodes &= nodes - 1) {
            const int node = std::countr_zero(nodes);
            const scalar::Constraint constraint = {.normal = vector_at(layer, kWallNormal, node),
                                                   .velocity = vector_at(layer, kWallVelocity, node),
                                                   .gap = layer.fields[kWallGap][node]};
            const bool touches = scalar::is_touching(constraint, block.vector_at(kDisplacement, node), substeps);
            const float mass = block.fields[kMass][node];
            const vec3 push = vector_at(layer, kWallPush, node) * mass;
            if (!touches && push == vec3(0)) continue;
            const uvec4 walls = near_[0].samples.walls[node];
            const ivec3 cell = first_cell(key) + node_in_block(node);
            if (touches && ground_sums != nullptr)
                *ground_sums += level.contact.ground_sums_of(walls, wall, mass, body, cell, level.end);
            const int watch = level.contact.watch_of(walls, wall, body);
            if (watch < 0) continue;
            const float fill = mass / kParticlesPerCell * float(substeps) / float(body.substeps);
            load_on(loads, watch) += load_of(push, fill, scalar::lever_arm(cell - body.anchor), constraint.normal);
        }
    }
}

void BlockWalls::restore(const WallSamples& samples) {
    near_.resize(1);
    near_[0].samples = samples;
}

} // namespace ooze::cpu
