#pragma once

#include <ooze/ooze.h>

#include <glm/ext/quaternion_double.hpp>
#include <vector>

#include "core/math.h"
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

    bool moves() const { return velocity != dvec3(0) || spin != dvec3(0); }
    dvec3 center() const;
    /// Quick to find, and loose for a mesh that is turned. Not for a plane.
    Box<double> rough_bounds() const;
};

/// Everything solid.
class Level {
public:
    static constexpr size_t kMaxColliders = 30'000; ///< grid nodes name a collider in 16 bits

    /// Starts with the floor and the bounds that the definition asks for.
    explicit Level(const OozeWorldDef& def);

    /// Colliders are numbered from 0 in the order added, without the floor and the bounds.
    void add(const OozeColliderDef& def);
    void remove(int index);
    void set_motion(int index, vec3 velocity, vec3 spin_degrees);
    const Collider& collider(int index) const { return colliders_[planes_ + index]; }
    Box<double> bounds(int index) const;
    /// The floor and the bounds included.
    const std::vector<Collider>& all() const { return colliders_; }

    void advance(double seconds);

    /// Appends every collider, in the cells of one lattice.
    void place(double cell_size, std::vector<PlacedCollider>& placed) const;
    /// The speed of the fastest surface that may enter `box` within `seconds`.
    double fastest_near(const Box<double>& box, double seconds) const;

    const Bvh& bvh() const { return bvh_; }
    /// Changes whenever bvh() does.
    uint64_t revision() const { return revision_; }
    /// Changes whenever any collider does.
    uint64_t changes() const { return changes_; }
    size_t memory() const;

private:
    void add_plane(dvec3 point, dvec3 normal, float friction);

    std::vector<Collider> colliders_;
    int planes_ = 0;
    Bvh bvh_;
    uint64_t revision_ = 1, changes_ = 1;
};

/// The functions of query.glsl, on the CPU.
struct LevelQuery {
    const PlacedCollider* colliders;
    const BvhNode* bvh_nodes;
    const Triangle* triangles;

#include "level/query.glsl"
};

} // namespace ooze
