// Marching cubes (Lorensen and Cline 1987). On a face with two opposite corners inside, those corners are always
// joined. Neighbouring cells therefore agree, so the surface is closed, and a slanting film has no holes.
#include "geometry/iso_surface.h"

#include <bit>

namespace ooze {
namespace {

constexpr int kSide = SparseField::kSide;

/// An edge of a cell is its lower corner times 4, plus its axis. A corner has a bit for each axis.
struct CellTriangles {
    uint8_t count = 0; ///< of `edges`
    std::array<uint8_t, 15> edges{};
};

int edge_between(int corner, int other) { return 4 * (corner & other) + std::countr_zero(unsigned(corner ^ other)); }

bool share_a_face(int edge, int other) {
    const int free_axes = 1 << edge % 4 | 1 << other % 4;
    return (~(edge / 4 ^ other / 4) & ~free_axes & 7) != 0;
}

/// For each edge that the surface crosses, the next edge round its polygon; and -1 for the other edges.
std::array<int, 32> polygon_links(int inside) {
    std::array<int, 32> next{};
    next.fill(-1);
    for (int face = 0; face < 6; ++face) {
        const int axis = face / 2, base = face % 2 << axis;
        const int u = 1 << (axis + 1 + face % 2) % 3, v = 7 - (1 << axis) - u;
        const std::array corners = {base, base + u, base + u + v, base + v}; // clockwise from outside
        const auto is_inside = [&](int i) { return (inside >> corners[i % 4] & 1) != 0; };
        for (int from = 0; from < 4; ++from) {
            if (!is_inside(from) || is_inside(from + 1)) continue;
            int to = from + 1;
            while (!is_inside(to + 1)) ++to;
            next[edge_between(corners[from], corners[(from + 1) % 4])] =
                edge_between(corners[to % 4], corners[(to + 1) % 4]);
        }
    }
    return next;
}

CellTriangles triangles_of(int inside) {
    std::array<int, 32> next = polygon_links(inside);
    CellTriangles triangles;
    for (int start = 0; start < 32; ++start) {
        std::array<int, 12> polygon{};
        int count = 0;
        for (int edge = start; next[edge] >= 0; edge = std::exchange(next[edge], -1)) polygon[count++] = edge;
        // A diagonal in a face could be the next cell's too, so the fan starts where it has none.
        const auto has_diagonal_in_face = [&] {
            return std::any_of(polygon.begin() + 2, polygon.begin() + count - 1,
                               [&](int edge) { return share_a_face(polygon[0], edge); });
        };
        for (int turn = 0; turn < count && has_diagonal_in_face(); ++turn)
            std::rotate(polygon.begin(), polygon.begin() + 1, polygon.begin() + count);
        for (int i = 2; i < count; ++i) {
            for (const int corner : {0, i - 1, i}) triangles.edges.at(triangles.count++) = uint8_t(polygon[corner]);
        }
    }
    return triangles;
}

const std::array<CellTriangles, 256>& cell_table() {
    static const auto table = [] {
        std::array<CellTriangles, 256> cases;
        for (int inside = 0; inside < 256; ++inside) cases[inside] = triangles_of(inside);
        return cases;
    }();
    return table;
}

} // namespace

void SparseField::set(ivec3 node, float value) {
    for (int corner = 0; corner < 8; ++corner) {
        const ivec3 key = ((node - 1) >> 3) + node_in_cube(corner, 2);
        if (all(lessThanEqual(key, node >> 3))) brick_at(key)[index_in_cube(node - key * kSide, kSide + 1)] = value;
    }
}

void SparseField::add_vertices(int number, float level, Vector<vec3>& positions) {
    constexpr std::array kStrides = {1, kSide + 1, (kSide + 1) * (kSide + 1)};
    const Brick& values = bricks_[number];
    Crossings& crossings = crossings_[number];
    for (int row = 0; row < kStrides[2]; ++row) {
        unsigned bits = 0;
        for (int x = 0; x <= kSide; ++x) bits |= unsigned(values[row * kStrides[1] + x] >= level) << x;
        crossings.inside[row] = uint16_t(bits);
    }
    for (int line = 0; line < kSide * kSide; ++line) {
        const int y = line % kSide, z = line / kSide, row = z * kStrides[1] + y;
        const unsigned own = crossings.inside[row];
        const std::array<unsigned, 3> next = {own >> 1, crossings.inside[row + 1], crossings.inside[row + kStrides[1]]};
        for (int axis = 0; axis < 3; ++axis) {
            for (unsigned crossed = (own ^ next[axis]) & 0xff; crossed != 0; crossed &= crossed - 1) {
                const int x = std::countr_zero(crossed);
                const float from = values[row * kStrides[1] + x], to = values[row * kStrides[1] + x + kStrides[axis]];
                crossings.vertices[line * kSide + x][axis] = uint32_t(positions.size());
                // The vertex is kept off the nodes, where the vertices of several edges would coincide.
                positions.emplace_back(kSide * bricks_.key(number) + ivec3(x, y, z))[axis] +=
                    clamp((level - from) / (to - from), 0.005f, 0.995f);
            }
        }
    }
}

void SparseField::add_triangles(int number, Vector<uint32_t>& indices) const {
    const auto& table = cell_table();
    std::array<int, 8> owners{};
    for (int i = 0; i < 8; ++i) owners[i] = bricks_.number_of(bricks_.key(number) + node_in_cube(i, 2));
    for (int line = 0; line < kSide * kSide; ++line) {
        const int y = line % kSide, z = line / kSide;
        const uint16_t* row = &crossings_[number].inside[z * (kSide + 1) + y];
        const unsigned a = row[0], b = row[1], c = row[kSide + 1], d = row[kSide + 2];
        const unsigned any = a | b | c | d, every = a & b & c & d;
        for (unsigned cut = (any | any >> 1) & ~(every & every >> 1) & 0xff; cut != 0; cut &= cut - 1) {
            const int x = std::countr_zero(cut);
            const CellTriangles& cell = table[(a >> x & 3) | (b >> x & 3) << 2 | (c >> x & 3) << 4 | (d >> x & 3) << 6];
            for (const unsigned edge : std::span(cell.edges).first(cell.count)) {
                const ivec3 node(x + (edge >> 2 & 1), y + (edge >> 3 & 1), z + (edge >> 4));
                const Crossings& owner = crossings_[owners[index_in_cube(node >> 3, 2)]];
                indices.push_back(owner.vertices[index_in_cube(node & (kSide - 1), kSide)][edge & 3]);
            }
        }
    }
}

void SparseField::iso_surface(float level, Vector<vec3>& positions, Vector<uint32_t>& indices) {
    positions.clear();
    indices.clear();
    crossings_.resize(max<size_t>(crossings_.size(), bricks_.size()));
    for (int number = 0; number < bricks_.size(); ++number) add_vertices(number, level, positions);
    for (int number = 0; number < bricks_.size(); ++number) add_triangles(number, indices);
}

} // namespace ooze
