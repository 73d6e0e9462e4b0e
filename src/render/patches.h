#pragma once

#include "render/subjects.h"
#include "render/view.h"

namespace ooze::render {

/// Patches that do not overlap.
struct Layer {
    int first = 0, end = 0;
    ivec2 groups{0}; ///< of pixels, and of particles
    bool has_splats = false;
};

/// The bodies in view, from back to front, so that each finds those behind it already in the picture.
struct Arrangement {
    std::vector<Patch> patches;
    std::vector<Layer> layers;
};

Arrangement arrange(const Subjects& subjects, const HostView& view);

} // namespace ooze::render
