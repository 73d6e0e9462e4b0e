#include "goo/surface/surface_field.h"

#include <cstring>
#include <numeric>

#include "goo/surface/filters.h"

namespace ooze {
namespace {

constexpr int kRow = SparseField::kSide, kWindow = kRow + 4, kPaddedRow = kRow + 3;
constexpr float kLeastLift = 0.03f;

using FilteredRow = FilteredNodes<kRow>;
SHARED FilteredRow filter_row(const float* in, ptrdiff_t stride) { return filter_nodes<kRow>(in, stride); }

SHARED vec4 cubic_sample(const float* padded, ivec3 cell, vec3 fraction) {
    return cubic_in_cube(padded + index_in_cube(cell & (kRow - 1), kPaddedRow), kPaddedRow, fraction);
}

} // namespace

void SurfaceField::update(const WettedFill& fill, float fill_scale, Threads& threads) {
    // A lone drop makes no surface, and the surface lies within two nodes of those that do.
    constexpr float kTrace = 0.02f;
    bricks_.clear();
    padded_lifts_.clear();
    for (int number = 0; number < fill.blocks().size(); ++number) {
        Box<int> nodes;
        for (int i = 0; i < kBlockNodes; ++i) {
            if (fill.blocks()[number].fill[i] >= kTrace) nodes.include(node_in_block(i));
        }
        if (nodes.is_empty()) continue;
        nodes = nodes.shifted(4 * fill.blocks().key(number) - 2);
        const ivec3 low = (nodes.low - 3) >> 3, high = (nodes.high + 2) >> 3;
        for (int link = 0; link < 27; ++link) {
            const ivec3 key = low + node_in_cube(link, 3);
            if (all(lessThanEqual(key, high))) bricks_.find_or_add(key);
        }
    }
    threads.for_each(bricks_.size(), [&](int number) { filter(fill, number, fill_scale); });
    int lifted = 0;
    for (int number = 0; number < bricks_.size(); ++number) {
        for (int link = 0; link < 27 && bricks_[number].has_lift; ++link) {
            const int other = bricks_.number_of(bricks_.key(number) + node_in_cube(link, 3) - 1);
            if (other >= 0 && bricks_[other].padded_lifts < 0) bricks_[other].padded_lifts = lifted++;
        }
    }
    padded_lifts_.resize(lifted);
    threads.for_each(bricks_.size(), [&](int number) { pad(number); });
}

void SurfaceField::filter(const WettedFill& fill, int number, float fill_scale) {
    static constexpr WettedFill::Block kNoBlock;
    Brick& brick = bricks_[number];
    // NOLINTBEGIN(cppcoreguidelines-pro-type-member-init)
    std::array<float, size_t(kWindow) * kWindow * kWindow> window;
    std::array<FilteredRow, size_t(kWindow) * kWindow> by_x;
    struct Layered {
        FilteredRow by_y;
        std::array<float, kRow> x_slope;
    };
    std::array<Layered, size_t(kWindow) * kRow> layers;
    // NOLINTEND(cppcoreguidelines-pro-type-member-init)
    for (int link = 0; link < 27; ++link) {
        const WettedFill::Block* found = fill.blocks().find(2 * bricks_.key(number) + node_in_cube(link, 3));
        const WettedFill::Block& block = found != nullptr ? *found : kNoBlock;
        brick.is_near_level = brick.is_near_level || block.is_near_level;
        float* first = &window[index_in_cube(4 * node_in_cube(link, 3), kWindow)];
        FOR_UNROLLED (row, 16)
            std::memcpy(first + index_in_cube({0, row & 3, row >> 2}, kWindow), &block.fill[4 * size_t(row)],
                        sizeof(vec4));
    }
    for (size_t row = 0; row < by_x.size(); ++row) by_x[row] = filter_row(&window[row * kWindow], 1);
    for (size_t row = 0; row < layers.size(); ++row) {
        constexpr ptrdiff_t kStride = sizeof(FilteredRow) / sizeof(float);
        const FilteredRow& first = by_x[row / kRow * kWindow + row % kRow];
        layers[row] = {filter_row(first.blur.data(), kStride), filter_row(first.slope.data(), kStride).blur};
        const FilteredRow x_bend = filter_row(first.bend.data(), kStride);
        FOR_UNROLLED (x, kRow) layers[row].by_y.bend[x] += x_bend.blur[x];
    }
    for (int row = 0; row < kRow * kRow; ++row) {
        constexpr ptrdiff_t kStride = kRow * sizeof(Layered) / sizeof(float);
        const Layered& first = layers[row];
        const FilteredRow by_z = filter_row(first.by_y.blur.data(), kStride);
        if (std::reduce(by_z.blur.begin(), by_z.blur.end()) < kFaintestFill) continue;
        const auto x_slope = filter_row(first.x_slope.data(), kStride).blur,
                   y_slope = filter_row(first.by_y.slope.data(), kStride).blur,
                   xy_bend = filter_row(first.by_y.bend.data(), kStride).blur;
        std::array<float, kRow> room; // NOLINT(cppcoreguidelines-pro-type-member-init)
        for (int x = 0, i = row * kRow; x < kRow; ++x, ++i) {
            const float blurred = by_z.blur[x] + 1e-9f, bend = xy_bend[x] + by_z.bend[x];
            const float sharp = deblurred(blurred, bend), bulk = bulk_fill(blurred, sharp, fill_scale);
            const float offset_squared = crest_offset_squared(
                blurred, x_slope[x] * x_slope[x] + y_slope[x] * y_slope[x] + by_z.slope[x] * by_z.slope[x]);
            room[x] = min(room_for_lift(bulk, offset_squared, thin_axes_of(blurred, bend, offset_squared)),
                          blurred - kFaintestFill);
            brick.values[i] = capped_bulk(bulk, blurred * fill_scale);
            brick.blurred[i] = blurred;
            brick.sharp[i] = sharp;
        }
        for (int x = 0, i = row * kRow; x < kRow; ++x, ++i) {
            if (room[x] <= 0) continue;
            const float value = surface_value({x_slope[x], y_slope[x], by_z.slope[x], by_z.blur[x]},
                                              xy_bend[x] + by_z.bend[x], fill_scale);
            brick.lifts[i] = value - std::exchange(brick.values[i], value);
            brick.has_lift = brick.has_lift || brick.lifts[i] > kLeastLift;
        }
    }
}

void SurfaceField::pad(int number) {
    std::array<const Brick*, 27> around{};
    for (int link = 0; link < 27; ++link) around[link] = bricks_.find(bricks_.key(number) + node_in_cube(link, 3) - 1);
    const auto gather = [&](Nodes Brick::*nodes, PaddedNodes& padded) {
        for (int z = 0; z < kPadded; ++z) {
            FOR_UNROLLED (y, kPadded) {
                const ivec3 node = ivec3(1, y, z) + (kSide - 1);
                const Brick* const* owners = &around[index_in_cube(node >> 3, 3)];
                const int first = index_in_cube(node & (kSide - 1), kSide);
                float* out = &padded[index_in_cube({0, y, z}, kPadded)];
                if (owners[-1] != nullptr) out[0] = (owners[-1]->*nodes)[first + kSide - 1];
                if (owners[0] != nullptr) std::memcpy(out + 1, &(owners[0]->*nodes)[first], kSide * sizeof(float));
                if (owners[1] != nullptr) std::memcpy(out + 1 + kSide, &(owners[1]->*nodes)[first], 2 * sizeof(float));
            }
        }
    };
    Brick& brick = bricks_[number];
    gather(&Brick::values, brick.padded_values);
    if (brick.padded_lifts >= 0) gather(&Brick::lifts, padded_lifts_[brick.padded_lifts]);
    int inside = 0;
    for (const float value : brick.padded_values) inside += int(value >= kSurfaceLevel);
    brick.has_inside = inside > 0;
}

vec4 SurfaceField::cubic_at(vec3 point) const {
    const ivec3 cell = floor_to_int(point);
    const Brick* brick = bricks_.find(cell >> 3);
    return brick != nullptr ? cubic_sample(brick->padded_values.data(), cell, point - vec3(cell)) : vec4(0);
}

float SurfaceField::lift_at(vec3 point) const {
    const ivec3 cell = floor_to_int(point);
    const Brick* brick = bricks_.find(cell >> 3);
    if (brick == nullptr || brick->padded_lifts < 0) return 0;
    return cubic_sample(padded_lifts_[brick->padded_lifts].data(), cell, point - vec3(cell)).w;
}

float SurfaceField::linear_at(vec3 point) const {
    const ivec3 cell = floor_to_int(point);
    const Brick* brick = bricks_.find(cell >> 3);
    if (brick == nullptr) return 0;
    const float* first = &brick->padded_values[index_in_cube((cell & (kSide - 1)) + 1, kPadded)];
    const vec3 f = point - vec3(cell);
    const auto in_layer = [&](const float* at) {
        return mix(mix(at[0], at[1], f.x), mix(at[kPadded], at[kPadded + 1], f.x), f.y);
    };
    return mix(in_layer(first), in_layer(first + ptrdiff_t(kPadded) * kPadded), f.z);
}

vec2 SurfaceField::fills_at(vec3 point) const {
    vec2 sum(0);
    for (int corner = 0; corner < 8; ++corner) {
        const ivec3 node = floor_to_int(point) + tile_corner(corner);
        const vec3 weights = 1.0f - abs(point - vec3(node));
        const int at = index_in_cube(node & (kSide - 1), kSide);
        if (const Brick* brick = bricks_.find(node >> 3))
            sum += vec2(brick->blurred[at], brick->sharp[at]) * (weights.x * weights.y * weights.z);
    }
    return sum;
}

float SurfaceField::blurred_at(ivec3 node) const {
    const Brick* brick = bricks_.find(node >> 3);
    return brick != nullptr ? brick->blurred[index_in_cube(node & (kSide - 1), kSide)] : 0;
}

// A stride of two cells cannot cross the blurred edge, and the value in that edge gives the rest of the way.
float SurfaceField::depth_along(vec3 point, vec3 direction) const {
    constexpr float kSlope = 0.33f; // of the field at the surface
    const vec3 stride = 2.0f * direction;
    for (vec3 at = point + stride + 0.5f;; at += stride) {
        const ivec3 node = floor_to_int(at);
        const Brick* brick = bricks_.find(node >> 3);
        const float value = brick != nullptr ? brick->values[index_in_cube(node & (kSide - 1), kSide)] : 0;
        if (value < 0.79f) return max(dot(vec3(node) - point, direction) + (value - kSurfaceLevel) / kSlope, 0.0f);
    }
}

void SurfaceField::find_node_values(const WettedFill& fill, SparseField& values, Threads& threads) const {
    values.clear();
    for (int number = 0; number < bricks_.size(); ++number) {
        if (bricks_[number].has_inside) values.brick_at(bricks_.key(number));
    }
    threads.for_each(bricks_.size(), [&](int number) {
        const Brick& brick = bricks_[number];
        if (!brick.has_inside) return;
        SparseField::Brick& nodes = values.brick_at(bricks_.key(number));
        for (int row = 0; row < (kSide + 1) * (kSide + 1); ++row) {
            const ivec3 first(0, row % (kSide + 1), row / (kSide + 1));
            const float* __restrict node = &brick.padded_values[index_in_cube(first + 1, kPadded)];
            float* __restrict out = &nodes[size_t(row) * (kSide + 1)];
            // With the variance of linear interpolation, this filter has that of the cubic.
            FOR_UNROLLED (x, kSide + 1) {
                const auto pair = [&](int stride) { return node[x - stride] + node[x + stride]; };
                out[x] = node[x] / 2 + (pair(1) + pair(kPadded) + pair(kPadded * kPadded)) * (1.0f / 12);
            }
            for (int x = 0; x <= kSide && brick.is_near_level; ++x) {
                if (out[x] >= kSurfaceLevel && fill.is_buried(kSide * bricks_.key(number) + first + ivec3(x, 0, 0)))
                    out[x] = 0.9f * kSurfaceLevel;
            }
        }
    });
}

} // namespace ooze
