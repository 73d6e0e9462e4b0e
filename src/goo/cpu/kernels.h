// The CPU solver's inner loops, compiled once for each instruction set.
#pragma once

#include <array>

#include "goo/body.h"

namespace ooze::cpu {

struct alignas(64) BlockNodes {
    std::array<vec4, kBlockNodes> nodes;
};

/// 8^3 nodes, x fastest. A row of the stencil is handled as four nodes, which may reach one past the end.
struct alignas(64) Tile {
    std::array<vec4, 512 + 4> nodes;
};

/// During a run, a bin's particles are batches of one SIMD vector for each of these, in grid units.
enum Field { kPosition = 0, kVolume = 3, kStrain = 4, kPull = 10, kFields = 13 };

/// The particles of one bin.
struct BinWork {
    const BodyParams* body;
    Particle* particles; ///< the body's
    const int* members;  ///< indices into those
    int count;
    float* batches;
    std::array<const BlockNodes*, 8> blocks; ///< the field to gather from
    Tile* tile;                              ///< to scatter to: momentum, then mass
};

/// The fill of a block and three nodes around it, x fastest, with room for vectors to run over.
constexpr int kHaloSide = 10;
using Halo = std::array<float, 1000 + 32>;

struct Kernels {
    const char* target;
    int lanes;
    /// Loads the batches from the particles, and scatters them.
    void (*open)(const BinWork& work);
    /// Gathers, moves, deforms and scatters. Returns the cells left between any particle and the edge of the tile.
    float (*advance)(const BinWork& work);
    /// Gathers, moves and deforms, and stores all but the position in the particles.
    void (*close)(const BinWork& work);
    /// Gathers (pull, packing). Takes `balance`, measured from the bin, off the pull.
    void (*take_slow_terms)(const BinWork& work, const RigidAcceleration& balance, float packing_rate);
    /// Adds up the tiles that have this block at each corner (null where there is none) into (velocity, mass).
    /// Returns the greatest speed along any axis.
    float (*sum_tiles)(const std::array<const Tile*, 8>& tiles, vec3 gravity, BlockNodes& block);
    /// Blurs the fill, and finds the curvature of its level sets. Each is right where its stencil fits.
    void (*find_curvature)(const Halo& fill, Halo& blurred, Halo& curvature);
};

/// For the best instruction set of this processor.
const Kernels& best_kernels();

} // namespace ooze::cpu
