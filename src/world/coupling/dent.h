#pragma once

#include "core/math.h"

namespace ooze {

/// The steady part of goo's load on a soft body, and where that load acts. The load arrives late, so a dent that
/// followed each ripple in the load would keep the goo bouncing.
struct Dent {
    dvec3 impulse{0}; ///< in a step
    dvec3 arm{0};     ///< from the body's centre of mass, m
    double width = 0; ///< m; 0 until goo has touched the body

    void follow_load(dvec3 load) { impulse = followed(impulse, load, 0.3 * length(impulse), 0.15); }
    void follow_patch(dvec3 patch_arm, double patch_width) {
        arm = width == 0 ? patch_arm : followed(arm, patch_arm, 0.25 * width, 0.5);
        width = width == 0 ? patch_width : mix(width, patch_width, kSlowRate);
    }
    double weight_at(dvec3 point) const { return std::exp(-std::pow(distance(point, arm) / width, 2)); }

    void serialize(auto& archive) {
        archive("impulse", impulse);
        archive("arm", arm);
        archive("width", width);
    }

private:
    static constexpr double kSlowRate = 0.03; // per step

    /// A running mean that is slow within `ripple` of the value, and nears `fast_rate` beyond.
    static dvec3 followed(dvec3 mean, dvec3 value, double ripple, double fast_rate) {
        return mix(mean, value, max(kSlowRate, fast_rate * (1 - ripple / max(distance(mean, value), 1e-300))));
    }
};

} // namespace ooze
