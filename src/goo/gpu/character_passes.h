#pragma once

#include "goo/gpu/passes.h"

namespace ooze::gpu_goo {

/// The dispatches before and after a step's substeps: steering, the body frame and the sockets.
class CharacterPasses {
public:
    CharacterPasses(gpu::Queue& queue, Passes& passes);

    /// Expects Passes::upload().
    void steer(const Stored& stored, const StepPlan& plan, const StepInput& input);
    /// Expects Passes::take_transfers().
    void observe(const Stored& stored, const StepInput& input);
    /// Expects Passes::finish_step().
    void place_sockets(const Stored& stored, const StepInput& input);

    MoldBuffers mold_buffers() const { return {directions_, molds_}; }
    size_t memory() const { return directions_.size() + tallies_.size(); }

private:
    gpu::Queue& queue_;
    Passes& passes_;
    gpu::Buffer directions_, molds_, tallies_;
    uint64_t mold_revision_ = 0; ///< of those uploaded
};

} // namespace ooze::gpu_goo
