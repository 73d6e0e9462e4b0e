#pragma once

#include <ooze/ooze.h>

#include "bind/value.h"

namespace godot {

/// A plain mesh in place of slime, for a renderer that cannot draw it.
class StandIn {
public:
    enum class Finish { kWet, kStain, kGlow };

    StandIn(Rid scenario, Finish finish);

    /// Its triangles are counter-clockwise. `color` is linear.
    void show(std::span<const double> positions, std::span<const uint32_t> indices, vec3 color);
    void show(std::span<const OozeTrailRung> rungs, vec3 tint);
    void show(std::span<const OozeMote> motes);

private:
    struct Surface {
        std::vector<vec3> positions, normals;
        std::vector<Color> colors;
        std::vector<int32_t> indices;
    };

    void show(const Surface& surface);

    Value mesh_, material_;
    Owned instance_;
};

} // namespace godot
