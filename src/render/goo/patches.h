#pragma once

#include "render/render_scene.h"
#include "render/view.h"

namespace ooze::render {

/// Patches that do not overlap.
struct Layer {
    int first = 0, end = 0;
    ivec2 groups{0}; ///< of pixels, and of particles
    bool is_clear_and_marched = true;
    int filter_passes = 0; ///< over its splats; near ones need a second round
};

/// The bodies in view, from back to front, so that each finds those behind it already in the picture.
struct Arrangement {
    Vector<Patch> patches;
    Vector<Layer> layers;
};

bool is_splat(const Subject& subject, const HostView& view);
Arrangement arrange(const RenderScene& subjects, const HostView& view);

} // namespace ooze::render
