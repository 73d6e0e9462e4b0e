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
    dvec3 spin{0};   ///< radians a second, through `position`
    dvec3 offset{0}; ///< from `position` to the shape's centre, in the collider's frame
    dvec3 half_size{0};
    float friction = 0;
    float adhesion = 0;
    int first_node = 0, end_node = 0;
    bool is_closed = false; ///< a mesh with an inside
    Layers layers;          ///< only a guest has a mask
    OozeBody name = name_of(OozeColliderId{});

    bool moves() const { return velocity != dvec3(0) || spin != dvec3(0); }
    dvec3 center() const;
    /// Quick to find, and loose for a mesh that is turned. Not for a plane.
    Box<double> rough_bounds() const;
    /// Those, and all that it may pass through in this time.
    Box<double> swept_bounds(double seconds) const;
    /// No point of it is faster, in m/s.
    double top_speed() const { return length(velocity) + length(spin) * (length(offset) + length(half_size)); }
    dvec3 velocity_at(dvec3 point) const { return velocity + cross(spin, point - position); }
    /// Where a point that it carries will be after this time.
    dvec3 carried(dvec3 point, double seconds) const;

    void serialize(auto& archive) {
        archive(shape, position, orientation, velocity, spin, offset, half_size, friction, adhesion, first_node,
                end_node, is_closed, layers, name);
    }
};

/// A closed mesh that goo alone meets, for one step: a soft body.
struct SoftBodyProxy {
    Collider collider; ///< but for its shape
    TriangleSoup soup; ///< from its position
};

/// Everything solid.
class Level {
public:
    static constexpr size_t kMaxColliders = 30'000; ///< grid nodes name a collider in 16 bits
    static constexpr double kForesight = 3 * kStep; ///< seconds; a GPU's step is planned so far ahead

    /// Starts with the floor and the bounds that the definition asks for.
    explicit Level(const OozeWorldDef& def);

    /// Colliders are numbered from 0 in the order added, without the floor and the bounds.
    void add(const OozeColliderDef& def);
    /// It leaves a gap, which nothing meets, until close_gaps().
    void remove(int index);
    void close_gaps(const Gaps& gaps);
    /// The spin is in radians a second.
    void set_motion(int index, dvec3 velocity, dvec3 spin);
    void set_pose(int index, dvec3 position, const glm::dquat& orientation);
    void set_layers(int index, uint32_t layers);
    void set_name(int index, OozeBody name) { colliders_[planes_ + index].name = name; }
    const Collider& collider(int index) const { return colliders_[planes_ + index]; }
    Box<double> bounds(int index) const;
    /// The floor and the bounds included.
    std::span<const Collider> all() const { return std::span(colliders_).first(colliders_.size() - guests_); }

    /// In place of the last ones. They leave when a collider is added or removed.
    void set_guests(std::span<const SoftBodyProxy> guests);
    /// all(), and then the guests.
    std::span<const Collider> met_by_goo() const { return colliders_; }

    /// Fills `found` with the numbers in met_by_goo(), in rising order, of the planes and of every collider that may be
    /// within `box` now or in the next kForesight seconds. A few that are only near it may be among them.
    template <class List>
    void find(const Box<double>& box, List& found) const {
        found.resize(planes_);
        std::iota(found.begin(), found.end(), 0);
        tree_.find(box, found);
    }
    /// The same, among all().
    template <class List>
    void find_lasting(const Box<double>& box, List& found) const {
        find(box, found);
        found.erase(std::ranges::lower_bound(found, int(all().size())), found.end());
    }
    /// The floor and the bounds, which come first in all().
    std::span<const Collider> planes() const { return all().first(planes_); }
    /// Holds met_by_goo(), but for the planes.
    const BoxTree& tree() const { return tree_; }
    /// Of all() but the planes, and loose for what moves. It is empty if there is nothing else.
    const Box<double>& extent() const;
    /// The numbers in all() of those that move, in rising order.
    std::span<const int> moving() const;

    void advance(double seconds);

    /// The speed of the fastest surface that may enter `box` within `seconds`, and meet goo on these layers.
    double fastest_near(const Box<double>& box, double seconds, Layers layers) const;

    /// Metres by which a point is beyond all that stands still, along a unit vector. It is 0 if nothing does, or if
    /// there is a floor or a wall without end.
    double depth_of(dvec3 point, dvec3 down) const;

    /// The guests' trees come last.
    const Bvh& bvh() const { return bvh_; }
    /// How many of its nodes and triangles are not the guests'.
    std::pair<size_t, size_t> lasting_size() const;
    /// Changes whenever those do.
    uint64_t revision() const { return revision_; }
    /// Changes whenever any collider does.
    uint64_t changes() const { return changes_; }
    size_t memory() const;
    void serialize(Archive& archive);

private:
    void add_plane(dvec3 point, dvec3 normal, float friction);
    void give_mesh(Collider& collider, const TriangleSoup& soup, Bvh::Effort effort);
    /// After a change to the pose or the motion of a collider, by its number in met_by_goo().
    void update_tree(int number);

    Vector<Collider> colliders_;
    BoxTree tree_;
    int planes_ = 0, guests_ = 0, guest_triangles_ = 0, gaps_ = 0;
    Bvh bvh_;
    uint64_t revision_ = 1, changes_ = 1;
    mutable Box<double> still_bounds_;
    mutable uint64_t still_bounds_at_ = 0;
    mutable Box<double> extent_;
    mutable uint64_t extent_at_ = 0;
    mutable Vector<int> moving_;
    mutable bool is_moving_known_ = false;
};

/// Appends them, in the cells of one lattice.
void place(std::span<const Collider> colliders, double cell_size, Vector<PlacedCollider>& placed);

/// The functions of query.glsl, on the CPU.
struct LevelQuery {
    const PlacedCollider* colliders;
    const BvhNode* bvh_nodes;
    const Triangle* triangles;

#include "level/query.glsl"
};

} // namespace ooze
