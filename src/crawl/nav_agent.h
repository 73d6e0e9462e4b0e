#pragma once

#include "core/math.h"

namespace ooze::crawl {

/// The agent that a navigation mesh is built for. Lengths are in metres and the slope is in degrees.
struct NavAgent {
    static constexpr int kCellsInRadius = 4, kCellsInTile = 64;

    double radius, height, step_height, max_slope;
    uint32_t mask = OOZE_ALL_LAYERS;

    void serialize(auto& archive) {
        archive("radius", radius);
        archive("height", height);
        archive("step_height", step_height);
        archive("max_slope", max_slope);
        archive("mask", mask);
    }
    /// Whether the dimensions are within the range that a mesh can be built for. It checks a snapshot.
    bool is_valid() const {
        const auto is_length = [](double metres) { return metres > 1e-6 && metres < 1e9; };
        return is_length(radius) && is_length(height) && is_length(step_height + radius) && max_slope >= 0 &&
               max_slope <= 90;
    }
    double cell() const { return radius / kCellsInRadius; }
    double tile() const { return cell() * kCellsInTile; }
    /// The climbable height in metres. Rasterizing turns a slope into small steps, which must always be climbable.
    double climb() const { return max(step_height, 1.2 * cell() * std::tan(glm::radians(max_slope))); }
};

} // namespace ooze::crawl
