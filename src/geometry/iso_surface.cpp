// Marching tetrahedra (Doi and Koide 1991) on Kuhn's split of each cell. No case is ambiguous, so the surface is
// closed.
#include "geometry/iso_surface.h"

#include <algorithm>
#include <unordered_map>

namespace ooze {
namespace {

constexpr int kSide = SparseField::kSide;

int index_in_brick(ivec3 node) { return (node.z * (kSide + 1) + node.y) * (kSide + 1) + node.x; }
ivec3 corner_offset(int corner) { return {corner & 1, corner >> 1 & 1, corner >> 2}; }

class TetrahedronMesher {
public:
    TetrahedronMesher(float level, double spacing) : level_(level), spacing_(spacing) {}

    void add_cell(ivec3 cell, const std::array<float, 8>& values) {
        // Each tetrahedron's corners are ordered so that its volume is positive.
        static constexpr std::array<std::array<int, 4>, 6> kTetrahedra = {
            {{0, 1, 3, 7}, {0, 3, 2, 7}, {0, 2, 6, 7}, {0, 6, 4, 7}, {0, 4, 5, 7}, {0, 5, 1, 7}}};
        cell_ = cell;
        values_ = values;
        for (const auto& corners : kTetrahedra) add_tetrahedron(corners);
    }

    IndexedMesh take() { return std::move(surface_); }

private:
    void add_tetrahedron(std::array<int, 4> corners) {
        int inside = 0;
        bool mirrored = false;
        for (int i = 0; i < 4; ++i) {
            if (values_[corners[i]] < level_) continue;
            mirrored = mirrored != (i != inside);
            std::swap(corners[i], corners[inside++]);
        }
        const auto add_triangle = [&](uint32_t p, uint32_t q, uint32_t r) {
            surface_.indices.insert(surface_.indices.end(), {p, mirrored ? r : q, mirrored ? q : r});
        };
        const auto [a, b, c, d] = corners;
        if (inside == 1) {
            const std::array at = {vertex(a, b), vertex(a, c), vertex(a, d)};
            add_triangle(at[0], at[1], at[2]);
        } else if (inside == 2) {
            const std::array at = {vertex(a, c), vertex(a, d), vertex(b, d), vertex(b, c)};
            add_triangle(at[0], at[1], at[2]);
            add_triangle(at[0], at[2], at[3]);
        } else if (inside == 3) {
            const std::array at = {vertex(a, d), vertex(b, d), vertex(c, d)};
            add_triangle(at[0], at[1], at[2]);
        }
    }

    uint32_t vertex(int a, int b) {
        if (a > b) std::swap(a, b);
        const ivec3 from = cell_ + corner_offset(a);
        const auto [entry, is_new] = vertices_.try_emplace(ivec4(from, a ^ b), uint32_t(surface_.positions.size()));
        if (is_new) {
            // The vertex is kept off the nodes, where the vertices of several edges would coincide.
            const double t = clamp((level_ - values_[a]) / (values_[b] - values_[a]), 0.005f, 0.995f);
            surface_.positions.push_back((dvec3(from) + t * dvec3(corner_offset(a ^ b))) * spacing_);
        }
        return entry->second;
    }

    struct EdgeHash {
        size_t operator()(const ivec4& edge) const {
            return ((size_t(edge.x) * 1000003 + size_t(edge.y)) * 1000003 + size_t(edge.z)) * 8 + size_t(edge.w);
        }
    };

    float level_;
    double spacing_;
    ivec3 cell_{0};
    std::array<float, 8> values_{};
    std::unordered_map<ivec4, uint32_t, EdgeHash> vertices_;
    IndexedMesh surface_;
};

} // namespace

void SparseField::set(ivec3 node, float value) {
    for (int corner = 0; corner < 8; ++corner) {
        const ivec3 key = ((node - 1) >> 3) + corner_offset(corner);
        if (all(lessThanEqual(key, node >> 3))) brick_at(key)[index_in_brick(node - key * kSide)] = value;
    }
}

IndexedMesh SparseField::iso_surface(float level, double spacing) const {
    TetrahedronMesher mesher(level, spacing);
    for (const auto& [key, brick] : bricks_) {
        for (int i = 0; i < kSide * kSide * kSide; ++i) {
            const ivec3 cell(i % kSide, i / kSide % kSide, i / (kSide * kSide));
            std::array<float, 8> values{};
            for (int corner = 0; corner < 8; ++corner) {
                values[corner] = brick[index_in_brick(cell + corner_offset(corner))];
            }
            const auto [lowest, highest] = std::ranges::minmax(values);
            if (lowest < level && highest >= level) mesher.add_cell(load3(key.data()) * kSide + cell, values);
        }
    }
    return mesher.take();
}

} // namespace ooze
