#include "goo/coarse_density_grid.h"

#include <algorithm>

#include "goo/cpu/block_table.h"

namespace ooze {
namespace {

constexpr float kSurfaceFill = 0.5f;

std::array<int, 3> sort_key(ivec3 block) { return {block.z, block.y, block.x}; }
std::array<int, 3> sort_key_of_block(const CoarseDensityBlock& block) { return sort_key(block.key); }

/// Unpacks one node's fill, which is stored in four bits.
float fill_in(const CoarseDensityBlock& block, int node) {
    return float(block.fills[node >> 3] >> 4 * (node & 7) & 15) / 15;
}

} // namespace

CoarseDensityGrid::CoarseDensityGrid(std::span<const Particle> particles, double cell_size) : cell_size_(cell_size) {
    // Scatter each particle's mass into its bin's tile of 8^3 nodes, sum the tiles into blocks, and quantize.
    cpu::BlockTable bins, blocks;
    Vector<std::array<float, 512>> tiles;
    for (const Particle& particle : particles) {
        const int bin = bins.find_or_add(particle.bin);
        tiles.resize(bins.size());
        const ivec3 base = clamp(ivec3(particle.position - 0.5f), 0, 5);
        const mat3 weights = stencil_weights(particle.position - vec3(base));
        for (int i = 0; i < 27; ++i) {
            const ivec3 step = step_of_link(i) + 1, node = base + step;
            tiles[bin][corner_of(node) * kBlockNodes + index_in_block(node)] +=
                weights[step.x].x * weights[step.y].y * weights[step.z].z;
        }
    }
    Vector<std::array<float, kBlockNodes>> masses;
    for (int i = 0; i < 8 * bins.size(); ++i) {
        const int block = blocks.find_or_add(bins.keys[i / 8] + ivec4(tile_corner(i % 8), 0));
        masses.resize(blocks.size());
        for (int node = 0; node < kBlockNodes; ++node) masses[block][node] += tiles[i / 8][i % 8 * kBlockNodes + node];
    }
    for (int block = 0; block < blocks.size(); ++block) {
        CoarseDensityBlock coarse_block = {blocks.keys[block], {}};
        for (int node = 0; node < kBlockNodes; ++node)
            coarse_block.fills[node >> 3] |= quantized_fill(masses[block][node] / kParticlesPerCell, node);
        add(coarse_block);
    }
}

void CoarseDensityGrid::add(const CoarseDensityBlock& block) {
    if (std::ranges::any_of(block.fills, std::identity())) blocks_.emplace_back(block).key.w = 0;
}

void CoarseDensityGrid::sort() const {
    if (std::exchange(is_sorted_, true)) return;
    std::ranges::sort(blocks_, {}, sort_key_of_block);
    cells_ = {};
    for (const CoarseDensityBlock& block : blocks_)
        cells_.include({first_cell(block.key) - 1, first_cell(block.key) + 4});
}

const CoarseDensityBlock* CoarseDensityGrid::find(ivec3 block) const {
    const auto found = std::ranges::lower_bound(blocks_, sort_key(block), {}, sort_key_of_block);
    return found != blocks_.end() && ivec3(found->key) == block ? &*found : nullptr;
}

float CoarseDensityGrid::fill_of(ivec3 node) const {
    const CoarseDensityBlock* block = find(node >> 2);
    return block != nullptr ? fill_in(*block, index_in_block(node)) : 0;
}

float CoarseDensityGrid::fill_at(dvec3 point) const {
    sort();
    const dvec3 position = point / cell_size_, first = floor(position);
    if (!Box<double>{cells_.low, cells_.high}.overlaps({position, position})) return 0;
    float fill = 0;
    for (int corner = 0; corner < 8; ++corner) {
        const vec3 along = 1.0 - abs(position - first - dvec3(tile_corner(corner)));
        fill += along.x * along.y * along.z * fill_of(ivec3(first) + tile_corner(corner));
    }
    return fill;
}

vec3 CoarseDensityGrid::gradient_at(dvec3 point) const {
    vec3 gradient;
    for (int axis = 0; axis < 3; ++axis) {
        const dvec3 step = glm::dmat3(cell_size_)[axis];
        gradient[axis] = (fill_at(point + step) - fill_at(point - step)) / 2;
    }
    return gradient;
}

const Vector<vec3>& CoarseDensityGrid::surface_points() const {
    sort();
    if (!surface_points_.empty()) return surface_points_;
    for (const CoarseDensityBlock& block : blocks_) {
        for (int side = 0; side < 6; ++side) {
            const ivec3 step = ivec3(mat3(side < 3 ? 1 : -1)[side % 3]);
            const CoarseDensityBlock* neighbor = find(ivec3(block.key) + step);
            for (int index = 0; index < kBlockNodes; ++index) {
                const float fill = fill_in(block, index);
                if (fill < kSurfaceFill) continue;
                const ivec3 node = node_in_block(index), next = node + step;
                const CoarseDensityBlock* next_block = (next >> 2) == ivec3(0) ? &block : neighbor;
                const float next_fill = next_block != nullptr ? fill_in(*next_block, index_in_block(next)) : 0;
                if (next_fill >= kSurfaceFill) continue;
                surface_points_.push_back(vec3(first_cell(block.key) - cells_.low + node) +
                                          vec3(step) * ((fill - kSurfaceFill) / (fill - next_fill)));
            }
        }
    }
    return surface_points_;
}

std::optional<CoarseDensityGrid::Place> CoarseDensityGrid::cast(dvec3 origin, dvec3 direction, double reach) const {
    sort();
    if (blocks_.empty() || fill_at(origin) >= kSurfaceFill) return {};
    const auto [enters, leaves] =
        Box<double>{dvec3(cells_.low) * cell_size_, dvec3(cells_.high) * cell_size_}.cut(origin, direction, reach);
    const auto is_inside = [&](double distance) { return fill_at(origin + direction * distance) >= kSurfaceFill; };
    // March in steps of half a cell, and bisect the first step that ends inside.
    for (double outside = enters; outside < leaves;) {
        double inside = min(outside + 0.5 * cell_size_, leaves);
        if (!is_inside(inside)) {
            outside = max(inside, std::nextafter(outside, leaves));
            continue;
        }
        for (int halvings = 0; halvings < 8; ++halvings) {
            const double middle = (outside + inside) / 2;
            (is_inside(middle) ? inside : outside) = middle;
        }
        const dvec3 point = origin + direction * inside;
        return Place{point, normalize_or(-gradient_at(point), -direction), inside};
    }
    return {};
}

std::optional<CoarseDensityGrid::Place> CoarseDensityGrid::nearest(dvec3 point) const {
    if (surface_points().empty()) return {};
    const dvec3 position = point / cell_size_ - dvec3(cells_.low);
    const dvec3 cut = to_world(std::ranges::min(
        surface_points_, {}, [&](vec3 each) { return dot(dvec3(each) - position, dvec3(each) - position); }));
    const dvec3 normal = normalize_or(-gradient_at(cut), {0, 1, 0});
    // The surface points lie a cell apart, so each stands for a small disc of the surface.
    const dvec3 nearest = cut + dvec3(limit_length(project_on_plane(point - cut, normal), 0.7f * float(cell_size_)));
    return Place{nearest, normal, distance(point, nearest) * (fill_at(point) >= kSurfaceFill ? -1 : 1)};
}

std::optional<CoarseDensityGrid::Place> CoarseDensityGrid::meet(const CoarseDensityGrid& other) const {
    constexpr float kTouching = 0.1f; // the product of two fills, which is a quarter where two surfaces meet
    if (other.cell_size_ < cell_size_) {
        const std::optional<Place> met = other.meet(*this);
        return met ? std::optional(Place{met->point, -met->normal, 0}) : std::nullopt;
    }
    sort();
    other.sort();
    // Average the nodes of the finer grid at which both bodies have some fill.
    const double scale = cell_size_ / other.cell_size_;
    dvec3 sum(0);
    int count = 0;
    for (const CoarseDensityBlock& block : blocks_) {
        const dvec3 first = first_cell(block.key);
        if (!Box<double>{other.cells_.low, other.cells_.high}.overlaps({first * scale, (first + 3.0) * scale}))
            continue;
        for (int node = 0; node < kBlockNodes; ++node) {
            const float fill = fill_in(block, node);
            const dvec3 position = first + dvec3(node_in_block(node));
            if (fill > kTouching && fill < 0.9f && fill * other.fill_of(round(position * scale)) >= kTouching) {
                sum += position;
                ++count;
            }
        }
    }
    if (count == 0) return {};
    const dvec3 point = sum * (cell_size_ / count);
    return Place{point, normalize_or(gradient_at(point) - other.gradient_at(point), {0, 1, 0}), 0};
}

} // namespace ooze
