#include "goo/coarse_density_grid.h"

#include <algorithm>

#include "goo/particle_density.h"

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
    for (const CoarseDensityBlock& block : ParticleDensity(particles).quantized()) add(block);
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
    const dvec3 position = (point - origin_) / cell_size_, first = floor(position);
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

// A particle stands for half a cell along each axis, so the points are the fullest of a lattice that fine.
Vector<dvec3> CoarseDensityGrid::fullest_points(size_t max_count) const {
    sort();
    Vector<std::pair<float, vec3>> sites;
    for (const CoarseDensityBlock& block : blocks_) {
        std::array<float, kBinNodes> fills{};
        std::array<const CoarseDensityBlock*, kNeighbours> around{};
        for (int link = 0; link < kNeighbours; ++link) around[link] = find(ivec3(block.key) + step_of_link(link));
        for (int i = 0; i < kBinNodes; ++i) {
            const ivec3 node = ivec3(i % 6, i / 6 % 6, i / 36) - 1;
            if (const CoarseDensityBlock* near = around[link_to(node >> 2)])
                fills[i] = fill_in(*near, index_in_block(node));
        }
        for (int index = 0; index < kBlockNodes; ++index) {
            const ivec3 node = node_in_block(index);
            const float* fill = &fills[43 + node.x + 6 * node.y + 36 * node.z];
            for (int corner = 0; corner < 8 && *fill > 0; ++corner) {
                const ivec3 side = 2 * tile_corner(corner) - 1, step = side * ivec3(1, 6, 36);
                sites.emplace_back(0.25f * (*fill + fill[step.x] + fill[step.y] + fill[step.z]),
                                   vec3(first_cell(block.key) - cells_.low + node) + 0.25f * vec3(side));
            }
        }
    }
    Vector<dvec3> points(min(max_count, sites.size()));
    std::ranges::nth_element(sites, sites.begin() + std::ssize(points), std::greater(), &std::pair<float, vec3>::first);
    for (size_t i = 0; i < points.size(); ++i) points[i] = to_world(sites[i].second);
    return points;
}

std::array<float, 512> CoarseDensityGrid::fills_from(ivec3 first_block) const {
    sort();
    std::array<float, 512> fills{};
    for (int corner = 0; corner < 8; ++corner) {
        const CoarseDensityBlock* block = find(first_block + tile_corner(corner));
        for (int i = 0; i < kBlockNodes && block != nullptr; ++i) {
            const ivec3 node = 4 * tile_corner(corner) + node_in_block(i);
            fills[node.x + 8 * node.y + 64 * node.z] = fill_in(*block, i);
        }
    }
    return fills;
}

Vector<dvec3> CoarseDensityGrid::faint_nodes_near(dvec3 point, double reach) const {
    constexpr float kFaintest = 0.1f;
    constexpr size_t kMost = 256;
    Vector<dvec3> nodes;
    for (const CoarseDensityBlock& block : blocks_) {
        const dvec3 first = origin_ + dvec3(first_cell(block.key)) * cell_size_;
        if (distance(point, clamp(point, first, first + 3 * cell_size_)) >= reach) continue;
        for (int i = 0; i < kBlockNodes; ++i) {
            const dvec3 node = first + dvec3(node_in_block(i)) * cell_size_;
            if (fill_in(block, i) > kFaintest && distance(node, point) < reach) nodes.push_back(node);
        }
    }
    const auto end = nodes.begin() + ptrdiff_t(min(nodes.size(), kMost));
    std::ranges::partial_sort(nodes, end, {}, [&](const dvec3& node) { return dot(node - point, node - point); });
    nodes.erase(end, nodes.end());
    return nodes;
}

std::pair<double, double> CoarseDensityGrid::cut(dvec3 origin, dvec3 direction, double reach) const {
    sort();
    if (blocks_.empty()) return {};
    const auto [enters, leaves] = Box<double>{to_world(vec3(0)), to_world(cells_.size())}.cut(origin, direction, reach);
    return {enters, leaves};
}

std::optional<CoarseDensityGrid::Place> CoarseDensityGrid::cast(dvec3 origin, dvec3 direction, double reach) const {
    const auto distance = march(origin, direction, reach, [&](dvec3 point) { return fill_at(point) >= kSurfaceFill; });
    if (!distance) return {};
    const dvec3 point = origin + direction * *distance;
    return Place{point, normalize_or(-gradient_at(point), -direction), *distance};
}

std::optional<CoarseDensityGrid::Place> CoarseDensityGrid::nearest(dvec3 point) const {
    if (surface_points().empty()) return {};
    const dvec3 position = (point - origin_) / cell_size_ - dvec3(cells_.low);
    const dvec3 cut = to_world(std::ranges::min(
        surface_points_, {}, [&](vec3 each) { return dot(dvec3(each) - position, dvec3(each) - position); }));
    const dvec3 normal = normalize_or(-gradient_at(cut), {0, 1, 0});
    // The surface points lie a cell apart, so each stands for a small disc of the surface.
    const dvec3 nearest = cut + dvec3(limit_length(project_on_plane(point - cut, normal), 0.7f * float(cell_size_)));
    return Place{nearest, normal, distance(point, nearest) * (fill_at(point) >= kSurfaceFill ? -1 : 1)};
}

