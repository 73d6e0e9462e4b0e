#pragma once

#include <span>

#include "core/containers.h"
#include "core/parallel.h"
#include "goo/cpu/block_table.h"
#include "goo/cpu/kernels.h"

namespace ooze::cpu {

/// A body's particles.
struct Member {
    int body;
    std::span<Particle> particles;
};

struct Bin {
    int first, count; ///< in Grid::order
    int first_batch;
    Particle* particles;
};

struct Block {
    std::array<int, kLinks> links;
    uint64_t held; ///< a bit for each node that a wall holds
    std::array<uint, kBlockNodes> witnesses;
    std::array<uvec4, kBlockNodes> walls;
    std::array<std::array<WallCondition, 2>, kBlockNodes> grips; ///< where there are walls
    std::array<std::array<vec3, 2>, kBlockNodes> pushes;         ///< that each has given its node in this run
    std::array<uint, kBlockNodes> slopes;                        ///< of the fill, packed, for contact between bodies
    mat4 moments;
};

/// One island's sparse grid, with its particles sorted into bins. The bins are the first blocks.
struct Grid {
    BlockTable table;
    Vector<Bin> bins;
    Vector<Tile> tiles; ///< for each bin
    Vector<int> order;
    Vector<float> batches;
    Vector<Block> blocks;
    Vector<BlockNodes> velocities; ///< for each block, with the mass in w
    Vector<BlockNodes> scratch;    ///< for each block: the slow terms, then velocities after contact
    Vector<int> touching;          ///< the blocks that have a partner
    int lanes = 0;
    float dt = 0; ///< seconds in a substep

    /// Rebuilds all of it, up to the witnesses.
    void bin(std::span<const Member> members, std::span<const BodyParams> bodies, int simd_lanes, Threads& threads);

    float* batches_of(int bin);
    int tile_block(int bin, int corner) const { return blocks[bin].links[link_to(tile_corner(corner))]; }
    const uvec4& walls_at(int bin, ivec3 node) const {
        return blocks[tile_block(bin, corner_of(node))].walls[index_in_block(node)];
    }
    size_t memory() const;

private:
    void sort(std::span<const Member> members);
    void link(int block, std::span<const BodyParams> bodies);
    void find_witnesses(int bin);

    Vector<int> places_; ///< for each particle
};

/// Grids as they are drawn; see FillView.
struct Fill {
    BlockTable blocks;
    Vector<uint> nodes;
    Vector<uvec2> flows;

    void append(const Grid& grid);
};

} // namespace ooze::cpu
