#pragma once

#include <memory>

#include "level/level.h"
#include "level/load.h"
#include "soft/body.h"

namespace ooze::soft {

/// The parts of the level that one body may meet in the next few substeps.
class Surroundings {
public:
    struct Search {
        const Level& level;
        std::span<const int> colliders; ///< that may be near, among level.all()
        double time;                    ///< since the step began
        double seconds;                 ///< until the next search
        float substep;                  ///< seconds
        float reach;                    ///< how far the body's points may go until then
    };

    void find(Body& body, const Search& search, NarrowPhase& finder);
    /// Moves the level on by a substep, and keeps the body out of it.
    void solve(float relief);
    /// After a substep: whether some point may soon go further than the last search allowed for.
    bool is_outrun(const Body& body);
    /// Whether the body was pushed along this direction.
    bool supports(vec3 up) const;
    /// At the end of a step: what the body did to each collider in it.
    void take_loads(const Body& body, const Level& level, float substep, Vector<Load>& loads);
    size_t memory() const;
    void serialize(auto& archive) { archive(deepest_); }

private:
    class Placed;
    using Stand = std::array<Point, 8>; ///< a box's corners, a triangle's or a ball's centre

    /// One collider's share of the lists, from where the last one's ends.
    struct Share {
        int collider;
        size_t end_wall, end_contact;
    };
    /// Sums over a collider's touches in this step, from the body's origin. Pushes are masses times distances.
    struct Tally {
        int collider;
        vec3 pushed{0}, turned{0}, places{0}, normals{0};
        float squares = 0, count = 0;
    };

    void tally(const Body& body);
    Stand& add_stand();
    void add_wall(Body& body, const Placed& solid, dvec3 normal, double height);
    void add_box(Body& body, const Placed& solid, NarrowPhase& finder);
    void add_mesh(Body& body, const Placed& solid, const Bvh& bvh, NarrowPhase& finder);

    Vector<Share> shares_;
    Vector<Tally> tallies_;
    Vector<Wall> walls_;
    Vector<Point*> near_walls_;
    Vector<Contact> contacts_;
    Vector<std::unique_ptr<Stand>> stands_;
    size_t stands_used_ = 0;
    bool moves_ = false;
    std::optional<float> reach_left_; ///< none if only planes are near, since nothing can get through those
    float clearance_ = 0, deepest_ = 0;
};

} // namespace ooze::soft
