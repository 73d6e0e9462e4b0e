// What is worked out on a block's nodes, other than their velocity.
#pragma once

#include "goo/cpu/grid.h"
#include "level/level.h"

namespace ooze::cpu {

/// The functions of contact.glsl.
struct Contacts : LevelQuery {
#include "goo/contact.glsl"
};

/// Fills the block's `walls` and `held`, for a run that starts `time` seconds into the step.
void sample_level(Grid& grid, int block, Contacts level, const BodyParams& body, float time, float duration);

/// From the masses in Grid::velocities, fills the block's `slopes` and `moments`, and its scratch with (pull, packing).
/// They will serve for `substeps`.
void find_slow_terms(Grid& grid, int block, const BodyParams& body, const Kernels& kernels, int substeps);

} // namespace ooze::cpu
