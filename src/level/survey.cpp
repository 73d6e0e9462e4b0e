#include "level/survey.h"

#include <algorithm>
#include <glm/gtc/quaternion.hpp>

namespace ooze {

Survey::Survey(const Level& level, const Box<double>& column, dvec3 origin, uint32_t mask) : origin_(origin) {
    for (const Collider& collider : level.all()) {
        if ((collider.layers.own & mask) == 0) continue;
        if (collider.shape == kShapePlane) {
            add_plane(collider, column);
            continue;
        }
        const Box<double> bounds = collider.rough_bounds();
        const Box<double> cut = {{column.low.x, bounds.low.y, column.low.z},
                                 {column.high.x, bounds.high.y, column.high.z}};
        if (!bounds.overlaps(cut)) continue;
        if (collider.shape == kShapeMesh) add_mesh(collider, level.bvh(), cut);
        if (collider.shape == kShapeBox) add_box(collider);
        if (collider.shape == kShapeSphere) add_sphere(collider);
    }
}

void Survey::add_quad(dvec3 a, dvec3 b, dvec3 c, dvec3 d) {
    for (const dvec3& corner : {a, b, c, a, c, d}) corners_.emplace_back(corner - origin_);
}

void Survey::add_plane(const Collider& plane, const Box<double>& column) {
    const dvec3 normal = plane.orientation * dvec3(0, 1, 0), low = column.low, high = column.high;
    const double y = plane.position.y;
    if (abs(normal.y) > 0.5) {
        add_quad({low.x, y, low.z}, {low.x, y, high.z}, {high.x, y, high.z}, {high.x, y, low.z});
    } else if (min(dot(low - plane.position, normal), dot(high - plane.position, normal)) > 0) {
        return;
    }
    solids_.push_back(&plane);
}

void Survey::add_box(const Collider& box) {
    const glm::dmat3 axes = mat3_cast(box.orientation);
    for (int face = 0; face < 6; ++face) {
        const auto half = [&](int turns) { return axes[(face + turns) % 3] * box.half_size[(face + turns) % 3]; };
        const dvec3 middle = box.center() + (face < 3 ? half(0) : -half(0)), u = half(1), v = half(2);
        add_quad(middle - u - v, middle + u - v, middle + u + v, middle - u + v);
    }
    solids_.push_back(&box);
}

void Survey::add_sphere(const Collider& sphere) {
    constexpr int kRings = 32;
    const auto at = [&](int ring, int turn) {
        const double down = kPi * ring / kRings, around = kPi * turn / kRings;
        return sphere.center() +
               sphere.half_size.x * dvec3(sin(down) * cos(around), cos(down), sin(down) * sin(around));
    };
    for (int ring = 0; ring < kRings; ++ring) {
        for (int turn = 0; turn < 2 * kRings; ++turn)
            add_quad(at(ring, turn), at(ring, turn + 1), at(ring + 1, turn + 1), at(ring + 1, turn));
    }
    solids_.push_back(&sphere);
}

void Survey::add_mesh(const Collider& mesh, const Bvh& bvh, Box<double> column) {
    const glm::dmat3 axes = mat3_cast(mesh.orientation), spread(abs(axes[0]), abs(axes[1]), abs(axes[2]));
    const dvec3 middle = (column.center() - mesh.center()) * axes, half = (column.size() * 0.501) * spread;
    const Box<float> local = {middle - half, middle + half};
    for (int n = mesh.first_node; n < mesh.end_node;) {
        const BvhNode& node = bvh.nodes[n];
        const bool is_near = local.overlaps({node.low, node.high});
        n = is_near ? n + 1 : node.skip;
        for (int i = 0; is_near && i < (node.triangles & 7); ++i) {
            const Triangle& t = bvh.triangles[(node.triangles >> 3) + i];
            for (const vec4& corner : {t.a, t.b, t.c})
                corners_.emplace_back(mesh.center() + axes * dvec3(corner) - origin_);
        }
    }
}

bool Survey::is_solid(vec3 point) const {
    return std::ranges::any_of(solids_, [&](const Collider* solid) {
        const dvec3 local = conjugate(solid->orientation) * (origin_ + dvec3(point) - solid->center());
        if (solid->shape == kShapePlane) return local.y < 0;
        // A sphere's triangles lie a little within it.
        if (solid->shape == kShapeSphere) return length(local) < 0.997 * solid->half_size.x;
        return max_of(abs(local) - solid->half_size) < 0;
    });
}

Box<double> rough_bounds(const Level& level) {
    Box<double> bounds;
    for (const Collider& collider : level.all()) {
        if (collider.shape != kShapePlane) bounds.include(collider.rough_bounds());
    }
    return bounds;
}

} // namespace ooze
