#include "support/hero.h"

#include "geometry/shapes.h"
#include "support/triangles.h"

namespace test {

std::string hero(const std::string& keys) {
    return fmt::format("[[goo]]\nname = 'hero'\n{}\n{}\n", keys,
                       keys.find("position") == std::string::npos ? "position = [0, 0.17, 0]" : "");
}

std::string event(double time, const std::string& keys, const std::string& body) {
    return fmt::format("[[event]]\ntime = {}\nbody = '{}'\n{}\n", time, body, keys);
}

std::string box(dvec3 size, dvec3 position, const std::string& keys) {
    return fmt::format("[[collider]]\nbox = [{}, {}, {}]\nposition = [{}, {}, {}]\n{}\n", size.x, size.y, size.z,
                       position.x, position.y, position.z, keys);
}

Solid solid_of(OozeShape shape) {
    constexpr int kSide = 80;
    const auto field = [function = ooze::built_in_shape(shape).field](dvec3 p) { return double(function(p)); };
    glm::dvec4 sum(0);
    for (int i = 0; i < kSide * kSide * kSide; ++i) {
        const dvec3 point =
            (dvec3(glm::ivec3(i % kSide, i / kSide % kSide, i / (kSide * kSide))) + 0.5) * (2.0 / kSide) - 1.0;
        if (field(point) < 0) sum += glm::dvec4(point, 1);
    }
    return [field, centroid = dvec3(sum) / sum.w, scale = std::cbrt(sum.w) * 2 / kSide](dvec3 point) {
        const dvec3 p = centroid + point * scale;
        const glm::dmat3 step(0.01);
        const dvec3 slope(field(p + step[0]) - field(p), field(p + step[1]) - field(p), field(p + step[2]) - field(p));
        return field(p) / std::max(length(slope) / 0.01, 0.1) / scale;
    };
}

Solid solid_of(const stage::Mesh& closed) {
    std::vector<Corners> triangles;
    glm::dvec4 sum(0);
    for (size_t i = 0; i < closed.indices.size(); i += 3) {
        const Corners& t =
            triangles.emplace_back(Corners{closed.positions[closed.indices[i]], closed.positions[closed.indices[i + 1]],
                                           closed.positions[closed.indices[i + 2]]});
        sum += glm::dvec4((t[0] + t[1] + t[2]) / 4.0, 1) * dot(t[0], cross(t[1], t[2])) / 6.0;
    }
    return [triangles, centroid = dvec3(sum) / sum.w, scale = std::cbrt(sum.w)](dvec3 point) {
        const dvec3 p = centroid + point * scale, ray(0.31, 0.83, 0.47);
        double nearest = 1e30;
        int winding = 0;
        for (const Corners& t : triangles) {
            nearest = std::min(nearest, distance_to(t, p));
            if (ray_hit(t, p, ray).value_or(-1) > 0) winding += dot(normal_of(t), ray) > 0 ? 1 : -1;
        }
        return (winding != 0 ? -nearest : nearest) / scale;
    };
}

glm::dquat orientation_of(const Play& play, size_t goo) {
    const OozeGooState state = play.simulation.goo(goo);
    return {state.orientation[3], state.orientation[0], state.orientation[1], state.orientation[2]};
}

double fit(const Play& play, const Solid& solid, Pose pose, size_t goo) {
    constexpr size_t kSamples = 1000;
    const std::vector<dvec3> points = play.positions(goo);
    const double cell = play.simulation.goo(goo).cell_size, scale = cell * std::cbrt(double(points.size()) / 8);
    const glm::dquat undo = pose == Pose::kUpright ? glm::dquat(1, 0, 0, 0) : inverse(orientation_of(play, goo));
    const dvec3 center = play.center(goo);
    double within = 0;
    for (size_t i = 0; i < kSamples; ++i)
        within += solid(undo * (points[i * 7919 % points.size()] - center) / scale) * scale < 0.5 * cell ? 1 : 0;
    return within / kSamples;
}

double distance_to_surface(const Play& play, dvec3 point, size_t goo) {
    const OozeSurface surface = play.simulation.surface(goo);
    const auto corner = [&](size_t i) { return glm::make_vec3(surface.positions + size_t(3) * surface.indices[i]); };
    double nearest = 1e30;
    for (size_t i = 0; i < 3 * surface.triangle_count; i += 3) {
        if (distance(corner(i), point) < nearest + 2 * play.cell())
            nearest = std::min(nearest, distance_to({corner(i), corner(i + 1), corner(i + 2)}, point));
    }
    return nearest;
}

} // namespace test
