#pragma once

#include "goo/cpu/grid.h"
#include "goo/solver.h"

namespace ooze::cpu {

/// The CPU solver's goo in GPU buffers, for drawing.
class UploadedFill {
public:
    explicit UploadedFill(gpu::Queue& queue)
        : table_(queue), keys_(queue), nodes_(queue), flows_(queue), states_(queue), points_(queue) {}

    /// Expects scattered grids, and a plan from plan_survey().
    FillView upload(std::span<const Grid> grids, std::span<const BodyState> states, const StepPlan& plan,
                    const Level& level);

private:
    gpu::Buffer table_, keys_, nodes_, flows_, states_, points_;
};

} // namespace ooze::cpu
