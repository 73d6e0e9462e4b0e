#pragma once

#include <array>

#include "core/containers.h"
#include "core/math.h"

namespace ooze::sprite {

inline constexpr std::array<ivec2, 4> kSides = {{{1, 0}, {-1, 0}, {0, 1}, {0, -1}}};

/// A value for each pixel, row by row.
template <class T>
struct PixelGrid {
    PixelGrid() = default;
    explicit PixelGrid(ivec2 sides, const T& value = T(0)) : size(sides), values(size_t(sides.x) * sides.y, value) {}

    bool holds(ivec2 at) const { return at.x >= 0 && at.y >= 0 && at.x < size.x && at.y < size.y; }
    T& operator[](ivec2 at) { return values[size_t(at.y) * size.x + at.x]; }
    const T& operator[](ivec2 at) const { return values[size_t(at.y) * size.x + at.x]; }

    ivec2 size{0};
    Vector<T> values;
};

/// Visits each pixel that is at least `margin` from the border.
template <class Visit>
void for_each_pixel(ivec2 size, int margin, const Visit& visit) {
    for (int y = margin; y < size.y - margin; ++y) {
        for (int x = margin; x < size.x - margin; ++x) visit(ivec2(x, y));
    }
}

/// Breadth-first flood fill from `reached`, across the sides of pixels, to each pixel that claim(from, to) accepts.
template <class Claim>
void flood(Vector<ivec2>& reached, const Claim& claim) {
    for (size_t next = 0; next < reached.size(); ++next) {
        const ivec2 from = reached[next];
        for (const ivec2& side : kSides) {
            if (claim(from, from + side)) reached.push_back(from + side);
        }
    }
}

/// The connected regions of the pixels that is_in() accepts. is_in() must reject pixels on the border.
template <class Test>
Vector<Vector<ivec2>> regions_of(ivec2 size, const Test& is_in) {
    Vector<Vector<ivec2>> regions;
    PixelGrid<uint8_t> is_taken(size);
    const auto claim = [&](ivec2, ivec2 at) { return is_in(at) && std::exchange(is_taken[at], 1) == 0; };
    for_each_pixel(size, 1, [&](ivec2 at) {
        if (claim(at, at)) flood(regions.emplace_back(1, at), claim);
    });
    return regions;
}

} // namespace ooze::sprite
