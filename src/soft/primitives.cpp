#include "soft/primitives.h"

#include <array>

namespace ooze::soft {
namespace {

struct PrimitiveMesh {
    Vector<vec3> positions, normals;
    Vector<uint32_t> indices;

    int add_to(Models& models) const {
        return models.add({.mesh = {&positions[0].x, indices.data(), positions.size(), indices.size() / 3},
                           .normals = &normals[0].x});
    }
};

/// Where a box is cut along each axis.
using Cuts = std::array<Vector<float>, 3>;

void add_side(const Cuts& cuts, vec3 core, int axis, int sign, PrimitiveMesh& box) {
    const int u = (axis + (sign > 0 ? 1 : 2)) % 3, v = 3 - axis - u;
    const auto first = uint32_t(box.positions.size()), row = uint32_t(cuts[u].size());
    for (uint32_t j = 0; j < cuts[v].size(); ++j) {
        for (uint32_t i = 0; i < row; ++i) {
            glm::uvec3 node(0);
            node[axis] = sign > 0 ? uint32_t(cuts[axis].size()) - 1 : 0;
            node[u] = i;
            node[v] = j;
            const vec3 flat(cuts[0][node.x], cuts[1][node.y], cuts[2][node.z]), within = clamp(flat, -core, core);
            vec3 normal(0);
            normal[axis] = float(sign);
            normal = normalize_or(flat - within, normal);
            box.positions.push_back(within + normal * abs(flat[axis] - within[axis]));
            box.normals.push_back(normal);
            if (i + 1 == row || j + 1 == cuts[v].size()) continue;
            // Diagonals alternate, so that the box does not lean under a load.
            const uint32_t at = first + j * row + i, parity = (node.x + node.y + node.z) % 2;
            const std::array corners = {at, at + 1, at + row + 1, at + row};
            for (const uint32_t k : {0, 1, 2, 0, 2, 3}) box.indices.push_back(corners[(k + parity) % 4]);
        }
    }
}

Vector<mat3> icosahedron() {
    Vector<vec3> corners;
    for (int i = 0; i < 12; ++i) {
        vec3& corner = corners.emplace_back(0);
        corner[i / 4] = i % 2 == 0 ? 1 : -1;
        corner[(i / 4 + 1) % 3] = std::numbers::phi_v<float> * (i % 4 < 2 ? 1.0f : -1.0f);
    }
    Vector<mat3> faces;
    for (int i = 0; i < 12 * 12 * 12; ++i) {
        const int a = i / 144, b = i / 12 % 12, c = i % 12;
        const mat3 face(corners[a], corners[b], corners[c]);
        const float perimeter = distance(face[0], face[1]) + distance(face[1], face[2]) + distance(face[2], face[0]);
        if (a < b && a < c && abs(perimeter - 6) < 0.01f && determinant(face) > 0.1f) faces.push_back(face);
    }
    return faces;
}

} // namespace

int add_box(vec3 size, int divisions, float rounding, Models& models) {
    const float radius = rounding * -max_of(-size);
    const vec3 core = size / 2.0f - radius;
    Cuts cuts;
    for (int axis = 0; axis < 3; ++axis) {
        const int count = max(int(round(size[axis] * float(divisions) / max_of(size))), 1);
        for (int i = 0; i <= count; ++i) cuts[axis].push_back(core[axis] * (2 * float(i) / float(count) - 1));
        for (int i = 1; radius > 0 && i <= 3; ++i) {
            const float beyond = core[axis] + radius * std::tan(float(kPi) * float(i) / 12);
            cuts[axis].insert(cuts[axis].begin(), -beyond);
            cuts[axis].push_back(beyond);
        }
    }
    PrimitiveMesh box;
    for (int side = 0; side < 6; ++side) add_side(cuts, core, side / 2, side % 2 == 0 ? 1 : -1, box);
    return box.add_to(models);
}

int add_ball(int divisions, Models& models) {
    PrimitiveMesh ball;
    OrderedMap<std::array<int, 3>, uint32_t> known;
    for (const mat3& face : icosahedron()) {
        const auto add_corner = [&](int i, int j) {
            const dvec3 position = normalize(glm::dmat3(face) * dvec3(divisions - i - j, i, j));
            const ivec3 key = round(position * 1e5);
            const auto [entry, is_new] = known.try_emplace({key.x, key.y, key.z}, uint32_t(ball.positions.size()));
            if (is_new) ball.positions.emplace_back(position);
            ball.indices.push_back(entry->second);
        };
        for (int j = 0; j < divisions; ++j) {
            for (int i = 0; i + j < divisions; ++i) {
                add_corner(i, j);
                add_corner(i + 1, j);
                add_corner(i, j + 1);
                if (i + j + 1 < divisions) {
                    add_corner(i + 1, j);
                    add_corner(i + 1, j + 1);
                    add_corner(i, j + 1);
                }
            }
        }
    }
    ball.normals = ball.positions;
    return ball.add_to(models);
}

} // namespace ooze::soft
