#include "level/level_column.h"

#include <algorithm>
#include <glm/gtc/quaternion.hpp>

namespace ooze {

LevelColumn::LevelColumn(const Level& level, const Box<double>& column, dvec3 origin, uint32_t mask, double tolerance)
    : column_(column.shifted(-origin)) {
    constexpr double kUnbounded = 1e30;
    column_.low.y = -kUnbounded;
    column_.high.y = kUnbounded;
    Vector<int> near;
    level.find_without_proxies(column_.shifted(origin), near);
    for (const int number : near) {
        Collider collider = level.all()[number];
        collider.position -= origin;
        if ((collider.layers.own & mask) == 0) continue;
        if (collider.shape == kShapePlane) add_plane(collider);
        if (collider.shape == kShapePlane || !collider.loose_bounds().overlaps(column_)) continue;
        if (collider.shape == kShapeMesh) add_mesh(collider, level.bvh());
        if (collider.shape == kShapeBox) add_box(collider);
        if (collider.shape == kShapeSphere) add_sphere(collider, tolerance);
    }
}

// The separating axis test, seen from above.
void LevelColumn::add_triangle(dvec3 a, dvec3 b, dvec3 c) {
    ++tried_triangle_count_;
    if (!column_.overlaps({min(a, min(b, c)), max(a, max(b, c))})) return;
    const dvec3 middle = column_.center();
    const dvec3 half = column_.size() / 2.0;
    const auto separates = [&](dvec3 from, dvec3 to, dvec3 opposite) {
        const dvec3 across(from.z - to.z, 0, to.x - from.x);
        const double edge = dot(from - middle, across);
        const double tip = dot(opposite - middle, across);
        const double reach = half.x * abs(across.x) + half.z * abs(across.z);
        return min(edge, tip) > reach || max(edge, tip) < -reach;
    };
    if (separates(a, b, c) || separates(b, c, a) || separates(c, a, b)) return;
    corners_.insert(corners_.end(), {vec3(a), vec3(b), vec3(c)});
}

void LevelColumn::add_quad(dvec3 a, dvec3 b, dvec3 c, dvec3 d) {
    add_triangle(a, b, c);
    add_triangle(a, c, d);
}

void LevelColumn::add_plane(const Collider& plane) {
    const dvec3 normal = round(plane.orientation * dvec3(0, 1, 0));
    const dvec3 low(column_.low.x, plane.position.y, column_.low.z);
    const dvec3 high(column_.high.x, plane.position.y, column_.high.z);
    if (normal.y != 0)
        add_quad(low, {low.x, low.y, high.z}, high, {high.x, low.y, low.z});
    else if (min(dot(low - plane.position, normal), dot(high - plane.position, normal)) > 0)
        return;
    solids_.push_back(plane);
}

void LevelColumn::add_box(const Collider& box) {
    const glm::dmat3 axes = mat3_cast(box.orientation);
    const size_t before = corners_.size();
    for (int face = 0; face < 6; ++face) {
        const auto half = [&](int axis_offset) {
            return axes[(face + axis_offset) % 3] * box.half_size[(face + axis_offset) % 3];
        };
        const dvec3 middle = box.center() + (face < 3 ? half(0) : -half(0)), u = half(1), v = half(2);
        add_quad(middle - u - v, middle + u - v, middle + u + v, middle - u + v);
    }
    if (corners_.size() > before) solids_.push_back(box);
}

void LevelColumn::add_sphere(Collider sphere, double tolerance) {
    constexpr int kMaxRings = 32;
    // A facet that spans an angle a each way lies r a^2 / 4 within the sphere.
    const double radius = sphere.half_size.x;
    const int rings = int(clamp(std::ceil(kPi / 2 * sqrt(radius / tolerance)), 4.0, double(kMaxRings)));
    std::array<glm::dvec2, 2 * kMaxRings + 1> circle;
    for (int i = 0; i <= 2 * rings; ++i) circle[i] = {cos(kPi * i / rings), sin(kPi * i / rings)};
    const auto at = [&](int ring, int segment) {
        return sphere.position +
               radius * dvec3(circle[ring].y * circle[segment].x, circle[ring].x, circle[ring].y * circle[segment].y);
    };
    for (int ring = 0; ring < rings; ++ring) {
        for (int segment = 0; segment < 2 * rings; ++segment)
            add_quad(at(ring, segment), at(ring, segment + 1), at(ring + 1, segment + 1), at(ring + 1, segment));
    }
    sphere.half_size *= 1 - 0.3 * std::pow(kPi / rings, 2);
    solids_.push_back(sphere);
}

void LevelColumn::add_mesh(const Collider& mesh, const Bvh& bvh) {
    const Box<double> bounds = mesh.loose_bounds();
    const Box<double> cut = {max(column_.low, bounds.low), min(column_.high, bounds.high)};
    const glm::dmat3 axes = mat3_cast(mesh.orientation), spread(abs(axes[0]), abs(axes[1]), abs(axes[2]));
    const dvec3 center = mesh.center();
    const dvec3 middle = (cut.center() - center) * axes;
    const dvec3 half = cut.size() * 0.5 * spread + 1e-3 * max_of(cut.size());
    const Box<float> local = {middle - half, middle + half};
    for (int n = mesh.first_node; n < mesh.end_node;) {
        const BvhNode& node = bvh.nodes[n];
        const bool is_near = local.overlaps({node.low, node.high});
        n = is_near ? n + 1 : node.skip;
        for (int i = 0; is_near && i < leaf_triangle_count(node.triangles); ++i) {
            const Triangle& t = bvh.triangles[leaf_first_triangle(node.triangles) + i];
            add_triangle(center + axes * dvec3(t.a), center + axes * dvec3(t.b), center + axes * dvec3(t.c));
        }
    }
}

bool is_inside(const Collider& collider, dvec3 point) {
    const dvec3 local = conjugate(collider.orientation) * (point - collider.position);
    if (collider.shape == kShapePlane) return local.y < 0;
    if (collider.shape == kShapeSphere) return length(local) < collider.half_size.x;
    return max_of(abs(local) - collider.half_size) < 0;
}

} // namespace ooze
