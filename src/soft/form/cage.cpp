#include "soft/form/cage.h"

#include <meshoptimizer.h>

#include <algorithm>

#include "soft/form/repair.h"

namespace ooze::soft {
namespace {

/// Sloppy simplification ignores connectivity, so it can thin out a mesh of many small parts.
TriangleMesh simplified(const TriangleMesh& patch, int faces, bool is_sloppy) {
    TriangleMesh coarse = patch;
    auto* const indices = reinterpret_cast<unsigned*>(&coarse.faces[0].x);
    const size_t count = 3 * patch.faces.size(), wanted = min(size_t(3) * faces, count);
    const float* const positions = &patch.points[0].x;
    coarse.faces.resize((is_sloppy ? meshopt_simplifySloppy(indices, indices, count, positions, patch.points.size(),
                                                            sizeof(vec3), wanted, 1, nullptr)
                                   : meshopt_simplify(indices, indices, count, positions, patch.points.size(),
                                                      sizeof(vec3), wanted, 1, 0, nullptr)) /
                        3);
    tidy(coarse);
    return coarse;
}

/// Moves the cage out to the detailed mesh's extents. Simplification cuts off what lies between the kept points, and
/// those parts would sink into the floor.
void match_extents(TriangleMesh& cage, const TriangleMesh& detailed) {
    constexpr int kDirections = 600, kRounds = 12;
    constexpr float kAllowance = 0.006f; // the supporting points are pressed in further than the skin between them
    const auto furthest = [](auto& points, vec3 direction) {
        return std::ranges::max_element(points, {}, [&](vec3 p) { return dot(p, direction); });
    };
    Vector<vec4> planes;
    for (int i = 0; i < kDirections + 6; ++i) {
        const float y = 1 - float(2 * i + 1) / kDirections, azimuth = 2.399963f * float(i); // a Fibonacci lattice
        vec3 direction(0);
        if (i < kDirections)
            direction = {sqrt(1 - y * y) * cos(azimuth), y, sqrt(1 - y * y) * sin(azimuth)};
        else
            direction[i % 3] = i % 2 == 0 ? 1 : -1;
        planes.emplace_back(direction, dot(*furthest(detailed.points, direction), direction) + kAllowance);
    }
    for (int round = 0; round < kRounds; ++round) {
        for (const vec4& plane : planes) {
            vec3& point = *furthest(cage.points, plane);
            point += vec3(plane) * (0.3f * (plane.w - dot(point, vec3(plane))));
        }
    }
}

} // namespace

TriangleMesh cage_for(const TriangleMesh& detailed, int max_points) {
    TriangleMesh cage = simplified(detailed, 2 * max_points - 4, false);
    const auto is_too_fine = [&] { return int(cage.points.size()) > max_points; };
    // Holes and loose parts leave more points for as many faces.
    for (int tries = 0; tries < 4 && is_too_fine(); ++tries)
        cage = simplified(cage, int(cage.faces.size() * max_points / cage.points.size()) - 1, false);
    for (int faces = 2 * max_points; is_too_fine(); faces = faces * 3 / 4) cage = simplified(detailed, faces, true);
    if (!cage.points.empty()) match_extents(cage, detailed);
    return cage;
}

} // namespace ooze::soft
