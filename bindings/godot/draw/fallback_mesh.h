#pragma once

#include <ooze/ooze.h>

#include "bind/variant.h"

namespace godot {

/// A plain mesh in place of slime, for a renderer that cannot draw it.
class FallbackMesh {
public:
    /// The mesh's material.
    enum class Finish {
        kWet,   ///< opaque with a lit rim, for a body
        kTrail, ///< alpha-blended, for a trail
        kGlow,  ///< additive and unlit, for particles
    };

    FallbackMesh(Rid scenario, Finish finish);

    /// The triangles must be counter-clockwise. `color` is linear.
    void show(std::span<const double> positions, std::span<const uint32_t> indices, vec3 color);
    void show(std::span<const OozeTrailRung> rungs, vec3 tint);
    void show(std::span<const OozeMote> particles);

private:
    struct MeshArrays {
        std::vector<vec3> positions, normals;
        std::vector<Color> colors;
        std::vector<int32_t> indices;
    };

    void show(const MeshArrays& surface);

    Variant mesh_, material_;
    OwnedRid instance_;
};

} // namespace godot
