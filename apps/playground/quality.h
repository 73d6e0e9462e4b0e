// Limits on detail for slow machines. The limits are not saved with a scene.
#pragma once

#include "stage/scene/scene.h"

namespace playground {

/// Upper limits on detail. Zero means no limit.
struct QualityLimits {
    int particles = 0; ///< total over all goo
    int pixels = 0;

    /// Coarsens the goo's cells, and takes one sample for each pixel.
    void lower(stage::Scene& scene) const;
    stage::Size picture_for(stage::Size window) const;
    bool operator==(const QualityLimits&) const = default;
};

/// The number of particles in all of a scene's goo at its start.
double count_particles(const stage::Scene& scene);

/// Measures frame costs, and finds the quality at which the frame rate holds.
class QualityGovernor {
public:
    explicit QualityGovernor(bool has_gpu);

    QualityLimits first_guess() const;

    struct Frame {
        double goo_ms; ///< one step; 0 if no step was taken
        double picture_ms;
        double particles;
        size_t pixels, window_pixels;
    };
    /// Records a frame, and returns the quality for the next.
    QualityLimits watch(const Frame& frame, QualityLimits quality);

private:
    bool has_gpu_;
    double max_goo_ms_, max_picture_ms_;
    std::vector<double> goo_ms_, picture_ms_;
};

} // namespace playground
