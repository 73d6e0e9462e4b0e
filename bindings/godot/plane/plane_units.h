#pragma once

#include "bind/variant.h"

namespace godot {

/// Converts between Godot's 2D space, in pixels with y down, and the library's plane z = 0, in metres with y up.
struct PlaneUnits {
    /// A 2D game's bodies weigh about 1, and goo of the default size 137 kg, which this makes about 4.
    static constexpr float kKilogramsPerMass = 32;

    vec3 to_metres(vec2 pixels) const { return vec3(pixels.x, -pixels.y, 0) / pixels_per_metre; }
    vec2 to_pixels(vec3 metres) const { return vec2(metres.x, -metres.y) * pixels_per_metre; }

    float pixels_per_metre = std::max(project_setting("ooze/2d/pixels_per_meter").number(), 1.0f);
};

} // namespace godot
