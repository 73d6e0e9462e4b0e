#pragma once

#include <mutex>
#include <span>

#include "goo/cpu/block_table.h"
#include "goo/cpu/kernels.h"
#include "goo/cpu/wall_samples.h"

namespace ooze::cpu {

#include "goo/spray.glsl"

/// What a bin's particles have scattered, and what a gather found.
struct BinRecord {
    Tile tile;
    MotionSums motion_sums;
    /// The anchor of `motion_sums`, if they and the tile hold the particles as they are now.
    std::optional<ivec3> current_anchor;
    int block;
    WatchLoads loads;
};

/// The particles that share a block as their bin.
struct Bin {
    ivec4 key;                           ///< with 0 for the body
    Vector<int> members;                 ///< in rising order, so that sums do not depend on how the particles came here
    Vector<int> arrivals;                ///< to become members in admit_arrivals()
    Vector<UnsettledParticle> unsettled; ///< from the last gather
    Vector<BinRecord> only_record = Vector<BinRecord>(1); ///< on the heap, so that bins are quick to sort

    BinRecord& record() { return only_record[0]; }
    const BinRecord& record() const { return only_record[0]; }
    size_t size() const { return members.size() + arrivals.size(); }
    void admit_arrivals();
    /// Drops from `members` the unsettled particles that are now in another bin, and keeps only those in `unsettled`.
    void release_leavers(std::span<const Particle> particles);
};

/// A particle that is in no bin.
struct FreeParticle {
    int index;
    int support = -1; ///< the collider that it lay still on in the last step, counted from the body's first; or -1
};

/// Each guards the arrivals of the bins whose indices it shares, modulo their number.
struct alignas(64) BinLock {
    std::mutex mutex;
};
using BinLocks = std::array<BinLock, 64>;

/// A body's particles, sorted into bins. Only the particles that change their bin cost time.
class Bins {
public:
    /// Forgets where every particle was.
    void clear();
    /// Releases a bin's leavers, and makes them arrivals of their new bins where those exist. Threads may do this for
    /// different bins at once.
    void hand_over_leavers(Bin& bin, std::span<const Particle> particles, BinLocks& locks);
    /// Moves the remaining leavers to their new bins, or sorts every particle after clear(). Between steps, the
    /// particles that is_free_bin() spares the grid are set apart. Returns whether the list of bins has changed.
    bool update(std::span<const Particle> particles, bool is_between_steps);

    /// In the order of their keys.
    std::span<Bin> all() { return bins_; }
    std::span<const Bin> all() const { return bins_; }
    /// The index in all(), or -1.
    int find(ivec4 key) const { return table_.find(key); }
    /// In the order of their indices.
    std::span<FreeParticle> free_particles() { return free_; }
    std::span<const FreeParticle> free_particles() const { return free_; }
    size_t memory() const;

private:
    void add(int particle, ivec4 key);
    void admit_free_particles(std::span<const Particle> particles);
    void free_sparse_bins(std::span<const Particle> particles);

    Vector<Bin> bins_;
    BlockTable table_;
    Vector<FreeParticle> free_;
    bool is_sorted_ = false;
};

inline ivec4 key_of(const Particle& particle) { return {ivec3(particle.bin), 0}; }

} // namespace ooze::cpu
