#pragma once

#include "core/archive.h"
#include "core/parallel.h"
#include "goo/cpu/bins.h"
#include "goo/cpu/wall_samples.h"

namespace ooze::cpu {

/// What goes with a Block, and the SIMD kernels do not need.
struct BlockRecord {
    std::array<int, 8> bins; ///< those whose tiles have the block at each corner, or -1
    BlockWalls walls;
    float still_seconds = 0; ///< for which the nodes have been slower than BodyParams::still_speed, near a collider
    mat4 sums;               ///< what the last kernel returned
    mat4 ground_sums;
    WatchLoads loads;
};

/// One body's particles and sparse grid. Between steps, the grid holds what the particles scatter to it.
class Grid {
public:
    Vector<Particle> particles;
    Bins bins;
    BlockTable table;     ///< with 0 for the body
    Vector<Block> blocks; ///< ends with the block of zeros
    Vector<BlockRecord> block_records;
    bool is_scattered = false; ///< the blocks hold the particles as they are now
    float scatter_dt = 1;      ///< seconds; the unit of time of the scattered velocity

    /// Call after changing the particles' positions other than by a gather.
    void forget_bins();
    /// Call after changing the particles' velocities, or what they scatter.
    void forget_tiles();
    /// Brings the bins and the blocks up to date with the particles' positions. The blocks' fields become unset.
    void rebin(bool is_between_steps, Threads& threads);
    /// Drops the samples of the level, and wakes every part, if the colliders have changed; see StepPlan::level_hashes.
    void set_level(uint64_t level_hash);

    std::array<const Tile*, 8> tiles_over(int block) const;
    /// The index of a node among all of the blocks' nodes, or -1.
    int find_node(ivec3 cell) const;
    float fill_of(int node) const {
        return blocks[node / kBlockNodes].fields[kMass][node % kBlockNodes] / kParticlesPerCell;
    }
    size_t memory() const;
    /// The samples of the level and the blocks' stillness, without which a resumed run would differ slightly.
    void serialize_cache(Archive& archive);

private:
    void rebuild_blocks(Threads& threads);

    uint64_t level_hash_ = 0;
};

} // namespace ooze::cpu
