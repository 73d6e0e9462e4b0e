#pragma once

#include <memory>

#include "level/contact_load.h"
#include "level/level.h"
#include "soft/soft_body.h"

namespace ooze::soft {

/// The parts of the level that one body may meet in the next few substeps.
class LevelContacts {
public:
    struct Search {
        const Level& level;
        std::span<const int> colliders; ///< indices in level.all() of the colliders that may be near
        double time;                    ///< seconds since the step began
        double seconds;                 ///< seconds until the next search
        float substep;                  ///< seconds
        float reach;                    ///< metres that the body's points may move before the next search
    };

    void find(SoftBody& body, const Search& search, NarrowPhase& narrow_phase);
    /// Advances the colliders by a substep, and keeps the body out of them.
    void solve(float depenetration);
    /// The walls, if they are all that the body may meet and are few enough for SoftKernels::relax().
    std::optional<std::span<PlaneContact>> only_walls() {
        if (reach_left_ || walls_.size() > kMaxPackedWalls) return {};
        return walls_;
    }
    /// After a substep: whether some point may soon go further than the last search allowed for.
    bool needs_new_search(const SoftBody& body);
    /// Whether the body was pushed along this direction.
    /// Whether solve() has nothing to do until the next find().
    bool is_idle() const { return walls_.empty() && contacts_.empty() && !reach_left_; }
    bool supports(vec3 up) const;
    /// At the end of a step: returns the load that the body put on each collider in the step.
    void take_loads(const SoftBody& body, const Level& level, float substep, Vector<ContactLoad>& loads);
    size_t memory() const;
    void serialize(auto& archive) { archive("deepest_contact", deepest_); }

private:
    class LocalCollider;
    using ColliderPoints = std::array<MassPoint, 8>; ///< a box's corners, a triangle's or a ball's centre

    /// One collider's entries in `walls_` and `contacts_`, which start where the previous collider's end.
    struct ColliderRange {
        int collider;
        size_t end_wall, end_contact;
    };
    /// Sums over a collider's touches in this step, from the body's origin. Pushes are masses times distances.
    struct LoadSums {
        int collider;
        vec3 total_push{0}, total_moment{0}, positions{0}, normals{0};
        float squares = 0, count = 0;
    };

    void accumulate_loads(const SoftBody& body);
    ColliderPoints& add_collider_points();
    void add_wall(SoftBody& body, const LocalCollider& local_collider, dvec3 normal, double height);
    void add_box(SoftBody& body, const LocalCollider& local_collider, NarrowPhase& narrow_phase);
    void add_mesh(SoftBody& body, const LocalCollider& local_collider, const Bvh& bvh, NarrowPhase& narrow_phase);

    Vector<ColliderRange> ranges_;
    Vector<LoadSums> load_sums_;
    Vector<PlaneContact> walls_;
    Vector<MassPoint*> near_walls_;
    Vector<FeatureContact> contacts_;
    Vector<std::unique_ptr<ColliderPoints>> collider_points_;
    size_t collider_points_used_ = 0;
    bool moves_ = false;
    std::optional<float> reach_left_; ///< empty if only planes are near, since nothing can tunnel through a plane
    float clearance_ = 0, deepest_ = 0;
};

} // namespace ooze::soft
