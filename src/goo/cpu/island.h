#pragma once

#include "core/parallel.h"
#include "core/profile.h"
#include "goo/cpu/grid.h"

namespace ooze::cpu {

/// What all of a step's islands share. The lists have an entry for each body of the world.
struct StepContext {
    const StepPlan& plan;
    const Level& level;
    const ParticleKernels& particle_kernels;
    const GridKernels& grid_kernels;
    Threads& threads;
    std::span<Grid> grids;
    std::span<const GooCommands> goo_commands;
    std::span<BodyState> states;
    std::span<const float> mold_values;
    std::span<const PosedBall> posed_balls;
    std::span<mat4> loads; ///< sums for each of the plan's watches, which are added to
};

/// Takes the bodies of one island through a step, and measures their new states.
void step_island(const StepContext& context, std::span<const int> bodies, Profile& profile);

/// Scatters those of the bodies whose grids are out of date. Needs no commands, states or molds.
void update_grids(const StepContext& context, std::span<const int> bodies);

} // namespace ooze::cpu
