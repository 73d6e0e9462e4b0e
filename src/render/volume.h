#pragma once

#include <optional>

#include "render/layout.h"
#include "render/pass_timer.h"
#include "render/subjects.h"

namespace ooze::render {

/// Every body in the form that rays are traced through: its blurred fill, bounds, eyes and bubbles.
class Volume {
public:
    Volume(gpu::Queue& queue, PassTimer& timer);

    /// False if the solver has no grid to draw. The fill is filtered only once for each step.
    bool update(const Subjects& subjects, dvec3 eye);

    /// For the items from `first` up to `end`.
    DrawConstants constants(int first, int end) const;
    /// For march.glsl.
    gpu::Bindings surface() const;
    gpu::Binding eyes() const { return eyes_.read_at(kEyesSlot); }
    gpu::Binding bubbles() const { return bubbles_.read_at(kBubblesSlot); }
    gpu::Binding points() const { return read(kPointsSlot, fill_.points); }
    gpu::Binding flows() const { return {kFlowAtlasSlot, OOZE_GPU_SAMPLE_IMAGE, flow_atlas_.id()}; }
    /// For debug views.
    gpu::Bindings raw() const { return {read(kNodesSlot, fill_.nodes), read(kStatesSlot, fill_.states)}; }

private:
    void pose(const Subjects& subjects, dvec3 eye);
    void make_bricks(bool has_old_ones);
    /// `most` is of any one body.
    void place_bubbles(int bodies, int most);

    gpu::Queue& queue_;
    PassTimer& timer_;
    gpu::Buffer entries_, bodies_, eyes_, bubbles_;
    gpu::Image atlas_, flow_atlas_;
    int atlas_layers_ = 0;
    FillView fill_;
    uint64_t steps_ = 0;
    std::optional<uint64_t> revision_;
    dvec3 eye_{0};
};

} // namespace ooze::render
