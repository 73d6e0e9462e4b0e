#pragma once

#include "core/math.h"

namespace ooze::crawl {

/// Who a navigation mesh is for. Metres and degrees.
struct Walker {
    static constexpr int kCellsInRadius = 4, kCellsInTile = 64;

    double radius, height, step_height, max_slope;
    uint32_t mask = OOZE_ALL_LAYERS;

    void serialize(auto& archive) { archive(radius, height, step_height, max_slope, mask); }
    double cell() const { return radius / kCellsInRadius; }
    double tile() const { return cell() * kCellsInTile; }
    /// A slope is a flight of small steps once it is in cells, so that much is always climbed.
    double climb() const { return max(step_height, 1.2 * cell() * std::tan(glm::radians(max_slope))); }
};

} // namespace ooze::crawl
