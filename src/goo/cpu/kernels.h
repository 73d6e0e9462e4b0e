// The CPU solver's inner loops, compiled once for each instruction set.
#pragma once

#include <span>

#include "goo/character/character.h"
#include "goo/cpu/block.h"

namespace ooze::cpu {

/// The particles of one bin.
struct BinParticles {
    const BodyParams& body;
    Particle* particles;          ///< the body's
    std::span<const int> members; ///< indices into those
    ivec3 origin;                 ///< the bin's first node, from the body's anchor
};

/// A plane that a convex piece of the level lies behind, at the start and at the end of a transfer: the normal, and the
/// height of the bin's first node above the plane. A path that stays in front of any of a piece's planes misses the
/// piece.
struct SeparatingPlane {
    vec4 before, after;
    bool is_last_of_piece;
};

/// A particle that has left its bin, or whose path may have met the level.
struct UnsettledParticle {
    int index;
    vec3 start;
    bool may_collide;
};

struct Gather {
    const Block& block; ///< the bin's
    int substeps;
    RigidField spurious_spin;
    std::span<const SeparatingPlane> planes;
    Vector<UnsettledParticle>& unsettled; ///< appended to, in the members' order
};

struct ParticleKernels {
    const char* target;
    /// `dt` is the unit of time of the momentum, in seconds. `motion_sums` may be null.
    void (*scatter)(const BinParticles& bin, float dt, Tile& tile, MotionSums* motion_sums);
    /// Adds up the tiles that have this block at each corner, or are null, into mass, velocity and cells.
    void (*sum_tiles)(const std::array<const Tile*, 8>& tiles, Block& block);
    /// Moves and deforms the particles, and leaves them in their old bin.
    void (*gather)(const BinParticles& bin, const Gather& gather);
};

/// One body, during one transfer.
struct BodyTransfer {
    const BodyParams* body;
    int substeps;
    float velocity_scale; ///< from the scattered velocity to grid units
    ShapingField shaping;
    const CharacterInput* direction;
    const float* mold_values;
    const float* ball_values;
};

/// In the order of their use. Each reads what the one before wrote in the neighbouring blocks. An `origin` is the
/// block's first node, from the body's anchor.
struct GridKernels {
    /// Finds the blurred fill, the mold's potential, and the cells' strain_correction().
    void (*blur)(Block& block, const BodyTransfer& transfer, ivec3 origin);
    /// Also applies that correction.
    void (*find_normals)(Block& block);
    /// Returns the sums of moments_of() the slow terms.
    mat4 (*find_slow_terms)(Block& block, const BodyTransfer& transfer, ivec3 origin);
    /// Adds `external` to the slow terms, and finds the stress for the first substep.
    void (*start_substeps)(Block& block, const BodyTransfer& transfer, ivec3 origin, const RigidField& external);
    /// `walls` may be null.
    void (*update_nodes)(Block& block, WallFields* walls, int substep);
    void (*update_cells)(Block& block, const Material& material);
    /// Completes the displacement, and writes the results for particles to gather. Returns the sums of
    /// drift_moments_of(), with the longest displacement along any axis in the last element.
    mat4 (*finish_substeps)(Block& block, const BodyTransfer& transfer);
};

/// For the best instruction set of this processor.
const ParticleKernels& best_particle_kernels();
const GridKernels& best_grid_kernels();

} // namespace ooze::cpu