std::optional<CoarseDensityGrid::Place> CoarseDensityGrid::project(dvec3 point) const {
    constexpr float kLeastSlope = 0.06f, kSteepest = 0.6f; // per cell
    const vec3 slope = gradient_at(point);
    if (length(slope) < kLeastSlope) return {};
    const dvec3 normal = -normalize(slope);
    double moved = 0;
    for (int i = 0; i < 4; ++i) moved += (fill_at(point + normal * moved) - kSurfaceFill) / kSteepest * cell_size_;
    if (abs(fill_at(point + normal * moved) - kSurfaceFill) > 0.1f) return {};
    return Place{point + normal * moved, normal, -moved};
}

Vector<std::array<dvec3, 2>> CoarseDensityGrid::necks() const {
    constexpr float kPartFill = 0.32f; // below the surface's, so that parts are a cell or more apart
    constexpr int kMinNodes = 8, kLongestHalfNeck = 4;
    sort();
    Vector<std::array<int, 6>> links(blocks_.size());
    const auto step_of = [](int side) { return ivec3(mat3(side < 3 ? 1 : -1)[side % 3]); };
    for (size_t block = 0; block < blocks_.size(); ++block) {
        for (int side = 0; side < 6; ++side) {
            const CoarseDensityBlock* near = find(ivec3(blocks_[block].key) + step_of(side));
            links[block][side] = near != nullptr ? int(near - blocks_.data()) : -1;
        }
    }
    const auto beside = [&](int node, int side) {
        const int shift = 2 * (side % 3), at = (node >> shift & 3) + (side < 3 ? 1 : -1);
        const int block = at >> 2 == 0 ? node / kBlockNodes : links[node / kBlockNodes][side];
        return block < 0 ? -1 : block * kBlockNodes + ((node % kBlockNodes & ~(3 << shift)) | (at & 3) << shift);
    };
    const auto fill = [&](int node) { return node < 0 ? 0 : fill_in(blocks_[node / kBlockNodes], node % kBlockNodes); };

    Vector<std::array<dvec3, 2>> found;
    int parts = 0;
    Vector<int> part_of(blocks_.size() * kBlockNodes, -1), queue;
    for (int seed = 0; seed < int(part_of.size()); ++seed) {
        if (part_of[seed] >= 0 || fill(seed) < kPartFill) continue;
        const size_t first = queue.size();
        part_of[queue.emplace_back(seed)] = seed;
        for (size_t i = first; i < queue.size(); ++i) {
            for (int side = 0; side < 6; ++side) {
                const int next = beside(queue[i], side);
                if (fill(next) >= kPartFill && part_of[next] < 0) part_of[queue.emplace_back(next)] = seed;
            }
        }
        if (queue.size() - first >= kMinNodes)
            ++parts;
        else
            queue.resize(first);
    }
    if (parts < 2) return found;

    // Every part grows through the thin goo, and a neck is where two meet.
    Vector<int> root_of(part_of.size(), -1);
    for (const int node : queue) root_of[node] = node;
    const auto position = [&](int node) {
        return to_world(first_cell(blocks_[node / kBlockNodes].key) - cells_.low + node_in_block(node % kBlockNodes));
    };
    OrderedSet<std::pair<int, int>> joined;
    for (size_t i = 0, depth = 0; depth <= kLongestHalfNeck; ++depth) {
        for (const size_t end = queue.size(); i < end; ++i) {
            for (int side = 0; side < 6; ++side) {
                const int next = beside(queue[i], side), root = root_of[queue[i]];
                if (next < 0 || (depth > 1 && fill(next) == 0)) continue;
                if (root_of[next] < 0) root_of[queue.emplace_back(next)] = root;
                const int own = part_of[root], other = part_of[root_of[next]];
                if (own != other && joined.emplace(min(own, other), max(own, other)).second)
                    found.push_back({position(root), position(root_of[next])});
            }
        }
    }
    return found;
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
    const auto in_other = [&, scale = cell_size_ / other.cell_size_,
                           offset = (origin_ - other.origin_) / other.cell_size_](dvec3 position) {
        return position * scale + offset;
    };
    dvec3 sum(0);
    int count = 0;
    for (const CoarseDensityBlock& block : blocks_) {
        const dvec3 first = first_cell(block.key);
        if (!Box<double>{other.cells_.low, other.cells_.high}.overlaps({in_other(first), in_other(first + 3.0)}))
            continue;
        for (int node = 0; node < kBlockNodes; ++node) {
            const float fill = fill_in(block, node);
            const dvec3 position = first + dvec3(node_in_block(node));
            if (fill > kTouching && fill < 0.9f && fill * other.fill_of(round(in_other(position))) >= kTouching) {
                sum += position;
                ++count;
            }
        }
    }
    if (count == 0) return {};
    const dvec3 point = origin_ + sum * (cell_size_ / count);
    return Place{point, normalize_or(gradient_at(point) - other.gradient_at(point), {0, 1, 0}), 0};
}

} // namespace ooze
