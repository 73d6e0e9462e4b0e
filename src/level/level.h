#pragma once

#include <ooze/ooze.h>

#include <glm/ext/quaternion_double.hpp>
#include <numeric>
#include <span>

#include "core/archive.h"
#include "core/body_name.h"
#include "core/containers.h"
#include "core/math.h"
#include "geometry/box_tree.h"
#include "level/bvh.h"

namespace ooze {

struct Collider {
    int shape = kShapePlane;
    dvec3 position{0};
    glm::dquat orientation{1, 0, 0, 0};
    dvec3 velocity{0};
    dvec3 spin{0};   ///< rad/s, about an axis through `position`
    dvec3 offset{0}; ///< from `position` to the shape's centre, in the collider's frame
    dvec3 half_size{0};
    float friction = 0;
    float adhesion = 0;
    int first_node = 0, end_node = 0;
    bool is_closed = false; ///< true for a mesh that has an inside
    Layers layers;          ///< only a soft body proxy has a mask
    OozeBody name = name_of(OozeColliderId{});

    bool moves() const { return velocity != dvec3(0) || spin != dvec3(0); }
    dvec3 center() const;
    /// The axis-aligned bounds of the collider's oriented box, so loose for a rotated mesh. Not valid for a plane.
    Box<double> loose_bounds() const;
    /// loose_bounds(), grown to hold all that the collider may sweep through in `seconds`.
    Box<double> swept_bounds(double seconds) const;
    /// An upper bound on the speed of any point of the collider, in m/s.
    double top_speed() const { return length(velocity) + length(spin) * (length(offset) + length(half_size)); }
    dvec3 velocity_at(dvec3 point) const { return velocity + cross(spin, point - position); }
    /// Where a point attached to the collider will be after `seconds`.
    dvec3 attached_point_after(dvec3 point, double seconds) const;

    /// The range of nodes is part of a cache, which Level::serialize() stores.
    void serialize(auto& archive) {
        archive("shape", shape);
        archive("position", position);
        archive("orientation", orientation);
        archive("velocity", velocity);
        archive("spin", spin);
        archive("offset", offset);
        archive("half_size", half_size);
        archive("friction", friction);
        archive("adhesion", adhesion);
        archive("is_closed", is_closed);
        serialize_fields(archive, layers);
        archive("body", name);
    }
};

/// A closed mesh that stands in for a soft body or a mesh crawler for one step. Only goo collides with it.
struct SoftBodyProxy {
    Collider collider; ///< the shape fields are ignored
    TriangleSoup soup; ///< relative to the collider's position
};

/// All of a world's colliders, with a broad phase over the colliders and a BVH over each mesh's triangles.
///
/// The colliders lie in one array: the planes, then the host's colliders, then the soft body proxies. An `index`
/// counts only the host's colliders, and an `array_index` counts the whole array.
class Level {
public:
    static constexpr size_t kMaxColliders = 30'000; ///< grid nodes name a collider in 16 bits
    static constexpr double kLookahead = 3 * kStep; ///< seconds; a GPU step is planned this far ahead

    /// Starts with the floor and the bounds that the definition asks for.
    explicit Level(const OozeWorldDef& def);

    /// Colliders are numbered from 0 in the order added, without the floor and the bounds.
    void add(const OozeColliderDef& def);
    /// Disables the collider. Its entry stays in the array, so that indices hold, until close_gaps().
    void remove(int index);
    /// Erases the entries of removed colliders, and renumbers the rest.
    void close_gaps(const Gaps& gaps);
    /// `velocity` is in m/s, and `spin` in rad/s.
    void set_motion(int index, dvec3 velocity, dvec3 spin);
    void set_pose(int index, dvec3 position, const glm::dquat& orientation);
    void set_layers(int index, uint32_t layers);
    void set_name(int index, OozeBody name) { colliders_[plane_count_ + index].name = name; }
    const Collider& collider(int index) const { return colliders_[plane_count_ + index]; }
    Box<double> bounds(int index) const;
    /// Every collider, including the floor and the bounds but not the soft body proxies.
    std::span<const Collider> all() const { return std::span(colliders_).first(colliders_.size() - proxy_count_); }

