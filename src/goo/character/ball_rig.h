// A skinned mold is a union of balls that its bones carry. Balls keep their volume at a bent joint, need no grid, and
// cost the same for any number of bones. Lengths are in radii of the body.
#pragma once

#include "core/archive.h"
#include "geometry/distance_grid.h"

namespace ooze {

struct RigBall {
    vec3 center;
    float radius;
    ivec4 bones;
    vec4 weights;
    float share; ///< of the mold's volume

    void serialize(auto& archive) {
        archive("center", center);
        archive("radius", radius);
        archive("bones", bones);
        archive("weights", weights);
        archive("share", share);
    }
};

inline constexpr int kMaxRigBalls = 160, kMaxBones = 4096;

/// Throws, naming `setting`, unless every vertex has bones that exist, and weights that add up to more than zero.
void check_rig(const OozeRig& rig, size_t vertex_count, const char* setting);

/// Fills the solid of `grid`, which was baked from `mesh`, with inscribed balls. Each is skinned as the surface that it
/// touches is.
Vector<RigBall> fit_balls(const DistanceGrid& grid, const OozeMesh& mesh, const OozeRig& rig);

} // namespace ooze
