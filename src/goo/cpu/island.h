#pragma once

#include "core/profile.h"
#include "goo/cpu/fields.h"
#include "goo/plan.h"

namespace ooze::cpu {

struct IslandStep {
    std::span<const Member> members;
    const StepPlan& plan;
    const Level& level;
    const Kernels& kernels;
    Threads& threads;
    std::span<const GooCommands> goo_commands;
    std::span<const BodyState> states;
    std::span<const float> mold_values;
    std::span<mat4> loads; ///< sums for each of the plan's watches, which are added to
};

/// Takes the bodies of one island through a step, and leaves its last substep in `grid`.
void step_island(const IslandStep& step, Grid& grid, Profile& profile);

/// Leaves the bodies' masses and walls in `grid`, and moves nothing. Needs no orders, states or molds.
void survey_island(const IslandStep& step, Grid& grid);

} // namespace ooze::cpu
