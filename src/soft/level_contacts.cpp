#include "soft/level_contacts.h"

#include <algorithm>
#include <glm/gtc/quaternion.hpp>

namespace ooze::soft {
namespace {

const CollisionHull& unit_box() {
    static const CollisionHull hull = [] {
        TriangleMesh box;
        for (int i = 0; i < 8; ++i) box.points.push_back(2.0f * vec3(i & 1, i >> 1 & 1, i >> 2) - 1.0f);
        for (int axis = 0; axis < 3; ++axis) {
            const int u = 1 << (axis + 1) % 3, v = 1 << (axis + 2) % 3, far = 1 << axis;
            box.faces.insert(box.faces.end(), {{0, v, u + v}, {0, u + v, u}, {far, far + u, 7}, {far, 7, far + v}});
        }
        return CollisionHull(box);
    }();
    return hull;
}

} // namespace

/// A collider in one body's coordinates.
class LevelContacts::LocalCollider {
public:
    LocalCollider(const Collider& source, const SoftBody& body, const Search& search, float deepest)
        : collider(source), substep_(search.substep) {
        glm::dquat orientation = source.orientation;
        const double rate = source.spin != dvec3(0) ? length(source.spin) : 0;
        if (rate > 0) orientation = angleAxis(rate * search.time, source.spin / rate) * orientation;
        axes = mat3_cast(orientation);
        if (source.shape == kShapePlane) axes = {round(axes[0]), round(axes[1]), round(axes[2])};
        pivot_ = source.position + source.velocity * search.time - body.origin();
        center = pivot_ + axes * source.offset;

        const Box<double> bounds = body.bounds();
        const double speed = source.moves() ? length(velocity_at(body.center())) + rate * length(bounds.size()) : 0;
        params = {.shift = vec3(0),
                  .clearance = source.shape == kShapePlane ? 0 : body.clearance(),
                  .reach = search.reach + float(speed * search.seconds),
                  .tolerance = body.clearance() + deepest,
                  .friction = sqrt(source.friction * body.settings().friction),
                  .is_level = true};
        const dvec3 middle = (bounds.center() - body.origin() - center) * axes;
        const dvec3 half = bounds.size() / 2.0 * glm::dmat3(abs(axes[0]), abs(axes[1]), abs(axes[2]));
        region = Box<double>{middle - half, middle + half}.grown(params.reach + params.clearance);
    }

    vec3 slide_at(dvec3 position) const { return velocity_at(position) * double(substep_); }
    MassPoint point_at(dvec3 own) const {
        const dvec3 position = center + axes * own;
        return {position, 0, vec3(position) - slide_at(position)};
    }

    const Collider& collider;
    glm::dmat3 axes;
    dvec3 center; ///< from the body's origin
    ContactParams params;
    Box<double> region; ///< the region that the body may reach, in the collider's frame

private:
    dvec3 velocity_at(dvec3 position) const { return collider.velocity + cross(collider.spin, position - pivot_); }

