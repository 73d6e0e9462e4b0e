// The loops of the narrow phase, compiled once for each instruction set.
#pragma once

#include "soft/form/hull.h"
#include "soft/mass_point.h"

namespace ooze::soft {

/// A feature can be the first to touch a plane if its neighbours rise toward the plane by less than this sine. Zero
/// would do if nothing rotated or dented.
inline constexpr float kSteepest = 0.45f;
/// Edges that cross at a smaller sine than this are handled by the contacts of their end points.
inline constexpr float kMinCrossingSine = 0.05f;

/// Vectors as a structure of arrays. The entries beyond `count` are finite, and mean nothing.
struct VectorBatch {
    static constexpr int kCapacity = 48;

    void add(vec3 v) {
        x[count] = v.x;
        y[count] = v.y;
        z[count++] = v.z;
    }

    int count = 0;
    std::array<float, kCapacity> x{}, y{}, z{};
};

/// The gap between two point sets, along a unit axis from the first to the second. Negative if they overlap.
struct Separation {
    vec3 axis;
    float width;
};

/// The features of a hull that are near another hull, as indices in the hull's lists.
struct NearFeatures {
    const CollisionHull* hull;
    MassPoint* points;
    vec3 shift; ///< is added to the points
    std::span<const int> near_points, faces, edges;
};

/// How far apart two features may be, in metres.
struct FeatureLimits {
    float between_bounds, gap;
    float miss; ///< by which the closest point lies beyond either feature's rim
};

struct PointOverFace {
    int point, face;
    vec3 normal; ///< of the face
    float gap, miss;
    float steepness; ///< the greatest sine at which a neighbour of the point rises toward the face, or 0
};

struct EdgeCrossing {
    int first, second;
    vec3 normal; ///< toward the first
    float gap, miss, sine;
    bool is_reversed; ///< the normal is the opposite of the edges' cross product
};

struct SearchKernels {
    /// The widest gap along any of the axes, which may have any length, or `best` if it is wider.
    Separation (*widest_along)(const VectorBatch& axes, const VectorBatch& from, const VectorBatch& to,
                               Separation best);
    /// As widest_along(), for the cross product of each edge of `some` with each of `others`.
    Separation (*widest_across)(const VectorBatch& some, const VectorBatch& others, const VectorBatch& from,
                                const VectorBatch& to, Separation best);
    /// Lists in order the points and faces that are within the limits. A point may be any distance behind a face.
    void (*points_over_faces)(const NearFeatures& pointed, const NearFeatures& faced, const FeatureLimits& limits,
                              float steepest, std::vector<PointOverFace>& found);
    /// Lists in order the pairs of edges that cross within the limits, and would be the first parts of their hulls to
    /// touch.
    void (*cross_edges)(const NearFeatures& first, const NearFeatures& second, const FeatureLimits& limits,
                        std::vector<EdgeCrossing>& crossings);
};

const SearchKernels& best_search_kernels();

} // namespace ooze::soft
