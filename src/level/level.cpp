#include "level/level.h"

#include <fmt/core.h>

#include <algorithm>
#include <glm/gtc/quaternion.hpp>
#include <utility>

#include "core/quaternion.h"
#include "geometry/field.h"

namespace ooze {

dvec3 Collider::center() const { return position + orientation * offset; }

Box<double> Collider::rough_bounds() const {
    const glm::dmat3 axes = mat3_cast(orientation), spread(abs(axes[0]), abs(axes[1]), abs(axes[2]));
    const dvec3 half = shape == kShapeSphere ? half_size : spread * half_size;
    return {center() - half, center() + half};
}

Box<double> Collider::swept_bounds(double seconds) const {
    return moves() ? rough_bounds().grown(top_speed() * seconds) : rough_bounds();
}

dvec3 Collider::carried(dvec3 point, double seconds) const {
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
    ++planes_;
}

void Level::attach_mesh(Collider& collider, const TriangleSoup& soup, Bvh::Effort effort) {
    collider.shape = kShapeMesh;
    collider.offset = soup.center;
    collider.half_size = max(-soup.bounds.low, soup.bounds.high);
    collider.first_node = int(bvh_.nodes.size());
    bvh_.add(soup, effort);
    collider.end_node = int(bvh_.nodes.size());
}

void Level::add(const OozeColliderDef& def) {
    if (all().size() - gaps_ >= kMaxColliders) {
        throw Error(OOZE_BAD_ARGUMENT,
                    fmt::format("a world holds at most {} colliders; join meshes to use fewer", kMaxColliders));
    }
    Collider added;
    added.position = load3(def.position);
    added.orientation = quaternion_from(def.orientation);
    added.friction = def.friction;
    added.adhesion = def.adhesion;
    added.layers.own = def.layers;
    added.is_closed = def.shape == OOZE_COLLIDER_FIELD;
    set_proxies({});
    if (def.shape == OOZE_COLLIDER_MESH || def.shape == OOZE_COLLIDER_FIELD) {
        attach_mesh(added, added.is_closed ? soup_of(def.field) : make_soup(def.mesh, "mesh"), Bvh::Effort::kThorough);
        ++revision_;
    } else {
        added.shape = def.shape == OOZE_COLLIDER_BOX ? kShapeBox : kShapeSphere;
        added.half_size = def.shape == OOZE_COLLIDER_BOX ? load3(def.box) / 2.0f : vec3(def.sphere);
    }
    colliders_.push_back(added);
    set_motion(int(colliders_.size()) - planes_ - 1, load3(def.velocity), radians(dvec3(load3(def.spin))));
}

void Level::remove(int index) {
    set_proxies({});
    set_motion(index, dvec3(0), dvec3(0));
    set_layers(index, 0);
    tree_.remove(planes_ + index);
    ++gaps_;
}

void Level::close_gaps(const Gaps& gaps) {
    set_proxies({});
    bool has_lost_mesh = false;
    for (int index = 0; index < gaps.old_count(); ++index)
        has_lost_mesh = has_lost_mesh || (gaps.is_gap(index) && collider(index).shape == kShapeMesh);
    gaps.close_in(colliders_, planes_);
    tree_.close(gaps, planes_);
    gaps_ = 0;
    is_moving_known_ = false;
    ++changes_;
    if (!has_lost_mesh) return;
    Bvh::Compaction compaction(bvh_);
    for (Collider& solid : colliders_) {
        if (solid.shape == kShapeMesh)
            std::tie(solid.first_node, solid.end_node) = compaction.keep(solid.first_node, solid.end_node);
    }
    compaction.finish();
    ++revision_;
}

void Level::update_tree(int number) {
    constexpr double kRounding = 1e-6; // m
    const Collider& solid = colliders_[number];
    const double radius = length(solid.half_size) + solid.top_speed() * kLookahead;
    const Box<double> box =
        solid.moves() ? Box<double>{solid.center(), solid.center()}.grown(radius) : solid.rough_bounds();
    tree_.set(number, box.grown(kRounding));
}

const Box<double>& Level::extent() const {
    if (std::exchange(extent_at_, changes_) == changes_) return extent_;
    extent_ = tree_.bounds(int(all().size()));
    return extent_;
}

std::span<const int> Level::moving() const {
    if (std::exchange(is_moving_known_, true)) return moving_;
    moving_.clear();
    for (int number = planes_; number < int(all().size()); ++number) {
        if (colliders_[number].moves()) moving_.push_back(number);
    }
    return moving_;
}

void Level::set_motion(int index, dvec3 velocity, dvec3 spin) {
    Collider& solid = colliders_[planes_ + index];
    const bool moved = solid.moves();
    solid.velocity = velocity;
    solid.spin = spin;
    is_moving_known_ = is_moving_known_ && moved == solid.moves();
    update_tree(planes_ + index);
    ++changes_;
}

void Level::set_pose(int index, dvec3 position, const glm::dquat& orientation) {
    colliders_[planes_ + index].position = position;
    colliders_[planes_ + index].orientation = orientation;
    update_tree(planes_ + index);
    ++changes_;
}

void Level::set_layers(int index, uint32_t layers) {
    colliders_[planes_ + index].layers.own = layers;
    ++changes_;
}

std::pair<size_t, size_t> Level::bvh_size_without_proxies() const {
    return {proxy_count_ > 0 ? size_t(colliders_[all().size()].first_node) : bvh_.nodes.size(),
            bvh_.triangles.size() - proxy_triangle_count_};
}

void Level::set_proxies(std::span<const SoftBodyProxy> proxies) {
    const auto [nodes, triangles] = bvh_size_without_proxies();
    for (size_t number = all().size() + proxies.size(); number < colliders_.size(); ++number) tree_.remove(int(number));
    bvh_.nodes.resize(nodes);
    bvh_.triangles.resize(triangles);
    colliders_.resize(all().size());
    for (const SoftBodyProxy& proxy : proxies) {
        attach_mesh(colliders_.emplace_back(proxy.collider), proxy.soup, Bvh::Effort::kQuick);
        colliders_.back().is_closed = true;
        update_tree(int(colliders_.size()) - 1);
    }
    proxy_count_ = int(proxies.size());
    proxy_triangle_count_ = int(bvh_.triangles.size() - triangles);
}

Box<double> Level::bounds(int index) const {
    const Collider& solid = collider(index);
    if (solid.shape != kShapeMesh) return solid.rough_bounds();
    const glm::dmat3 axes = mat3_cast(solid.orientation);
    const dvec3 center = solid.center();
    Box<double> box;
    for (int n = solid.first_node; n < solid.end_node; ++n) {
        const int leaf = bvh_.nodes[n].triangles;
        for (int i = 0; i < (leaf & 7); ++i) {
            const Triangle& t = bvh_.triangles[(leaf >> 3) + i];
            for (const vec4& corner : {t.a, t.b, t.c}) box.include(center + axes * dvec3(corner));
        }
    }
    return box;
}

void Level::advance(double seconds) {
    const auto move = [&](int number) {
        Collider& solid = colliders_[number];
        solid.position += solid.velocity * seconds;
        const double rate = length(solid.spin);
        if (rate > 0) solid.orientation = normalize(angleAxis(rate * seconds, solid.spin / rate) * solid.orientation);
        update_tree(number);
    };
    changes_ += moving().empty() ? 0 : 1;
    std::ranges::for_each(moving(), move);
    for (size_t proxy = all().size(); proxy < colliders_.size(); ++proxy) move(int(proxy));
}

void place(std::span<const Collider> colliders, double cell_size, Vector<PlacedCollider>& placed) {
    constexpr double kLatticeEdge = 1e9; // cells; differences must fit an int
    for (const Collider& solid : colliders) {
        const dvec3 center = clamp(solid.center() / cell_size, -kLatticeEdge, kLatticeEdge), cell = floor(center);
        glm::dmat3 axes = mat3_cast(solid.orientation);
        // Bodies touch a plane far from its centre, where even a tilt from rounding would show.
        if (solid.shape == kShapePlane) axes = {round(axes[0]), round(axes[1]), round(axes[2])};
        const dvec3 velocity = solid.velocity + cross(solid.spin, solid.center() - solid.position);
        placed.push_back({.cell = cell,
                          .shape = solid.shape,
                          .fraction = center - cell,
                          .cell_size = float(cell_size),
                          .axis_x = axes[0],
                          .first_node = solid.first_node,
                          .axis_y = axes[1],
                          .end_node = solid.end_node,
                          .axis_z = axes[2],
                          .radius = solid.shape == kShapePlane ? 1e18f : float(length(solid.half_size) / cell_size + 1),
                          .half_size = solid.half_size / cell_size,
                          .moves = solid.moves() ? 1 : 0,
                          .velocity = velocity / cell_size,
                          .friction = solid.friction,
                          .spin = solid.spin,
                          .adhesion = solid.adhesion,
                          .layers = solid.layers.own,
                          .is_closed = int(solid.is_closed),
                          .mask = solid.layers.mask});
    }
}

double Level::fastest_near(const Box<double>& box, double seconds, Layers layers) const {
    double fastest = 0;
    tree_.for_each_overlap(box, [&](int number) {
        const Collider& solid = colliders_[number];
        if (!solid.moves() || !layers.meets_solid(solid.layers)) return;
        const double radius = length(solid.half_size);
        const double arm =
            min(length(solid.offset) + radius, length(box.center() - solid.position) + length(box.size()));
        const double speed = length(solid.velocity) + length(solid.spin) * arm;
        const Box<double> around = Box<double>{solid.center(), solid.center()}.grown(radius + speed * seconds);
        if (around.overlaps(box)) fastest = max(fastest, speed);
    });
    return fastest;
}

double Level::depth_of(dvec3 point, dvec3 down) const {
    if (planes_ > 0) return 0;
    if (std::exchange(static_bounds_at_, changes_) != changes_) {
        static_bounds_ = {};
        for (const Collider& solid : all()) {
            if (!solid.moves()) static_bounds_.include(solid.rough_bounds());
        }
    }
    if (static_bounds_.low.x > static_bounds_.high.x) return 0;
    return dot(point - static_bounds_.center(), down) - dot(static_bounds_.size() / 2.0, abs(down));
}

size_t Level::memory() const {
    return bvh_.nodes.capacity() * sizeof(BvhNode) + bvh_.triangles.capacity() * sizeof(Triangle);
}

} // namespace ooze