    /// Replaces the previous proxies. Adding or removing a collider also clears the proxies.
    void set_proxies(std::span<const SoftBodyProxy> proxies);
    /// all(), followed by the soft body proxies.
    std::span<const Collider> all_with_proxies() const { return colliders_; }

    /// Fills `found` with the indices in all_with_proxies(), in rising order, of the planes and of every collider that
    /// may be within `box` now or in the next kLookahead seconds. A few that are only near the box may be included.
    template <class List>
    void find(const Box<double>& box, List& found) const {
        found.resize(plane_count_);
        std::iota(found.begin(), found.end(), 0);
        broad_phase_.find(box, found);
    }
    /// As find(), but only among all().
    template <class List>
    void find_without_proxies(const Box<double>& box, List& found) const {
        find(box, found);
        found.erase(std::ranges::lower_bound(found, int(all().size())), found.end());
    }
    /// The floor and the bounds, which come first in all().
    std::span<const Collider> planes() const { return all().first(plane_count_); }
    /// The broad phase: a box for each of all_with_proxies(), except the planes.
    const BoxTree& tree() const { return broad_phase_; }
    /// The bounds of all() except the planes, loose for moving colliders. Empty if there are only planes.
    const Box<double>& extent() const;
    /// The indices in all() of the moving colliders, in rising order.
    std::span<const int> moving() const;

    void advance(double seconds);

    /// The speed of the fastest surface that may enter `box` within `seconds`, and meet goo on these layers.
    double fastest_near(const Box<double>& box, double seconds, Layers layers) const;

    /// Metres by which a point lies beyond all static colliders along the unit vector `down`. Returns 0 if no collider
    /// is static, or if the level has an infinite floor or wall.
    double distance_below_level(dvec3 point, dvec3 down) const;

    /// The triangle trees of all mesh colliders, end to end. The proxies' trees come last.
    const Bvh& bvh() const { return triangle_bvh_; }
    /// The numbers of nodes and triangles in bvh() that do not belong to proxies.
    std::pair<size_t, size_t> bvh_size_without_proxies() const;
    /// Changes whenever the nodes and triangles that do not belong to proxies change.
    uint64_t revision() const { return bvh_revision_; }
    /// Changes whenever any collider does.
    uint64_t collider_revision() const { return collider_revision_; }
    size_t memory() const;
    void serialize(Archive& archive);

private:
    void add_plane(dvec3 point, dvec3 normal, float friction);
    void attach_mesh(Collider& collider, const TriangleSoup& soup, Bvh::Effort effort);
    /// Call after a collider's pose or motion changes.
    void update_tree(int array_index);
    /// For a snapshot that has the triangles but not the trees. Takes a count for each collider.
    void rebuild_trees(std::span<const int> triangle_counts);

    Vector<Collider> colliders_;
    BoxTree broad_phase_;
    int plane_count_ = 0, proxy_count_ = 0, proxy_triangle_count_ = 0;
    int removed_count_ = 0; ///< colliders removed since the last close_gaps()
    Bvh triangle_bvh_;
    uint64_t bvh_revision_ = 1, collider_revision_ = 1;

    // Caches. Each revision is the value of collider_revision_ at which its box was computed.
    mutable Box<double> static_bounds_;
    mutable uint64_t static_bounds_revision_ = 0;
    mutable Box<double> extent_;
    mutable uint64_t extent_revision_ = 0;
    mutable Vector<int> moving_;
    mutable bool is_moving_list_valid_ = false;
};

/// Appends the colliders to `placed`, converted from metres to grid cells of `cell_size` metres.
void to_grid_units(std::span<const Collider> colliders, double cell_size, Vector<PlacedCollider>& placed);

/// The functions of query.glsl, on the CPU.
struct LevelQuery {
    const PlacedCollider* colliders;
    const BvhNode* bvh_nodes;
    const Triangle* triangles;

#include "level/query.glsl"
};

} // namespace ooze
