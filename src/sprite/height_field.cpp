#include "sprite/height_field.h"

#include <algorithm>

#include "sprite/poisson.h"

namespace ooze::sprite {
namespace {

/// The distance in pixels to the outline, by two chamfer sweeps.
PixelGrid<float> distances_in(const Cutout& cutout) {
    PixelGrid<float> distances(cutout.size(), -0.5f);
    for_each_pixel(cutout.size(), 1, [&](ivec2 at) { distances[at] = cutout.is_inside(at) ? 1e9f : -0.5f; });
    for (const int direction : {1, -1}) {
        for_each_pixel(cutout.size(), 1, [&](ivec2 at) {
            if (direction < 0) at = cutout.size() - 1 - at;
            const float straight = min(distances[at - ivec2(direction, 0)], distances[at - ivec2(0, direction)]),
                        slanted = min(distances[at - ivec2(1, direction)], distances[at - ivec2(-1, direction)]);
            distances[at] = min(distances[at], min(straight + 1, slanted + std::numbers::sqrt2_v<float>));
        });
    }
    return distances;
}

float largest_in(const PixelGrid<float>& grid, const Vector<ivec2>& part) {
    float largest = 0;
    for (const ivec2& at : part) largest = max(largest, grid[at]);
    return largest;
}

/// Converts thickness from pixels to 0..1. A small drop stays clearer than the body beside it, and flat art stays thin.
void normalize_thickness(HeightField& height_field, const PixelRegions& parts) {
    const float min_thickness =
        max(0.4f * std::ranges::max(height_field.thickness.values), 0.25f * height_field.radius);
    for (const Vector<ivec2>& part : parts) {
        const float full = max(largest_in(height_field.thickness, part), min_thickness);
        for (const ivec2& at : part) height_field.thickness[at] = max(height_field.thickness[at] / full, 0.0f);
    }
}

/// The gradient, with y up. Beyond the outline, the field is extrapolated linearly through its zero.
vec2 gradient_at(const Cutout& cutout, const PixelGrid<float>& field, ivec2 at) {
    const auto beside = [&](ivec2 side) {
        return cutout.is_inside(at + side) ? field[at + side] : field[at] * (1 - 1 / cutout.reach(at, at + side));
    };
    return 0.5f * vec2(beside({1, 0}) - beside({-1, 0}), beside({0, -1}) - beside({0, 1}));
}

/// Smooths the outline's stair steps out of the normals, and extends the normals over the antialiased edge.
PixelGrid<vec2> smoothed(const Cutout& cutout, const PixelGrid<vec2>& normals) {
    PixelGrid<vec2> smooth(cutout.size());
    for_each_pixel(cutout.size(), 1, [&](ivec2 at) {
        vec3 sum(0);
        for_each_pixel({3, 3}, 0, [&](ivec2 offset) {
            if (cutout.is_inside(at + offset - 1))
                sum += vec3(normals[at + offset - 1], 1) * float((1 + offset.x % 2) * (1 + offset.y % 2));
        });
        if (sum.z == 0) return;
        smooth[at] = vec2(sum) / sum.z;
        if (sum.z == 16) return;
        // Near the outline, only the direction is smoothed, or the rim would be flattened.
        const float steepness = cutout.is_inside(at) ? length(normals[at]) : sqrt(length(smooth[at]));
        smooth[at] *= steepness / max(length(smooth[at]), 0.5f);
    });
    return smooth;
}

} // namespace

// A constant source gives R^2 - r^2 on a disc, whose root is the hemisphere (Sykora et al. 2014).
HeightField inflate(const Cutout& cutout, const PixelRegions& parts) {
    PixelGrid<float> source(cutout.size());
    for_each_pixel(cutout.size(), 1, [&](ivec2 at) { source[at] = cutout.is_inside(at) ? 4 : 0; });
    const PixelGrid<float> squares = solve_poisson(cutout, std::move(source)), distances = distances_in(cutout);
    HeightField height_field = {PixelGrid<vec2>(cutout.size()), PixelGrid<float>(cutout.size()),
                                std::ranges::max(distances.values)};
    for (const Vector<ivec2>& part : parts) {
        const float scale = min(largest_in(distances, part) / sqrt(largest_in(squares, part)), 1.0f);
        for (const ivec2& at : part) {
            const float root = sqrt(max(squares[at], 1e-6f));
            height_field.normals[at] = normalize(vec3(-0.5f * scale * gradient_at(cutout, squares, at), root));
            height_field.thickness[at] = scale * root;
        }
    }
    height_field.normals = smoothed(cutout, height_field.normals);
    normalize_thickness(height_field, parts);
    return height_field;
}

HeightField integrate(const Cutout& cutout, const PixelRegions& parts, PixelGrid<vec2> normals) {
    const auto slope_at = [&](ivec2 at) {
        const vec2 normal = normals[at];
        return vec2(-normal.x, normal.y) / sqrt(max(1 - dot(normal, normal), 0.02f));
    };
    PixelGrid<float> source(cutout.size());
    for_each_pixel(cutout.size(), 1, [&](ivec2 at) {
        if (!cutout.is_inside(at)) return;
        for (const ivec2& side : kSides)
            source[at] -= 0.5f * dot(slope_at(at) + slope_at(cutout.is_inside(at + side) ? at + side : at), vec2(side));
    });
    PixelGrid<float> heights = solve_poisson(cutout, std::move(source));
    HeightField height_field = {std::move(normals), std::move(heights), radius_of(cutout)};
    normalize_thickness(height_field, parts);
    return height_field;
}

float radius_of(const Cutout& cutout) { return std::ranges::max(distances_in(cutout).values); }

} // namespace ooze::sprite
