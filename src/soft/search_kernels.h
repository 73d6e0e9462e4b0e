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

/// Vectors as a structure of arrays, padded with zeros.
struct VectorBatch {
    static constexpr int kCapacity = 48;

    void add(vec3 v) {
        x[count] = v.x;
        y[count] = v.y;
        z[count++] = v.z;
    }
    vec3 operator[](int i) const { return {x[i], y[i], z[i]}; }

    int count = 0;
    alignas(64) std::array<float, kCapacity> x{}, y{}, z{};
};

/// The gap between two point sets, along a unit axis from the first to the second. Negative if they overlap.
struct Separation {
    vec3 axis;
    float width;
};

struct NearEdges {
    std::span<const HullEdge* const> edges;
    MassPoint* points;
    vec3 shift;   ///< is added to the points
    bool is_lone; ///< the hull is one triangle, so it has no outside
};

struct EdgeCrossing {
    const HullEdge *first, *second;
    vec3 normal; ///< toward the first
    float gap;
    bool is_reversed; ///< the normal is the opposite of the edges' cross product
};

struct SearchKernels {
    /// The widest gap along any of the axes, or `best` if it is wider.
    Separation (*widest_along)(const VectorBatch& axes, const VectorBatch& from, const VectorBatch& to,
                               Separation best);
    /// As widest_along(), for the cross product of each edge of `some` with each of `others`.
    Separation (*widest_across)(const VectorBatch& some, const VectorBatch& others, const VectorBatch& from,
                                const VectorBatch& to, Separation best);
    /// Lists the pairs of edges whose bounds are within `margin`, which cross at up to `max_gap`, and which would be
    /// the first parts of their hulls to touch.
    void (*cross_edges)(const NearEdges& first, const NearEdges& second, float margin, float max_gap,
                        std::vector<EdgeCrossing>& crossings);
};

const SearchKernels& best_search_kernels();

} // namespace ooze::soft
