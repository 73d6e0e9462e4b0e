#pragma once

#include <optional>

#include "soft/contact.h"
#include "soft/kernels.h"

namespace ooze::soft {

/// A hull as it is now.
struct Figure {
    const Hull* hull;
    Point* points;
    Box<float> bounds;
};

/// What holds for all the contacts of two figures. Metres.
struct Terms {
    vec3 shift; ///< from the first figure's origin to the second's
    float clearance;
    float reach;     ///< how much nearer they may come before the next search
    float tolerance; ///< how deep they may be from the last substep's error
    float friction;
    bool is_level = false; ///< the second figure is
};

/// Finds the features of two figures that may meet. It keeps its lists from one search to the next.
class NarrowPhase {
public:
    /// Both are closed. `axis` is a guess at the way from the second to the first.
    void between_solids(const Figure& first, const Figure& second, vec3 axis, const Terms& terms,
                        Vector<Contact>& contacts);
    /// A triangle of the level, which has no inside. `center` is a place that is surely inside the solid, if not null.
    void with_triangle(const Figure& solid, const vec3* center, Point* corners, const Terms& terms,
                       Vector<Contact>& contacts);
    void with_ball(const Figure& solid, Point& center, float radius, const Terms& terms, Vector<Contact>& contacts);

private:
    struct NearFace {
        ivec3 corners;
        vec3 normal;
        Box<float> bounds;
    };
    struct NearEdge {
        int a, b;
        vec3 along, outward; ///< these and the wings are unit vectors, but `outward` is zero for a lone triangle
        std::array<vec3, 2> wings;
        Box<float> bounds;
    };
    /// One figure, from the second's origin, and its features that are near the other.
    struct Side {
        void place(const Figure& placed, vec3 origin);
        vec2 extent_along(vec3 axis) const;
        /// Keeps the features that are not wholly outside a box or a slab. False if there are none.
        bool select(const Box<float>& box, vec3 axis, vec2 slab, bool skips_diagonals = false);
        /// Whether a place, or another's centre, is inside it.
        bool holds(vec3 place) const;
        /// The most that a face rises above the plane of its neighbour.
        float deepest_dent() const;
        bool holds(const Side& other) const;
        /// Whether no neighbour of a point is much further along a direction.
        bool leads(int point, vec3 direction, float steepest) const;

        const Hull* hull;
        Point* points;
        vec3 shift;
        Box<float> bounds;
        std::vector<vec3> places;
        std::vector<uint8_t> outside;
        std::vector<int> near_points;
        std::vector<NearFace> faces;
        std::vector<NearEdge> edges;
    };

    void start(const Terms& terms, Vector<Contact>& contacts);
    Gap widest_gap(Gap best) const;
    /// The normal points to the first figure.
    bool is_plausible(float gap, vec3 normal) const;
    void pair_points_with_faces(const Side& pointed, const Side& faced, float to_first);
    void pair_points_with_triangle(const vec3* center);
    void pair_edges(float leeway);
    Contact& add(Contact::Kind kind, const std::array<Point*, 4>& points, vec3 shift, vec3 normal, float gap,
                 float leeway);

    const Kernels& kernels_ = best_kernels();
    Side first_, second_;
    Terms terms_{};
    bool are_tangled_ = false; ///< one holds the other's centre
    float play_ = 0, steepest_ = 0;
    std::optional<Gap> overlap_; ///< and the way out of it, where that is known
    Vector<Contact>* contacts_ = nullptr;
};

} // namespace ooze::soft
