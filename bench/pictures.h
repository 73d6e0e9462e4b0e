#pragma once

#include "bench/timed_world.h"

namespace bench {

/// The library's passes for one slime with eyes, bubbles and a caustic: close up, in the middle distance in both
/// styles, and out of view.
Json bench_render();

/// The close-up of bench_render() on two runners in turn.
Json compare_close_ups(const OozeGpuRunner& first, const OozeGpuRunner& second);

} // namespace bench
