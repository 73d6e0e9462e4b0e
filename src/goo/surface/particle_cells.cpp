#include "goo/surface/particle_cells.h"

namespace ooze {
namespace {

/// Adds to three nodes by node_weights() of transfer.glsl, which are linear in the position along the axis.
template <class T>
void spread(T sum, T moment, T* nodes, ptrdiff_t stride) {
    nodes[0] += sum - moment;
    nodes[stride] += sum;
    nodes[2 * stride] += moment;
}

} // namespace

void ParticleCells::assign(std::span<const Particle> particles, bool has_dyes) {
    particles_ = particles;
    tiles_.clear();
    if (particles.empty()) return;
    // Keys near zero are the quickest to find.
    constexpr size_t kSamples = 16;
    dvec3 sum(0);
    for (size_t i = 0; i < kSamples; ++i) sum += dvec3(particles[i * particles.size() / kSamples].bin);
    origin_ = 4 * ivec3(round(sum / double(kSamples))) + 3;
    for (int index = 0; const Particle& particle : particles) {
        constexpr int kBias = 64; // cells, which make truncation round down
        const vec3 biased = particle.position + (kBias + 0.5f);
        const ivec3 whole = biased, shifted = first_cell(particle.bin) + whole + (1 - kBias - origin_);
        const vec3 t = biased - vec3(whole);
        Cell& cell = tiles_.find_or_add(shifted >> 2)[index_in_block(shifted)];
        const vec4 moments = vec4(1, t.y, 1, t.y) * vec4(1, 1, t.z, t.z);
        const vec3 velocity = cell.velocity + velocity_of(particle);
        const vec4 sums = cell.moments + moments, x_sums = cell.x_moments + moments * t.x;
        cell.moments = sums;
        cell.x_moments = x_sums;
        cell.velocity = velocity;
        cell.witness = index++;
        if (has_dyes) cell.dye += vec4(unpack_dye(particle.dye), 0);
    }
}

void ParticleCells::find_fill(int tile, TileFill& fill) const {
    constexpr int kLayer = kTileNodes * kTileNodes;
    fill.fill(0);
    for (int z = 0; z < 4; ++z) {
        std::array<vec2, kLayer> layer{};
        for (int y = 0; y < 4; ++y) {
            std::array<vec4, kTileNodes> row{};
            for (int x = 0; x < 4; ++x) {
                const Cell& cell = tiles_[tile][index_in_block({x, y, z})];
                spread(cell.moments, cell.x_moments, &row[x], 1);
            }
            for (int x = 0; x < kTileNodes; ++x)
                spread(vec2(row[x].x, row[x].z), vec2(row[x].y, row[x].w), &layer[y * kTileNodes + x], kTileNodes);
        }
        constexpr float kWeight = 1 / (8 * kParticlesPerCell);
        for (int i = 0; i < kLayer; ++i)
            spread(layer[i].x * kWeight, layer[i].y * kWeight, &fill[z * kLayer + i], kLayer);
    }
}

const ParticleCells::Cell* ParticleCells::cell_of(ivec3 node) const {
    const auto* tile = tiles_.find((node + 1) >> 2);
    return tile != nullptr ? &(*tile)[index_in_block(node + 1)] : nullptr;
}

std::optional<vec3> ParticleCells::witness_of(ivec3 node) const {
    static constexpr std::array kNearestFirst = {13, 4,  10, 12, 14, 16, 22, 1, 3, 5,  7,  9,  11, 15,
                                                 17, 19, 21, 23, 25, 0,  2,  6, 8, 18, 20, 24, 26};
    for (const int link : kNearestFirst) {
        const Cell* cell = cell_of(node + step_of_link(link));
        if (cell != nullptr && cell->count() > 0) return point_of(particles_[cell->witness]);
    }
    return {};
}

ParticleCells::Mean ParticleCells::mean_near(vec3 point) const {
    const ivec3 first = floor_to_int(point);
    const vec3 fraction = point - vec3(first);
    Mean sum;
    float count = 0;
    const auto add = [&](const Cell& cell, float weight) {
        sum.velocity += cell.velocity * weight;
        sum.dye += vec3(cell.dye) * weight;
        count += cell.count() * weight;
    };
    // Two corners share a tile unless they differ along an axis on which the cell straddles two tiles.
    const ivec3 low = first + 1, straddles = equal(low & 3, ivec3(3));
    const int straddled = straddles.x + 2 * straddles.y + 4 * straddles.z;
    std::array<const Tile*, 8> tiles{};
    FOR_UNROLLED (corner, 8) {
        const ivec3 step = tile_corner(corner);
        const Tile* tile = tiles[corner] =
            (corner & straddled) == corner ? tiles_.find((low >> 2) + step) : tiles[corner & straddled];
        const vec3 weights = mix(1.0f - fraction, fraction, vec3(step));
        if (tile != nullptr) add((*tile)[index_in_block(low + step)], weights.x * weights.y * weights.z);
    }
    for (int side = 4; side <= 6 && count <= 0; side += 2) {
        for (int i = 0; i < side * side * side; ++i) {
            if (const Cell* cell = cell_of(first + 1 - side / 2 + node_in_cube(i, side))) add(*cell, 1);
        }
    }
    if (count <= 0) return {};
    return {sum.velocity / count, sum.dye / count};
}

} // namespace ooze
