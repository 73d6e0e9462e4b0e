#include "geometry/mesh.h"

#include <fmt/format.h>

#include "core/error.h"

namespace ooze {

TriangleSoup make_soup(const OozeMesh& mesh, const char* setting) {
    constexpr size_t kMaxTriangles = 50'000'000;
    constexpr float kMaxCoordinate = 1e7f;
    const auto mesh_error = [&](const std::string& why) {
        return Error(OOZE_BAD_ARGUMENT, "the mesh " + why, setting);
    };
    if (mesh.positions == nullptr || mesh.indices == nullptr || mesh.triangle_count == 0) {
        throw mesh_error("has no triangles");
    }
    if (mesh.triangle_count > kMaxTriangles) {
        throw mesh_error(fmt::format("has {} triangles but may have at most {}", mesh.triangle_count, kMaxTriangles));
    }

    const auto corner = [&](size_t i) { return dvec3(load3(mesh.positions + size_t(3) * mesh.indices[i])); };
    Box<double> bounds;
    for (size_t i = 0; i < 3 * mesh.triangle_count; ++i) {
        if (mesh.indices[i] >= mesh.vertex_count) {
            throw mesh_error(fmt::format("uses vertex {} but has only {}", mesh.indices[i], mesh.vertex_count));
        }
        const dvec3 p = corner(i);
        if (!all(lessThanEqual(abs(p), dvec3(kMaxCoordinate)))) {
            throw mesh_error(
                fmt::format("has a vertex at ({:g}, {:g}, {:g}), but coordinates must be numbers within {:g} m", p.x,
                            p.y, p.z, kMaxCoordinate));
        }
        bounds.include(p);
    }

    // Corners are stored relative to the centre, so that floats stay precise far from the origin.
    TriangleSoup soup;
    soup.center = bounds.center();
    for (size_t i = 0; i < 3 * mesh.triangle_count; i += 3) {
        const vec3 a = corner(i) - soup.center, b = corner(i + 1) - soup.center, c = corner(i + 2) - soup.center;
        if (length(cross(dvec3(b) - dvec3(a), dvec3(c) - dvec3(a))) < 1e-18) continue;
        soup.triangles.push_back({a, b, c});
        for (const vec3& p : {a, b, c}) soup.bounds.include(p);
    }
    if (soup.triangles.empty()) throw mesh_error("has only triangles of no area");
    return soup;
}

// The sum of the signed volumes of the tetrahedra that join each triangle to the first vertex.
TriangleSoup capsule_soup(float radius, float height, int rings) {
    const int around = 4 * rings;
    const float half_shaft = max(height / 2 - radius, 0.0f);
    const auto point = [&](int ring, int i) {
        const float polar = float(ring > rings ? ring - 1 : ring) * float(kPi / 2) / float(rings);
        const float azimuth = float(i % around) * float(2 * kPi) / float(around);
        const float across = ring == 0 || ring > 2 * rings ? 0 : sin(polar);
        return vec3(across * cos(azimuth), cos(polar), across * sin(azimuth)) * radius +
               vec3(0, ring > rings ? -half_shaft : half_shaft, 0);
    };
    TriangleSoup soup;
    soup.bounds = {-vec3(radius, radius + half_shaft, radius), vec3(radius, radius + half_shaft, radius)};
    for (int ring = 0; ring <= 2 * rings; ++ring) {
        for (int i = 0; i < around && (ring != rings || half_shaft > 1e-4f * radius); ++i) {
            if (ring > 0) soup.triangles.push_back({point(ring, i), point(ring, i + 1), point(ring + 1, i + 1)});
            if (ring < 2 * rings)
                soup.triangles.push_back({point(ring, i), point(ring + 1, i + 1), point(ring + 1, i)});
        }
    }
    return soup;
}

} // namespace ooze
