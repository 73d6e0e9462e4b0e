#pragma once

#include <optional>

#include "soft/contact_kernels.h"
#include "soft/search_kernels.h"

namespace ooze::soft {

/// A collision mesh with its current point positions.
struct DeformedHull {
    const CollisionHull* hull;
    MassPoint* points;
    Box<float> bounds;
};

/// The parameters shared by all contacts between two hulls. Lengths are in metres.
struct ContactParams {
    vec3 shift; ///< from the first hull's origin to the second's
    float clearance;
    float reach;     ///< how much nearer the hulls may come before the next search
    float tolerance; ///< how deep the hulls may overlap from the last substep's error
    float friction;
    bool is_level = false;  ///< the second hull is part of the level
    bool has_touch = false; ///< the guess at the axis is the normal of a contact that touches
};

/// Finds the features of two hulls that may touch. Its buffers are reused between searches.
class NarrowPhase {
public:
    /// Both hulls must be closed. `axis` is a guess at the direction from the second to the first. Returns a distance
    /// that they are surely apart by, beyond the reach, or 0.
    float between_solids(const DeformedHull& first, const DeformedHull& second, vec3 axis, const ContactParams& params,
                         Vector<FeatureContact>& contacts);
    /// Against a triangle of the level, which has no inside. `center`, if not null, is a point surely inside the solid.
    void with_triangle(const DeformedHull& solid, const vec3* center, MassPoint* corners, const ContactParams& params,
                       Vector<FeatureContact>& contacts);
    void with_ball(const DeformedHull& solid, MassPoint& center, float radius, const ContactParams& params,
                   Vector<FeatureContact>& contacts);

private:
    /// One hull, relative to the second hull's origin, and its features that are near the other hull.
    struct Side : NearFeatures {
        void assign(const DeformedHull& placed, vec3 origin);
        vec2 extent_along(vec3 axis) const;
        /// Keeps the features that are not wholly outside a box or a slab. False if there are none.
        bool select(const Box<float>& box, vec3 axis, vec2 slab, bool skips_diagonals = false);
        /// Whether a point, or the other hull's centre, is inside this hull.
        bool contains(vec3 position) const;
        /// The greatest height by which a face rises above the plane of its neighbour.
        float deepest_dent() const;
        bool contains(const Side& other) const;

        Box<float> bounds;
        std::vector<vec3> positions;
        std::vector<uint8_t> outside;
        std::vector<int> selected; ///< holds the near features
        VectorBatch corners, ridges;
    };

    void start(const ContactParams& params, Vector<FeatureContact>& contacts);
    Separation widest_gap(Separation best);
    FeatureLimits limits_for(float lateral_tolerance) const;
    /// `normal` points to the first hull.
    bool is_plausible(float gap, vec3 normal) const;
    void pair_points_with_faces(const Side& pointed, const Side& faced, float to_first);
    void pair_points_with_triangle(vec3 normal, const vec3* center);
    void pair_edges(float lateral_tolerance);
    FeatureContact& add(FeatureContact::Kind kind, const std::array<MassPoint*, 4>& points, vec3 shift, vec3 normal,
                        float gap, float lateral_tolerance);

    const SearchKernels& kernels_ = best_search_kernels();
    const decltype(ContactKernels::miss_of) miss_of_ = best_contact_kernels().miss_of;
    Side first_, second_;
    VectorBatch normals_;
    std::vector<PointOverFace> points_over_faces_;
    std::vector<EdgeCrossing> crossings_;
    ContactParams params_{};
    bool are_tangled_ = false; ///< one hull contains the other's centre
    float stick_distance_ = 0, steepest_ = 0;
    std::optional<Separation> overlap_; ///< the overlap's depth and separating axis, where known
    Vector<FeatureContact>* contacts_ = nullptr;
};

} // namespace ooze::soft
