#pragma once

#include <ooze/ooze.h>

#include "bind/variant.h"

namespace godot {

/// A trail, stains or particles as a plain mesh, for a renderer that Ooze cannot draw in.
class FallbackMesh {
public:
    /// The mesh's material.
    enum class Finish {
        kTrail, ///< alpha-blended, for a trail
        kStain, ///< the same, for stains
        kGlow,  ///< additive and unlit, for particles
    };

    FallbackMesh(Rid scenario, Finish finish);

    void show(std::span<const OozeTrailRung> rungs, vec3 tint);
    void show(std::span<const OozeStain> stains);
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
