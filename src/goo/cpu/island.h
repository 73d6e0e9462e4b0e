#pragma once

#include "core/profile.h"
#include "goo/cpu/fields.h"
#include "goo/plan.h"

namespace ooze::cpu {

struct IslandStep {
    std::span<const Member> members;
    const StepPlan& plan;
    Contacts level;
    const Kernels& kernels;
    Threads& threads;
};

/// Takes the bodies of one island through a step, and leaves its last substep in `grid`.
void step_island(const IslandStep& step, Grid& grid, Profile& profile);

} // namespace ooze::cpu
