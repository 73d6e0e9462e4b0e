#pragma once

#include "geometry/box_tree.h"
#include "soft/island_batch.h"

namespace ooze::soft {

/// Steps all soft bodies, which are kept in the order added. Bodies that may touch form an island, and sleep and wake
/// together.
class SoftSolver {
public:
    SoftSolver(const OozeWorldDef& def, Threads& threads);

    void add(SoftBody body);
    /// Leaves a gap, which no query finds, until close_gaps().
    void remove(int index);
    void close_gaps(const Gaps& gaps);
    /// Moves a body at once, and leaves its velocity as it is.
    void translate(int index, dvec3 by);
    /// Call before and after a body jumps to another place, or changes what it meets.
    void note_jump(int index);
    SoftBody& operator[](int index) { return members_[index].body; }
    const SoftBody& operator[](int index) const { return members_[index].body; }
    const SolverBody& member(int index) const { return members_[index]; }
    int count() const { return int(members_.size()); }

    /// Call before the level advances.
    void step(const Level& level);
    /// Wakes the bodies that touch this box.
    void disturb(const Box<double>& box);

    /// Each body's box in the tree contains the body, with a margin.
    const BoxTree& tree() const { return tree_; }
    /// The highest substep count of any body in the last step.
    int substeps() const { return substeps_; }
    size_t memory() const;
    /// Before loading, the bodies must have been added, each with the rest shape of the one that was saved.
    void serialize(Archive& archive);

private:
    /// A run of `order_`.
    struct Island {
        int first, end;
        IslandBatch::Schedule schedule;
        bool is_near_motion; ///< a moving collider is within reach
    };

    void update_tree(int index, Box<double> reach = {});
    void update_nearby();
    void wake_near_motion(const Level& level);
    void find_islands(const Level& level);
    void plan(Island& island, const Level& level);
    int batch_islands();
    void update_sleep(const Island& island);

    vec3 gravity_;
    int min_substeps_, max_substeps_;
    bool may_sleep_;
    Threads& threads_;
    Vector<SolverBody> members_;
    uint64_t steps_ = 0;
    int substeps_ = 0;

    Vector<Box<double>> swept_bounds_;
    BoxTree tree_;
    Vector<int> order_, found_;
    Vector<bool> is_in_island_;
    Vector<Island> islands_;
    Vector<IslandBatch> batches_;
};

} // namespace ooze::soft
