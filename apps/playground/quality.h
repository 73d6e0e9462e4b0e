// How much a slow machine leaves out. None of it is saved with a scene.
#pragma once

#include "stage/scene/scene.h"

namespace playground {

/// Zero is no limit.
struct Quality {
    int particles = 0; ///< of all goo
    int pixels = 0;

    /// Coarsens the goo's cells, and takes one sample for each pixel.
    void lower(stage::Scene& scene) const;
    stage::Size picture_for(stage::Size window) const;
    bool operator==(const Quality&) const = default;
};

/// Of all of a scene's goo at its start.
double count_particles(const stage::Scene& scene);

/// Watches what frames cost, and finds the quality at which they keep up.
class Governor {
public:
    explicit Governor(bool has_gpu);

    Quality first_guess() const;

    struct Frame {
        double goo_ms; ///< for a step; 0 if none was taken
        double picture_ms;
        double particles;
        size_t pixels, window_pixels;
    };
    /// Returns the quality to go on with.
    Quality watch(const Frame& frame, Quality quality);

private:
    bool has_gpu_;
    double most_goo_ms_, most_picture_ms_;
    std::vector<double> goo_ms_, picture_ms_;
};

} // namespace playground
