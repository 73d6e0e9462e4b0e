#include "level/level.h"

#include <fmt/format.h>

#include <algorithm>
#include <glm/gtc/quaternion.hpp>
#include <utility>

#include "core/quaternion.h"
#include "geometry/field.h"

namespace ooze {

dvec3 Collider::center() const { return position + orientation * offset; }

Box<double> Collider::loose_bounds() const {
    // Multiplying the half size by the absolute rotation matrix bounds the rotated box (Arvo 1990).
    const glm::dmat3 axes = mat3_cast(orientation), abs_axes(abs(axes[0]), abs(axes[1]), abs(axes[2]));
    const dvec3 half = shape == kShapeSphere ? half_size : abs_axes * half_size;
    return {center() - half, center() + half};
}

Box<double> Collider::swept_bounds(double seconds) const {
    return moves() ? loose_bounds().grown(top_speed() * seconds) : loose_bounds();
}

dvec3 Collider::attached_point_after(dvec3 point, double seconds) const {
    const double rate = length(spin);
    const dvec3 arm = point - position;
    return point + velocity * seconds + (rate > 0 ? angleAxis(rate * seconds, spin / rate) * arm - arm : dvec3(0));
}

Level::Level(const OozeWorldDef& def) {
    if (def.floor != 0) add_plane(dvec3(0), dvec3(0, 1, 0), def.floor_friction);
    const dvec3 low = load3(def.bounds), high = load3(def.bounds + 3);
    if (low == dvec3(0) && high == dvec3(0)) return;
    for (int axis = 0; axis < 3; ++axis) {
        if (low[axis] >= high[axis]) {
            throw Error(
                OOZE_BAD_ARGUMENT,
                fmt::format(
                    "bounds run from {:g} to {:g} along {}, but the first corner must be the lesser on each axis",
                    low[axis], high[axis], "xyz"[axis]),
                "bounds");
        }
        dvec3 normal(0);
        normal[axis] = 1;
        add_plane(low, normal, def.floor_friction);
        add_plane(high, -normal, def.floor_friction);
    }
}

void Level::add_plane(dvec3 point, dvec3 normal, float friction) {
    Collider& plane = colliders_.emplace_back();
    plane.position = point;
    plane.orientation = glm::dquat(dvec3(0, 1, 0), normal);
    plane.friction = friction;
    ++plane_count_;
}

void Level::attach_mesh(Collider& collider, const TriangleSoup& soup, Bvh::Effort effort) {
    collider.shape = kShapeMesh;
    collider.offset = soup.center;
    collider.half_size = max(-soup.bounds.low, soup.bounds.high);
    collider.first_node = int(triangle_bvh_.nodes.size());
    triangle_bvh_.add(soup, effort);
    collider.end_node = int(triangle_bvh_.nodes.size());
}

void Level::add(const OozeColliderDef& def) {
    if (all().size() - removed_count_ >= kMaxColliders) {
        throw Error(OOZE_BAD_ARGUMENT,
                    fmt::format("a world holds at most {} colliders; join meshes to use fewer", kMaxColliders));
    }
    Collider added;
    added.position = load3(def.position);
    added.orientation = quaternion_from(def.orientation);
    added.friction = def.friction;
    added.adhesion = def.adhesion;
    added.layers.own = def.layers;
    added.is_closed = def.shape == OOZE_COLLIDER_FIELD || def.shape == OOZE_COLLIDER_CAPSULE;
    set_proxies({});
    if (def.shape == OOZE_COLLIDER_MESH || added.is_closed) {
        const TriangleSoup soup = def.shape == OOZE_COLLIDER_FIELD     ? soup_of(def.field)
                                  : def.shape == OOZE_COLLIDER_CAPSULE ? capsule_soup(def.sphere, def.capsule, 4)
                                                                       : make_soup(def.mesh, "mesh");
        attach_mesh(added, soup, Bvh::Effort::kThorough);
        ++bvh_revision_;
    } else {
        added.shape = def.shape == OOZE_COLLIDER_BOX ? kShapeBox : kShapeSphere;
        added.half_size = def.shape == OOZE_COLLIDER_BOX ? load3(def.box) / 2.0f : vec3(def.sphere);
    }
    colliders_.push_back(added);
    set_motion(int(colliders_.size()) - plane_count_ - 1, load3(def.velocity), radians(dvec3(load3(def.spin))));
}

void Level::remove(int index) {
    set_proxies({});
    set_motion(index, dvec3(0), dvec3(0));
    set_layers(index, 0);
    broad_phase_.remove(plane_count_ + index);
    ++removed_count_;
}

void Level::close_gaps(const Gaps& gaps) {
    set_proxies({});
    bool has_lost_mesh = false;
    for (int index = 0; index < gaps.old_count(); ++index)
        has_lost_mesh = has_lost_mesh || (gaps.is_gap(index) && collider(index).shape == kShapeMesh);
    gaps.erase_from(colliders_, plane_count_);
    broad_phase_.close(gaps, plane_count_);
    removed_count_ = 0;
    is_moving_list_valid_ = false;
    ++collider_revision_;
    if (!has_lost_mesh) return;
    Bvh::Compaction compaction(triangle_bvh_);
    for (Collider& collider : colliders_) {
        if (collider.shape == kShapeMesh)
            std::tie(collider.first_node, collider.end_node) = compaction.keep(collider.first_node, collider.end_node);
    }
    compaction.finish();
    ++bvh_revision_;
}

void Level::update_tree(int array_index) {
    constexpr double kRounding = 1e-6; // m
    const Collider& collider = colliders_[array_index];
    // A moving collider's box holds the collider in any orientation, for the next kLookahead seconds.
    const double radius = length(collider.half_size) + collider.top_speed() * kLookahead;
    const Box<double> box =
        collider.moves() ? Box<double>{collider.center(), collider.center()}.grown(radius) : collider.loose_bounds();
    broad_phase_.set(array_index, box.grown(kRounding));
}

const Box<double>& Level::extent() const {
    if (std::exchange(extent_revision_, collider_revision_) == collider_revision_) return extent_;
    extent_ = broad_phase_.bounds(int(all().size()));
    return extent_;
}

std::span<const int> Level::moving() const {
    if (std::exchange(is_moving_list_valid_, true)) return moving_;
    moving_.clear();
    for (int array_index = plane_count_; array_index < int(all().size()); ++array_index) {
        if (colliders_[array_index].moves()) moving_.push_back(array_index);
    }
    return moving_;
}

void Level::set_motion(int index, dvec3 velocity, dvec3 spin) {
    Collider& collider = colliders_[plane_count_ + index];
    const bool was_moving = collider.moves();
    collider.velocity = velocity;
    collider.spin = spin;
    is_moving_list_valid_ = is_moving_list_valid_ && was_moving == collider.moves();
    update_tree(plane_count_ + index);
    ++collider_revision_;
}

void Level::set_pose(int index, dvec3 position, const glm::dquat& orientation) {
    colliders_[plane_count_ + index].position = position;
    colliders_[plane_count_ + index].orientation = orientation;
    update_tree(plane_count_ + index);
    ++collider_revision_;
}

void Level::set_layers(int index, uint32_t layers) {
    colliders_[plane_count_ + index].layers.own = layers;
    ++collider_revision_;
}

std::pair<size_t, size_t> Level::bvh_size_without_proxies() const {
    return {proxy_count_ > 0 ? size_t(colliders_[all().size()].first_node) : triangle_bvh_.nodes.size(),
            triangle_bvh_.triangles.size() - proxy_triangle_count_};
}

void Level::set_proxies(std::span<const SoftBodyProxy> proxies) {
    const auto [nodes, triangles] = bvh_size_without_proxies();
    for (size_t array_index = all().size() + proxies.size(); array_index < colliders_.size(); ++array_index)
        broad_phase_.remove(int(array_index));
    triangle_bvh_.nodes.resize(nodes);
    triangle_bvh_.triangles.resize(triangles);
    colliders_.resize(all().size());
    for (const SoftBodyProxy& proxy : proxies) {
        attach_mesh(colliders_.emplace_back(proxy.collider), proxy.soup, Bvh::Effort::kQuick);
        colliders_.back().is_closed = true;
        update_tree(int(colliders_.size()) - 1);
    }
    proxy_count_ = int(proxies.size());
    proxy_triangle_count_ = int(triangle_bvh_.triangles.size() - triangles);
}

Box<double> Level::bounds(int index) const {
    const Collider& collider = colliders_[plane_count_ + index];
    if (collider.shape != kShapeMesh) return collider.loose_bounds();
    const glm::dmat3 axes = mat3_cast(collider.orientation);
    const dvec3 center = collider.center();
    Box<double> box;
    for (int n = collider.first_node; n < collider.end_node; ++n) {
        const int leaf = triangle_bvh_.nodes[n].triangles;
        for (int i = 0; i < leaf_triangle_count(leaf); ++i) {
            const Triangle& t = triangle_bvh_.triangles[leaf_first_triangle(leaf) + i];
            for (const vec4& corner : {t.a, t.b, t.c}) box.include(center + axes * dvec3(corner));
        }
    }
    return box;
}

void Level::advance(double seconds) {
    const auto move = [&](int array_index) {
        Collider& collider = colliders_[array_index];
        collider.position += collider.velocity * seconds;
        const double rate = length(collider.spin);
        if (rate > 0)
            collider.orientation = normalize(angleAxis(rate * seconds, collider.spin / rate) * collider.orientation);
        update_tree(array_index);
    };
    collider_revision_ += moving().empty() ? 0 : 1;
    std::ranges::for_each(moving(), move);
    for (size_t proxy = all().size(); proxy < colliders_.size(); ++proxy) move(int(proxy));
}

void to_grid_units(std::span<const Collider> colliders, double cell_size, Vector<PlacedCollider>& placed) {
    constexpr double kMaxCellCoordinate =
        1e9; // cells from the origin; the difference of two coordinates must fit an int
    for (const Collider& collider : colliders) {
        const dvec3 center = clamp(collider.center() / cell_size, -kMaxCellCoordinate, kMaxCellCoordinate),
                    cell = floor(center);
        glm::dmat3 axes = mat3_cast(collider.orientation);
        // Bodies touch a plane far from its centre, where even a tilt from rounding would show.
        if (collider.shape == kShapePlane) axes = {round(axes[0]), round(axes[1]), round(axes[2])};
        const dvec3 velocity = collider.velocity + cross(collider.spin, collider.center() - collider.position);
        placed.push_back(
            {.cell = cell,
             .shape = collider.shape,
             .fraction = center - cell,
             .cell_size = float(cell_size),
             .axis_x = axes[0],
             .first_node = collider.first_node,
             .axis_y = axes[1],
             .end_node = collider.end_node,
             .axis_z = axes[2],
             .radius = collider.shape == kShapePlane ? 1e18f : float(length(collider.half_size) / cell_size + 1),
             .half_size = collider.half_size / cell_size,
             .moves = collider.moves() ? 1 : 0,
             .velocity = velocity / cell_size,
             .friction = collider.friction,
             .spin = collider.spin,
             .adhesion = collider.adhesion,
             .layers = collider.layers.own,
             .mesh_kind = !collider.is_closed                    ? kOpenMesh
                          : collider.name.kind == OOZE_BODY_SOFT ? kDeformingMesh
                                                                 : kClosedMesh,
             .mask = collider.layers.mask,
             .watch = -1});
    }
}

double Level::fastest_near(const Box<double>& box, double seconds, Layers layers) const {
    double fastest = 0;
    broad_phase_.for_each_overlap(box, [&](int array_index) {
        const Collider& collider = colliders_[array_index];
        if (!collider.moves() || !layers.meets_collider(collider.layers)) return;
        const double radius = length(collider.half_size);
        // The longest lever arm from the spin axis to a point that is both on the collider and in the box.
        const double arm =
            min(length(collider.offset) + radius, length(box.center() - collider.position) + length(box.size()));
        const double speed = length(collider.velocity) + length(collider.spin) * arm;
        const Box<double> around = Box<double>{collider.center(), collider.center()}.grown(radius + speed * seconds);
        if (around.overlaps(box)) fastest = max(fastest, speed);
    });
    return fastest;
}

double Level::distance_below_level(dvec3 point, dvec3 down) const {
    if (plane_count_ > 0) return 0;
    if (std::exchange(static_bounds_revision_, collider_revision_) != collider_revision_) {
        static_bounds_ = {};
        for (const Collider& collider : all()) {
            if (!collider.moves()) static_bounds_.include(collider.loose_bounds());
        }
    }
    if (static_bounds_.low.x > static_bounds_.high.x) return 0;
    return dot(point - static_bounds_.center(), down) - dot(static_bounds_.size() / 2.0, abs(down));
}

size_t Level::memory() const {
    return triangle_bvh_.nodes.capacity() * sizeof(BvhNode) + triangle_bvh_.triangles.capacity() * sizeof(Triangle);
}

} // namespace ooze
