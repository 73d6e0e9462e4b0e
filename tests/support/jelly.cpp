#include "support/jelly.h"

#include <glm/gtc/quaternion.hpp>

namespace test {

std::string soft(const std::string& keys, const std::string& name) {
    return fmt::format("[[soft]]\nname = '{}'\n{}\n", name, keys);
}

std::string text_of(const std::vector<Corners>& triangles) {
    std::string text;
    for (const Corners& triangle : triangles) {
        for (const dvec3& corner : triangle)
            text += fmt::format("v {:.9f} {:.9f} {:.9f}\n", corner.x, corner.y, corner.z);
        text += "f -3 -2 -1\n";
    }
    return text;
}

std::vector<Corners> box_triangles(dvec3 size, dvec3 center) {
    const stage::Mesh box = stage::box_mesh(size);
    std::vector<Corners> triangles(12);
    for (size_t i = 0; i < 36; ++i) triangles[i / 3][i % 3] = center + dvec3(box.positions[box.indices[i]]);
    return triangles;
}

double misfit(const std::vector<dvec3>& from, const std::vector<dvec3>& to) {
    const auto count = double(from.size());
    dvec3 from_mean(0), to_mean(0);
    for (size_t i = 0; i < from.size(); ++i) {
        from_mean += from[i] / count;
        to_mean += to[i] / count;
    }
    glm::dmat3 moments(0);
    for (size_t i = 0; i < from.size(); ++i) moments += outerProduct(to[i] - to_mean, from[i] - from_mean);
    // The rotation follows the torque of springs between matching points, until that torque vanishes.
    glm::dquat turn(dvec3(0.3, 0.2, 0.1));
    const double scale = length(moments[0]) + length(moments[1]) + length(moments[2]);
    for (int i = 0; i < 2000; ++i) {
        const glm::dmat3 axes = mat3_cast(turn);
        const dvec3 torque = cross(axes[0], moments[0]) + cross(axes[1], moments[1]) + cross(axes[2], moments[2]);
        turn = normalize(glm::dquat(1, torque / (2 * scale)) * turn);
    }
    double sum = 0;
    for (size_t i = 0; i < from.size(); ++i)
        sum += std::pow(distance(turn * (from[i] - from_mean), to[i] - to_mean), 2);
    return std::sqrt(sum / count);
}

double depth_in(const std::vector<Corners>& surface, dvec3 point) {
    const dvec3 ray(0.31, 0.57, 0.76);
    if (std::ranges::count_if(surface, [&](const Corners& t) { return ray_hit(t, point, ray).value_or(0) > 0; }) % 2 ==
        0)
        return 0;
    double nearest = 1e30;
    for (const Corners& triangle : surface) nearest = std::min(nearest, distance_to(triangle, point));
    return nearest;
}

std::vector<dvec3> Jelly::skin(size_t body) const {
    const OozeSkin skin = simulation.soft_bodies().skin(body);
    std::vector<dvec3> points(skin.vertex_count);
    for (size_t i = 0; i < points.size(); ++i) points[i] = make_vec3(skin.positions + 3 * i);
    return points;
}

std::vector<Corners> Jelly::triangles(size_t body) const {
    const OozeSkin skin = simulation.soft_bodies().skin(body);
    std::vector<Corners> all(skin.triangle_count);
    for (size_t i = 0; i < 3 * all.size(); ++i)
        all[i / 3][i % 3] = make_vec3(skin.positions + size_t(3) * skin.indices[i]);
    return all;
}

bool Jelly::settle(double seconds) {
    for (int frame = 0; frame < 60 * seconds; ++frame) {
        step(1);
        if (simulation.stats().substeps == 0) return true;
    }
    return false;
}

double Jelly::deepest_overlap() const {
    std::vector<std::vector<Corners>> surfaces;
    std::vector<stage::BodyExtent> extents;
    for (size_t body = 0; body < count(); ++body) {
        surfaces.push_back(triangles(body));
        extents.push_back(extent(body));
    }
    double deepest = 0;
    for (size_t a = 0; a < count(); ++a) {
        std::vector<dvec3> samples = {middle(a)};
        const int along_edge = surfaces[a].size() > 50 ? 1 : 4;
        for (const Corners& t : surfaces[a]) {
            for (int i = 0; i < 3 * along_edge; ++i) {
                const int share = i / 3;
                samples.push_back(mix(t[i % 3], t[(i + 1) % 3], double(share) / along_edge));
            }
        }
        for (size_t b = 0; b < count(); ++b) {
            if (a == b || any(lessThan(extents[a].high, extents[b].low) || lessThan(extents[b].high, extents[a].low)))
                continue;
            for (const dvec3& point : samples) {
                if (clamp(point, extents[b].low, extents[b].high) == point)
                    deepest = std::max(deepest, depth_in(surfaces[b], point));
            }
        }
    }
    return deepest;
}

} // namespace test
