#include "goo/surface/query_surface.h"

#include <algorithm>

#include "goo/surface/filters.h"

namespace ooze {
namespace {

constexpr float kLeastFill = 0.02f; // no surface lies in less fill than this
// The host's fill does not know the colliders, so the field recedes from them. Goo is also wherever the fill exceeds
// this.
constexpr float kSolidFill = 0.62f;

} // namespace

// A block's nodes start at 4 times its key, less 2, so that its filters read eight of the grid's blocks.
const QuerySurface::Block& QuerySurface::block_at(ivec3 key) {
    if (const auto found = std::ranges::find(blocks_, key, &Block::key); found != blocks_.end()) return *found;
    using Row = FilteredNodes<4>;
    struct Layered {
        Row by_y;
        std::array<float, 4> x_slope;
    };
    const std::array<float, 512> window = grid_.fills_from(key - 1);
    std::array<Row, 64> by_x{};
    std::array<Layered, 32> layers{};
    for (size_t row = 0; row < by_x.size(); ++row) by_x[row] = filter_nodes<4>(&window[8 * row], 1);
    for (size_t row = 0; row < layers.size(); ++row) {
        constexpr ptrdiff_t kStride = sizeof(Row) / sizeof(float);
        const Row& first = by_x[row / 4 * 8 + row % 4];
        layers[row] = {filter_nodes<4>(first.blur.data(), kStride), filter_nodes<4>(first.slope.data(), kStride).blur};
        const Row x_bend = filter_nodes<4>(first.bend.data(), kStride);
        FOR_UNROLLED (x, 4) layers[row].by_y.bend[x] += x_bend.blur[x];
    }
    Block& block = blocks_.emplace_back(Block{key, {}});
    for (int row = 0; row < 16; ++row) {
        const auto along_z = [](const auto& nodes) {
            return filter_nodes<4>(nodes.data(), 4 * sizeof(Layered) / sizeof(float));
        };
        const Layered& first = layers[row];
        const Row by_z = along_z(first.by_y.blur), by_x_slope = along_z(first.x_slope),
                  by_y_slope = along_z(first.by_y.slope), by_bend = along_z(first.by_y.bend);
        for (int x = 0; x < 4; ++x) {
            block.values[4 * row + x] =
                surface_value({by_x_slope.blur[x], by_y_slope.blur[x], by_z.slope[x], by_z.blur[x]},
                              by_bend.blur[x] + by_z.bend[x], fill_scale_);
        }
    }
    return block;
}

vec4 QuerySurface::field_at(dvec3 point) {
    const dvec3 position = grid_.to_cells(point), cell = floor(position);
    const ivec3 first = ivec3(cell) + 1;
    std::array<float, 64> nodes{};
    const Block* block = nullptr;
    for (int i = 0; i < 64; ++i) {
        const ivec3 node = first + node_in_block(i);
        if (block == nullptr || block->key != node >> 2) block = &block_at(node >> 2);
        nodes[i] = block->values[index_in_block(node)];
    }
    return cubic_in_cube(nodes.data(), 4, position - cell);
}

bool QuerySurface::is_inside(dvec3 point) {
    const float fill = grid_.fill_at(point);
    return fill >= kSolidFill || (fill > kLeastFill && field_at(point).w >= kSurfaceLevel);
}

std::optional<SurfaceHit> QuerySurface::cast(dvec3 origin, dvec3 direction, double reach) {
    const std::optional<double> distance =
        grid_.march(origin, direction, reach, [&](dvec3 point) { return is_inside(point); });
    if (!distance) return {};
    const dvec3 point = origin + direction * *distance;
    return SurfaceHit{point, normalize_or(-vec3(field_at(point)), -direction), *distance};
}

// Newton's method. Beside a collider it would move the point far inward, and is then not used.
SurfaceHit QuerySurface::projected(SurfaceHit near) {
    constexpr float kLongestStep = 0.4f; // cells
    SurfaceHit moved = near;
    for (int i = 0; i < 3; ++i) {
        const vec4 field = field_at(moved.point);
        moved.normal = normalize_or(-vec3(field), moved.normal);
        const float cells = (field.w - kSurfaceLevel) / max(length(vec3(field)), 1e-3f);
        moved.point += dvec3(moved.normal) * (clamp(cells, -kLongestStep, kLongestStep) * grid_.cell_size());
    }
    return grid_.fill_at(moved.point) < kSolidFill ? moved : near;
}

std::optional<SurfaceHit> QuerySurface::nearest(dvec3 point) {
    constexpr double kSkirt = 1.2; // cells outside the bulk in which its fill fades
    const double cell = grid_.cell_size();
    std::optional<SurfaceHit> near = grid_.nearest(point);
    const double bulk = near ? near->distance - kSkirt * cell : std::numeric_limits<double>::infinity();
    for (const dvec3& node : grid_.faint_nodes_near(point, bulk)) {
        if (field_at(node).w < kSurfaceLevel) continue;
        const dvec3 toward = normalize_or(point - node, {0, 1, 0});
        near = projected({node + toward * (0.3 * cell), toward, 0});
        near->point += dvec3(limit_length(project_on_plane(point - near->point, near->normal), 0.7f * float(cell)));
        break;
    }
    if (!near) return {};
    near = projected(*near);
    near->distance = distance(point, near->point) * (is_inside(point) ? -1 : 1);
    return near;
}

} // namespace ooze
