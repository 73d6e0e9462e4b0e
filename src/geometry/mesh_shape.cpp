// Finds the inside of any mesh by vote: each voxel casts rays in six directions (after Nooruddin and Turk 2003).
#include <algorithm>
#include <memory>

#include "geometry/shapes.h"

namespace ooze {
namespace {

constexpr int kVoxelsAcross = 128, kVoxels = kVoxelsAcross * kVoxelsAcross * kVoxelsAcross;
constexpr int kBorder = 2; // empty voxels around the mesh
constexpr std::array<int, 3> kStride = {1, kVoxelsAcross, kVoxelsAcross* kVoxelsAcross};

struct Crossing {
    float at;
    int sign;
};

/// Where each row of voxels along `axis` crosses the triangles, which are in voxel units.
Vector<Vector<Crossing>> cross_rows(const Vector<std::array<dvec3, 3>>& triangles, int axis) {
    const int u = (axis + 1) % 3, v = (axis + 2) % 3;
    const glm::dvec2 nudge(1.37e-4, 2.91e-4); // keeps the rows off the edges of meshes built on a grid
    Vector<Vector<Crossing>> rows(size_t(kVoxelsAcross) * kVoxelsAcross);
    for (const auto& [a, b, c] : triangles) {
        const ivec3 low = ceil(min(a, min(b, c)) - 0.01), high = floor(max(a, max(b, c)));
        for (int j = low[v]; j <= high[v]; ++j) {
            for (int i = low[u]; i <= high[u]; ++i) {
                const auto area = [&](const dvec3& p, const dvec3& q) {
                    return (p[u] - i - nudge.x) * (q[v] - j - nudge.y) - (p[v] - j - nudge.y) * (q[u] - i - nudge.x);
                };
                const dvec3 weight(area(b, c), area(c, a), area(a, b));
                if (!all(greaterThan(weight, dvec3(0))) && !all(lessThan(weight, dvec3(0)))) continue;
                const double at = dot(weight, dvec3(a[axis], b[axis], c[axis])) / (weight.x + weight.y + weight.z);
                rows[j * kVoxelsAcross + i].push_back({float(at), weight.x > 0 ? 1 : -1});
            }
        }
    }
    return rows;
}

/// A direction votes "inside" where the crossings that way do not cancel.
void vote_along(const Vector<std::array<dvec3, 3>>& triangles, int axis, Vector<uint8_t>& votes) {
    auto rows = cross_rows(triangles, axis);
    for (int row = 0; row < kVoxelsAcross * kVoxelsAcross; ++row) {
        std::ranges::sort(rows[row], {}, &Crossing::at);
        int total = 0, behind = 0;
        for (const Crossing& crossing : rows[row]) total += crossing.sign;
        const int start = row % kVoxelsAcross * kStride[(axis + 1) % 3] + row / kVoxelsAcross * kStride[(axis + 2) % 3];
        auto next = rows[row].begin();
        for (int i = 0; i < kVoxelsAcross; ++i) {
            for (; next != rows[row].end() && next->at < float(i); ++next) behind += next->sign;
            votes[start + i * kStride[axis]] += (behind != 0 ? 1 : 0) + (behind != total ? 1 : 0);
        }
    }
}

} // namespace

ImplicitShape mesh_shape(const TriangleSoup& soup) {
    // Voxels stretch with the bounds, so that a long thin mesh is resolved along every axis.
    const vec3 size = max(soup.bounds.size(), max_of(soup.bounds.size()) * 1e-4f);
    const vec3 scale = float(kVoxelsAcross - 2 * kBorder) / size;
    const auto to_voxels = [scale, low = soup.bounds.low](vec3 p) { return (p - low) * scale + (kBorder - 0.5f); };

    Vector<std::array<dvec3, 3>> triangles;
    triangles.reserve(soup.triangles.size());
    for (const auto& [a, b, c] : soup.triangles) triangles.push_back({to_voxels(a), to_voxels(b), to_voxels(c)});
    auto votes = std::make_shared<Vector<uint8_t>>(kVoxels);
    for (int axis = 0; axis < 3; ++axis) vote_along(triangles, axis, *votes);

    const auto field = [votes, to_voxels](vec3 point) {
        constexpr int kMajority = 4;
        const vec3 p = clamp(to_voxels(point), 0.0f, kVoxelsAcross - 1.001f);
        const ivec3 base = p;
        float inside = 0;
        for (int corner = 0; corner < 8; ++corner) {
            const ivec3 voxel = base + ivec3(corner & 1, corner >> 1 & 1, corner >> 2);
            const vec3 weight = 1.0f - abs(p - vec3(voxel));
            if ((*votes)[(voxel.z * kVoxelsAcross + voxel.y) * kVoxelsAcross + voxel.x] >= kMajority) {
                inside += weight.x * weight.y * weight.z;
            }
        }
        return 0.5f - inside;
    };
    return {field, soup.bounds};
}

} // namespace ooze
