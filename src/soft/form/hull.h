#pragma once

#include <span>

#include "core/archive.h"
#include "core/containers.h"
#include "geometry/closed_mesh.h"

namespace ooze::soft {

/// Triangles that share their corners.
struct TriangleMesh {
    Vector<vec3> points;
    Vector<ivec3> faces;
};

/// The edge between the faces (a, b, left) and (b, a, right).
struct HullEdge {
    int a, b, left, right;
    bool is_flat;

    void serialize(auto& archive) {
        archive("a", a);
        archive("b", b);
        archive("left", left);
        archive("right", right);
        archive("is_flat", is_flat);
    }
};

/// A surface with the connectivity that collision detection needs.
struct CollisionHull : TriangleMesh {
    CollisionHull() = default;
    explicit CollisionHull(TriangleMesh patch);

    std::span<const int> neighbours_of(int point) const {
        return {&neighbours_[first_neighbour_[point]], size_t(first_neighbour_[point + 1] - first_neighbour_[point])};
    }
    /// Whether the hull is convex, with so few edges that every separating axis can be tested.
    bool is_simple() const { return is_convex && edges.size() <= kMaxSimpleEdges; }
    void serialize(Archive& archive);
    /// Whether each of these numbers names a point. It checks a snapshot.
    bool has_points(std::initializer_list<int> numbers) const;

    static constexpr size_t kMaxSimpleEdges = 36;

    Vector<HullEdge> edges;
    bool is_convex = false;

private:
    Vector<int> first_neighbour_, neighbours_;
};

/// A triangle's normal times twice its area.
inline vec3 area_of(vec3 a, vec3 b, vec3 c) { return cross(b - a, c - a); }

/// As normalize_or(), for a vector of any size.
inline vec3 unit_or_zero(vec3 v) { return dot(v, v) > 1e-36f ? v * (1 / length(v)) : vec3(0); }

} // namespace ooze::soft
