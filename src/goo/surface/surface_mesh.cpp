#include "goo/surface/surface_mesh.h"

#include <meshoptimizer.h>

#include <algorithm>
#include <array>

namespace ooze {
namespace {

/// The middle of an edge of a curved PN triangle (Vlachos et al. 2001).
SurfaceVertex vertex_between(const SurfaceVertex& a, const SurfaceVertex& b) {
    const vec3 edge = b.position - a.position;
    const vec3 bulge = (b.normal * dot(edge, b.normal) - a.normal * dot(edge, a.normal)) / 8.0f;
    return {a.position + edge / 2.0f + bulge, (a.thickness + b.thickness) / 2,
            normalize_or(a.normal + b.normal, a.normal), (a.velocity + b.velocity) / 2.0f, (a.dye + b.dye) / 2.0f};
}

} // namespace

double SurfaceMesh::volume() const {
    double sum = 0;
    for (size_t i = 0; i < indices.size(); i += 3) {
        const vec3 first = vertices[indices[i]].position;
        sum += dot(first - vertices[0].position,
                   cross(vertices[indices[i + 1]].position - first, vertices[indices[i + 2]].position - first));
    }
    return sum / 6;
}

void subdivide(const SurfaceMesh& mesh, SurfaceMesh& finer) {
    finer.origin = mesh.origin;
    finer.vertices = mesh.vertices;
    finer.indices.clear();
    // An old vertex heads a list of the new ones on its edges. Each link has the edge's other end, and the next in the
    // list or 0.
    Vector<uvec2> links(mesh.vertices.size() + mesh.indices.size(), uvec2(0));
    const auto middle_of = [&](uint32_t from, uint32_t to) {
        const auto [low, high] = std::minmax(from, to);
        uint32_t middle = links[low].y;
        while (middle != 0 && links[middle].x != high) middle = links[middle].y;
        if (middle != 0) return middle;
        middle = uint32_t(finer.vertices.size());
        links[middle] = {high, std::exchange(links[low].y, middle)};
        finer.vertices.push_back(vertex_between(mesh.vertices[low], mesh.vertices[high]));
        return middle;
    };
    double area = 1e-30;
    for (size_t i = 0; i < mesh.indices.size(); i += 3) {
        const uint32_t a = mesh.indices[i], b = mesh.indices[i + 1], c = mesh.indices[i + 2];
        const uint32_t ab = middle_of(a, b), bc = middle_of(b, c), ca = middle_of(c, a);
        finer.indices.insert(finer.indices.end(), {a, ab, ca, ab, b, bc, ca, bc, c, ab, bc, ca});
        area += length(cross(mesh.vertices[b].position - mesh.vertices[a].position,
                             mesh.vertices[c].position - mesh.vertices[a].position)) /
                2;
    }
    // The curves bulge beyond the flat triangles, which held the right volume.
    const auto excess = float((finer.volume() - mesh.volume()) / area);
    for (SurfaceVertex& vertex : finer.vertices) vertex.position -= vertex.normal * min(excess, vertex.thickness / 8);
}

void simplify(const SurfaceMesh& mesh, double tolerance, SurfaceMesh& coarser) {
    coarser = mesh;
    if (mesh.indices.empty()) return;
    constexpr size_t kStride = sizeof(SurfaceVertex);
    const float* positions = &mesh.vertices[0].position.x;
    const size_t count = mesh.vertices.size();
    coarser.indices.resize(meshopt_simplify(
        coarser.indices.data(), mesh.indices.data(), mesh.indices.size(), positions, count, kStride,
        mesh.indices.size() * 2 / 5, float(tolerance) / meshopt_simplifyScale(positions, count, kStride), 0, nullptr));
    coarser.vertices.resize(meshopt_optimizeVertexFetch(coarser.vertices.data(), coarser.indices.data(),
                                                        coarser.indices.size(), mesh.vertices.data(), count, kStride));
}

} // namespace ooze
