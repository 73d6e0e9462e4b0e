#include "soft/rig.h"

#include <algorithm>

namespace ooze::soft {
namespace {

struct Skinner {
    const vec4* rigs;
    const float* points;
    Vector<mat4> transforms; ///< one for each point

    const mat4& known_transform(int /*rig*/, int /*first_point*/, int point) const { return transforms[point]; }
#include "soft/skin.glsl"
};

/// Adds each point's least-squares gradient stencil. Surface springs weigh most, so that normals follow dents.
void add_stencils(const RestShape& rest_shape, size_t first, Vector<vec4>& rigs) {
    constexpr double kBraceWeight = 0.03, kRegularization = 1e-7;
    const Vector<vec3>& points = rest_shape.hull.points;
    Vector<Vector<std::pair<int, double>>> joined(points.size());
    for (const Spring& spring : rest_shape.network.springs) {
        const double weight = (spring.role == SpringRole::kBrace ? kBraceWeight : 1) / (spring.length * spring.length);
        joined[spring.a].emplace_back(spring.b, weight);
        joined[spring.b].emplace_back(spring.a, weight);
    }
    rigs.resize(first + 2 * points.size());
    for (size_t point = 0; point < points.size(); ++point) {
        const auto arm = [&](int other) { return dvec3(points[other] - points[point]); };
        glm::dmat3 spread(kRegularization);
        for (const auto& [other, weight] : joined[point]) spread += outerProduct(arm(other), arm(other)) * weight;
        rigs[first + 2 * point] = vec4(rest_shape.center + dvec3(points[point]) * rest_shape.size, 0);
        rigs[first + 2 * point + 1] = vec4(rigs.size() - first, rigs.size() - first + joined[point].size(), 0, 0);
        for (const auto& [other, weight] : joined[point])
            rigs.emplace_back(inverse(spread) * arm(other) * (weight / rest_shape.size), other);
    }
}

/// Weights fall to zero at the fifth nearest point, so the skin never tears. Returns the distance to the nearest.
float add_binding(const RestShape& rest_shape, vec3 position, Vector<vec4>& rigs) {
    std::array<std::pair<float, int>, 5> nearest;
    nearest.fill({4.0f, 0});
    for (int point = 0; const vec3& rest : rest_shape.hull.points) {
        std::pair found(distance(position, rest), point++);
        for (size_t k = 0; k < nearest.size() && found < nearest.back(); ++k) {
            if (found < nearest[k]) std::swap(found, nearest[k]);
        }
    }
    vec4 points(0), weights(1e-9f, 0, 0, 0);
    for (int k = 0; k < (nearest[0].first > 1e-5f ? 4 : 1); ++k) {
        const float falloff = 1 - nearest[k].first / max(nearest[4].first, 1e-9f);
        points[k] = float(nearest[k].second);
        weights[k] += falloff * falloff / (nearest[k].first + 1e-9f);
    }
    rigs.push_back(points);
    rigs.push_back(weights / dot(weights, vec4(1)));
    return nearest[0].first;
}

} // namespace

SkinRig add_rig(const RestShape& rest_shape, std::span<const Vertex> vertices, Vector<vec4>& rigs) {
    SkinRig rig = {.first = int(rigs.size())};
    add_stencils(rest_shape, rigs.size(), rigs);
    rig.bindings = int(rigs.size());
    for (const Vertex& vertex : vertices)
        rig.overhang = max(rig.overhang, add_binding(rest_shape, rest_shape.from_mesh(vertex.position), rigs));
    rig.springs = int(rigs.size());
    for (const Spring& spring : rest_shape.network.springs) rigs.emplace_back(spring.a, spring.b, int(spring.role), 0);
    return rig;
}

Vector<Vertex> carry(const SkinRig& rig, std::span<const vec4> rigs, std::span<const Vertex> vertices,
                     std::span<const vec3> points) {
    Skinner skinner = {rigs.data(), &points[0].x};
    skinner.transforms.reserve(points.size());
    for (int i = 0; i < int(points.size()); ++i) skinner.transforms.push_back(skinner.transform_at(rig.first, 0, i));
    Vector<Vertex> moved(vertices.begin(), vertices.end());
    for (int i = 0; Vertex & vertex : moved) vertex = skinner.carried(rig.first, rig.bindings + 2 * i++, 0, vertex);
    return moved;
}

} // namespace ooze::soft
