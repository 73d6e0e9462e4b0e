#pragma once

#include "goo/cpu/kernels.h"
#include "goo/cpu/wall_samples.h"

namespace ooze::cpu {

/// The pieces of the level that one bin's particles may meet in a transfer. Testing whole batches against their planes
/// spares nearly all particles the exact sweep.
class SeparatingPlanes {
public:
    /// `travel` is the furthest that any particle moves along an axis, in cells.
    SeparatingPlanes(LevelView& level, ivec4 key, float travel);

    std::span<const SeparatingPlane> all() const { return {planes_.data(), count_}; }

private:
    void add_collider(int collider);
    void add_mesh(const PlacedCollider& collider);
    /// Each plane is a normal and a distance from the collider's centre, in cells and in the collider's frame.
    void add_piece(std::span<const vec4> planes);

    /// Maps the collider's frame to the bin's.
    struct Pose {
        mat3 axes;
        vec3 center;
    };

    LevelView& level_;
    ivec3 origin_;
    float travel_;
    Pose before_{}, after_{};
    std::array<SeparatingPlane, 96> planes_;
    size_t count_ = 0;
    bool is_full_ = false; ///< the level is too detailed here, so no particle is spared
};

} // namespace ooze::cpu
