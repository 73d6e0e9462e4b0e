#pragma once

#include "core/math.h"

namespace ooze::crawl {

/// A tile's x and z coordinates, as a sortable key.
using TileKey = std::pair<int, int>;

inline TileKey key_of(ivec2 tile) { return {tile.x, tile.y}; }
inline ivec2 tile_of(TileKey key) { return {key.first, key.second}; }

/// A rectangle of tiles, including `last`.
struct TileRange {
    ivec2 first{0}, last{0};

    bool holds(ivec2 tile) const { return tile == clamp(tile, first, last); }

    template <class Visit>
    void for_each(const Visit& visit) const {
        for (int x = first.x; x <= last.x; ++x) {
            for (int y = first.y; y <= last.y; ++y) visit(ivec2(x, y));
        }
    }

    void serialize(auto& archive) {
        archive("first", first);
        archive("last", last);
    }
};

} // namespace ooze::crawl
