#include "soft/primitives.h"

#include <array>
#include <map>

namespace ooze::soft {
namespace {

struct Sketch {
    std::vector<vec3> positions, normals;
    std::vector<uint32_t> indices;

    int add_to(Models& models) const {
        return models.add({.mesh = {&positions[0].x, indices.data(), positions.size(), indices.size() / 3},
                           .normals = &normals[0].x});
    }
};

void add_side(vec3 size, ivec3 cuts, int axis, int sign, Sketch& box) {
    const int u = (axis + (sign > 0 ? 1 : 2)) % 3, v = 3 - axis - u;
    const auto first = uint32_t(box.positions.size()), row = uint32_t(cuts[u] + 1);
    for (int j = 0; j <= cuts[v]; ++j) {
        for (int i = 0; i <= cuts[u]; ++i) {
            ivec3 node(0);
            node[axis] = sign > 0 ? cuts[axis] : 0, node[u] = i, node[v] = j;
            box.positions.push_back((vec3(node) / vec3(cuts) - 0.5f) * size);
            box.normals.emplace_back(0)[axis] = float(sign);
            if (i == cuts[u] || j == cuts[v]) continue;
            // Diagonals alternate, so that it leans no way under a load.
            const uint32_t at = first + j * row + i, turn = (node.x + node.y + node.z) % 2;
            const std::array corners = {at, at + 1, at + row + 1, at + row};
            for (const uint32_t k : {0, 1, 2, 0, 2, 3}) box.indices.push_back(corners[(k + turn) % 4]);
        }
    }
}

std::vector<mat3> icosahedron() {
    std::vector<vec3> corners;
    for (int i = 0; i < 12; ++i) {
        vec3& corner = corners.emplace_back(0);
        corner[i / 4] = i % 2 == 0 ? 1 : -1;
        corner[(i / 4 + 1) % 3] = std::numbers::phi_v<float> * (i % 4 < 2 ? 1.0f : -1.0f);
    }
    std::vector<mat3> faces;
    for (int i = 0; i < 12 * 12 * 12; ++i) {
        const int a = i / 144, b = i / 12 % 12, c = i % 12;
        const mat3 face(corners[a], corners[b], corners[c]);
        const float perimeter = distance(face[0], face[1]) + distance(face[1], face[2]) + distance(face[2], face[0]);
        if (a < b && a < c && abs(perimeter - 6) < 0.01f && determinant(face) > 0.1f) faces.push_back(face);
    }
    return faces;
}

} // namespace

int add_box(vec3 size, int divisions, Models& models) {
    const ivec3 cuts = max(round(size * (float(divisions) / max_of(size))), 1.0f);
    Sketch box;
    for (int side = 0; side < 6; ++side) add_side(size, cuts, side / 2, side % 2 == 0 ? 1 : -1, box);
    return box.add_to(models);
}

int add_ball(int divisions, Models& models) {
    Sketch ball;
    std::map<std::array<int, 3>, uint32_t> known;
    for (const mat3& face : icosahedron()) {
        const auto add_corner = [&](int i, int j) {
            const dvec3 place = normalize(glm::dmat3(face) * dvec3(divisions - i - j, i, j));
            const ivec3 key = round(place * 1e5);
            const auto [entry, is_new] = known.try_emplace({key.x, key.y, key.z}, uint32_t(ball.positions.size()));
            if (is_new) ball.positions.emplace_back(place);
            ball.indices.push_back(entry->second);
        };
        for (int j = 0; j < divisions; ++j) {
            for (int i = 0; i + j < divisions; ++i) {
                add_corner(i, j), add_corner(i + 1, j), add_corner(i, j + 1);
                if (i + j + 1 < divisions) add_corner(i + 1, j), add_corner(i + 1, j + 1), add_corner(i, j + 1);
            }
        }
    }
    ball.normals = ball.positions;
    return ball.add_to(models);
}

} // namespace ooze::soft
