// What the level does to a block's nodes.
#pragma once

#include <optional>

#include "goo/cpu/block.h"
#include "goo/plan.h"

namespace ooze::scalar {
#include "goo/constraint.glsl"
#include "goo/wall_constraint.glsl"
} // namespace ooze::scalar

namespace ooze::cpu {

/// The functions of contact.glsl.
struct LevelContact : LevelQuery {
    LevelContact(const StepPlan& plan, const Level& level)
        : LevelQuery{plan.colliders.data(), level.bvh().nodes.data(), level.bvh().triangles.data()} {}

#include "goo/contact.glsl"
};

/// The level, as one body meets it during one transfer.
struct LevelView {
    LevelContact contact;
    const BodyParams& body;
    std::span<const int> moving_colliders; ///< the body's part of StepPlan::moving_colliders
    float start, end;                      ///< seconds into the step

    LevelView(const StepPlan& plan, const Level& level, int body_index, SubstepRange substeps);

    /// Whether a moving collider may come within `radius` cells of a point, which is relative to the block `key`.
    bool may_be_hit(ivec4 key, vec3 point, float radius);
};

/// What a body's contacts add to one of StepPlan::watches; see load_of().
using WatchLoads = Vector<std::pair<int, mat4>>;
mat4& load_on(WatchLoads& loads, int watch);

/// The walls of a block's nodes, which last from one transfer to the next while no collider near them moves. Which side
/// of a wall a node is on depends on the goo, so a node is sampled again each time its fill has risen by a grade, and
/// while fast goo passes an edge.
struct WallSamples {
    std::array<uvec4, kBlockNodes> walls;
    std::array<uint8_t, kBlockNodes> grades; ///< of the fill when each node was sampled; 0 for no sample
};

class BlockWalls {
public:
    /// Samples the nodes that need it, or all if `is_due`. `tiles` are those that sum_tiles() added up.
    void sample(LevelView& level, ivec4 key, const Block& block, const std::array<const Tile*, 8>& tiles, bool is_due);
    /// Turns the samples into constraints for the substeps, and sets the block's kSolid.
    void constrain(LevelView& level, ivec4 key, Block& block);
    /// After the substeps. `ground_sums` may be null.
    void add_loads(LevelView& level, ivec4 key, const Block& block, int substeps, WatchLoads& loads,
                   mat4* ground_sums) const;

    /// These are null if no collider is near the block.
    WallFields* fields() { return near_.empty() ? nullptr : &near_[0].fields; }
    const WallSamples* samples() const { return near_.empty() ? nullptr : &near_[0].samples; }
    /// For a snapshot.
    void restore(const WallSamples& samples);
    size_t memory() const { return near_.capacity() * sizeof(Near); }

private:
    struct Near {
        WallFields fields;
        WallSamples samples;
    };

    Vector<Near> near_;                          ///< one or none
    std::optional<bool> is_near_still_collider_; ///< empty until known
};

} // namespace ooze::cpu
