#pragma once

#include <functional>

#include "goo/presets.h"
#include "goo/solver.h"

namespace ooze {

class World;

/// A body of goo as the renderer needs it. SI units.
struct Subject {
    Box<double> bounds; ///< of its particles, or larger
    double cell_size;
    double radius; ///< of the ball with its volume
    Look look;
    int particles = 0;
    vec3 up{0, 1, 0};
    MoldBlend mold{};
    bool has_eyes = false;
    float blink = 0;
    bool is_asleep = false;
    uint32_t seed = 0;
    float swell = 1; ///< a factor on the fill, which gives back what blurring takes from a round body

    double eye_radius() const { return has_eyes ? 0.19 * radius : 0; }
    /// By which its surface and eyes may reach beyond its particles.
    double margin() const { return max(2 * cell_size, 2 * eye_radius()); }
    Box<double> drawn_bounds() const { return bounds.grown(margin()); }
};

struct Subjects {
    std::vector<Subject> bodies;
    uint64_t revision = 0; ///< while it stays the same, so does the fill
    uint64_t steps = 0;
    /// Called only if something is in view, since it may take work.
    std::function<FillView()> fill;
    std::span<const float> mold_values;
};

Subjects subjects_of(World& world);

} // namespace ooze
