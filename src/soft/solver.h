#pragma once

#include "geometry/box_tree.h"
#include "soft/island_batch.h"

namespace ooze::soft {

/// All soft bodies, in the order added. It sorts them into islands that may touch, which sleep and wake as one.
class Solver {
public:
    Solver(const OozeWorldDef& def, Threads& threads);

    void add(Body body);
    /// It leaves a gap, which nothing finds, until close_gaps().
    void remove(int index);
    void close_gaps(const Gaps& gaps);
    /// Moves a body at once, and leaves its velocity as it is.
    void translate(int index, dvec3 by);
    Body& operator[](int index) { return members_[index].body; }
    const Body& operator[](int index) const { return members_[index].body; }
    const Member& member(int index) const { return members_[index]; }
    int count() const { return int(members_.size()); }

    /// Before the level advances.
    void step(const Level& level);
    /// Wakes what touches this box.
    void disturb(const Box<double>& box);

    /// Each body's box in it holds the body, with a margin.
    const BoxTree& tree() const { return tree_; }
    /// The most that any took in the last step.
    int substeps() const { return substeps_; }
    size_t memory() const;
    /// Expects its bodies, each with the form of the one that was saved.
    void serialize(Archive& archive);

private:
    /// A run of `order_`.
    struct Island {
        int first, end;
        IslandBatch::Pace pace;
        bool is_near_motion; ///< of a collider
    };

    void update_tree(int index, Box<double> reach = {});
    void wake_near_motion(const Level& level);
    void find_islands(const Level& level);
    void plan(Island& island, const Level& level);
    int deal_out_islands();
    void let_rest(const Island& island);

    vec3 gravity_;
    int least_substeps_, most_substeps_;
    bool may_sleep_;
    Threads& threads_;
    Vector<Member> members_;
    uint64_t steps_ = 0;
    int substeps_ = 0;

    Vector<Box<double>> reaches_;
    BoxTree tree_;
    Vector<int> order_, found_;
    Vector<bool> is_placed_;
    Vector<Island> islands_;
    Vector<IslandBatch> shifts_;
};

} // namespace ooze::soft
