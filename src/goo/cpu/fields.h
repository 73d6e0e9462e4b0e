// What is worked out on a block's nodes, other than their velocity.
#pragma once

#include "goo/character/character.h"
#include "goo/cpu/grid.h"
#include "level/level.h"

namespace ooze::cpu {

/// The functions of contact.glsl.
struct Contacts : LevelQuery {
#include "goo/contact.glsl"
};

/// Fills the block's `walls`, `grips` and `held`, for a run that starts `time` seconds into the step.
void sample_level(Grid& grid, int block, Contacts level, const BodyParams& body, float time, float duration);

/// One body, at one refresh of the slow terms.
struct Refresh {
    const BodyParams& body;
    const ShapingField& shaping;
    MoldQuery mold; ///< with this body as number 0
    int substeps;   ///< that it will serve for
};

/// From Grid::velocities, fills the block's `slopes` and `moments`, and its scratch with (pull, packing).
void find_slow_terms(Grid& grid, int block, Refresh refresh, const Kernels& kernels);

/// Changes Grid::velocities by the contact between bodies whose cells differ. Expects the slopes.
void meet_unlike(Grid& grid, std::span<const Member> members, std::span<const BodyParams> bodies, Threads& threads);

} // namespace ooze::cpu