    dvec3 pivot_;
    float substep_;
};

LevelContacts::ColliderPoints& LevelContacts::add_collider_points() {
    if (collider_points_used_ == collider_points_.size())
        collider_points_.push_back(std::make_unique<ColliderPoints>());
    return *collider_points_[collider_points_used_++];
}

void LevelContacts::add_wall(SoftBody& body, const LocalCollider& local_collider, dvec3 normal, double height) {
    PlaneContact wall = {.normal = normal,
                         .height = float(dot(local_collider.center, normal) + height) + local_collider.params.clearance,
                         .slide = local_collider.slide_at(local_collider.center),
                         .friction = local_collider.params.friction,
                         .first = int(near_walls_.size())};
    for (MassPoint& point : body.points()) {
        const float gap = dot(point.position, wall.normal) - wall.height;
        if (gap > local_collider.params.reach || point.inverse_mass == 0) continue;
        near_walls_.push_back(&point);
        wall.allowed_depth = max(wall.allowed_depth, -gap - body.clearance());
    }
    wall.end = int(near_walls_.size());
    if (wall.end > wall.first) walls_.push_back(wall);
}

void LevelContacts::add_box(SoftBody& body, const LocalCollider& local_collider, NarrowPhase& narrow_phase) {
    const dvec3 half = local_collider.collider.half_size, middle = local_collider.region.center();
    if (!local_collider.region.overlaps({-half, half})) return;
    const dvec3 beyond = max(-local_collider.region.low, local_collider.region.high) - half, clear = abs(middle) - half;
    const int axis = clear.x == max_of(clear) ? 0 : clear.y == max_of(clear) ? 1 : 2;
    const dvec3 normal = middle[axis] < 0 ? -local_collider.axes[axis] : local_collider.axes[axis];
    if (local_collider.collider.spin == dvec3(0) && beyond[(axis + 1) % 3] < 0 && beyond[(axis + 2) % 3] < 0)
        return add_wall(body, local_collider, normal, half[axis]);

    reach_left_ = local_collider.params.reach;
    DeformedHull box = {&unit_box(), add_collider_points().data()};
    for (int i = 0; i < 8; ++i) {
        box.points[i] = local_collider.point_at(dvec3(unit_box().points[i]) * max(half, 0.1 * body.clearance()));
        box.bounds.include(box.points[i].position);
    }
    narrow_phase.between_solids(body.deformed_hull(), box, normal, local_collider.params, contacts_);
}

void LevelContacts::add_mesh(SoftBody& body, const LocalCollider& local_collider, const Bvh& bvh,
                             NarrowPhase& narrow_phase) {
    const Box<float> region = {local_collider.region.low, local_collider.region.high};
    const vec3 center = body.center();
    for (int n = local_collider.collider.first_node; n < local_collider.collider.end_node;) {
        const BvhNode& node = bvh.nodes[n];
        const bool is_near = region.overlaps({node.low, node.high});
        n = is_near ? n + 1 : node.skip;
        for (int i = 0; is_near && i < leaf_triangle_count(node.triangles); ++i) {
            const auto& [a, b, c] = bvh.triangles[leaf_first_triangle(node.triangles) + i];
            if (!region.overlaps({min(a, min(b, c)), max(a, max(b, c))})) continue;
            ColliderPoints& corners = add_collider_points() = {local_collider.point_at(a), local_collider.point_at(b),
                                                               local_collider.point_at(c)};
            const size_t before = contacts_.size();
            narrow_phase.with_triangle(body.deformed_hull(), body.rest_shape().hull.is_convex ? &center : nullptr,
                                       corners.data(), local_collider.params, contacts_);
            if (contacts_.size() == before) --collider_points_used_;
        }
    }
}

void LevelContacts::accumulate_loads(const SoftBody& body) {
    const auto point_mass = float(body.settings().mass / double(body.points().size()));
    for (size_t wall = 0, contact = 0; const ColliderRange& range : ranges_) {
        auto found = std::ranges::find(load_sums_, range.collider, &LoadSums::collider);
        LoadSums& sums = found != load_sums_.end() ? *found : load_sums_.emplace_back(LoadSums{range.collider});
        const auto touch = [&](vec3 position, vec3 normal) {
            sums.positions += position;
            sums.normals += normal;
            sums.squares += dot(position, position);
            ++sums.count;
        };
        for (; wall < range.end_wall; ++wall) {
            const PlaneContact& flat = walls_[wall];
            sums.total_push += flat.total_push * point_mass;
            sums.total_moment += flat.total_moment * point_mass;
            if (flat.is_touched()) touch(vec3(flat.touches) / flat.touches.w, flat.normal);
        }
        for (; contact < range.end_contact; ++contact) {
            const FeatureContact& touching = contacts_[contact];
            if (!touching.has_touched()) continue;
            const float toward_body = touching.points[0]->inverse_mass > 0 ? 1 : -1;
            vec3 position(0);
            for (int k = 0; k < 4; ++k)
                position += touching.points[k]->position * max(touching.weights[k] * toward_body, 0.0f);
            sums.total_push += touching.total_push * toward_body;
            sums.total_moment += cross(position, touching.total_push * toward_body);
            touch(position, touching.normal * toward_body);
        }
    }
    ranges_.clear();
}

void LevelContacts::take_loads(const SoftBody& body, const Level& level, float substep, Vector<ContactLoad>& loads) {
    accumulate_loads(body);
    loads.clear();
    for (const LoadSums& sums : load_sums_) {
        if (sums.count == 0) continue;
        const Collider& collider = level.all()[sums.collider];
        const float each = 1 / sums.count, per_second = 1 / substep;
        const vec3 middle = sums.positions * each;
        const dvec3 point = body.origin() + dvec3(middle);
        ContactLoad& load = loads.emplace_back();
        load.on = collider.name;
        load.impulse = sums.total_push * -per_second;
        load.angular_impulse = (cross(middle, sums.total_push) - sums.total_moment) * per_second;
        load.point = point;
        load.arm = point - collider.position - collider.velocity * OOZE_STEP_SECONDS;
        load.normal = sums.normals * each;
        load.spread = sqrt(max(sums.squares * each - dot(middle, middle), 0.0f));
    }
    load_sums_.clear();
}

void LevelContacts::find(SoftBody& body, const Search& search, NarrowPhase& narrow_phase) {
    accumulate_loads(body);
    walls_.clear();
    near_walls_.clear();
    contacts_.clear();
    collider_points_used_ = 0;
    moves_ = false;
    clearance_ = body.clearance();
    reach_left_.reset();
    for (const int number : search.colliders) {
        const LocalCollider local_collider(search.level.all()[number], body, search, deepest_);
        const Collider& collider = local_collider.collider;
        moves_ |= collider.moves();
        if (collider.shape == kShapeMesh || collider.shape == kShapeSphere) reach_left_ = search.reach;
        if (collider.shape == kShapePlane && local_collider.region.low.y < 0)
            add_wall(body, local_collider, local_collider.axes[1], 0);
        if (collider.shape == kShapeBox) add_box(body, local_collider, narrow_phase);
        if (collider.shape == kShapeMesh) add_mesh(body, local_collider, search.level.bvh(), narrow_phase);
        if (collider.shape == kShapeSphere)
            narrow_phase.with_ball(body.deformed_hull(), add_collider_points()[0] = local_collider.point_at(dvec3(0)),
                                   float(collider.half_size.x), local_collider.params, contacts_);
        ranges_.push_back({number, walls_.size(), contacts_.size()});
    }
    if (contacts_.empty()) deepest_ = 0;
}

void LevelContacts::solve(float depenetration) {
    for (size_t i = 0; moves_ && i < collider_points_used_; ++i) {
        for (MassPoint& point : *collider_points_[i])
            point.position += point.position - std::exchange(point.last, point.position);
    }
    // Each contact undoes some of another's work, which matters only in a hard impact.
    constexpr int kMaxPasses = 4;
    for (int pass = 0; pass < kMaxPasses; ++pass) {
        deepest_ = contacts_.empty() ? 0 : best_contact_kernels().solve(contacts_, pass == 0 ? depenetration : 0);
        if (deepest_ < 2 * clearance_) break;
    }
    for (PlaneContact& wall : walls_) soft::solve(wall, near_walls_, depenetration);
}

bool LevelContacts::needs_new_search(const SoftBody& body) {
    if (!reach_left_) return false;
    float squared = 0;
    for (const MassPoint& point : body.points())
        squared = max(squared, dot(point.position - point.last, point.position - point.last));
    *reach_left_ -= sqrt(squared);
    return *reach_left_ < 2 * sqrt(squared);
}

bool LevelContacts::supports(vec3 up) const {
    constexpr float kSteepestGround = 0.5f; // the cosine of a slope
    return std::ranges::any_of(
               walls_,
               [&](const PlaneContact& wall) { return wall.is_touched() && dot(wall.normal, up) > kSteepestGround; }) ||
           std::ranges::any_of(contacts_, [&](const FeatureContact& contact) {
               const float lift = dot(contact.normal, up) * (contact.points[0]->inverse_mass > 0 ? 1.0f : -1.0f);
               return contact.has_touched() && lift > kSteepestGround;
           });
}

size_t LevelContacts::memory() const {
    return walls_.capacity() * sizeof(PlaneContact) + near_walls_.capacity() * sizeof(void*) +
           contacts_.capacity() * sizeof(FeatureContact) + collider_points_.size() * sizeof(ColliderPoints);
}

} // namespace ooze::soft
