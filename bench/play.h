#pragma once

#include "bench/timed_world.h"

namespace bench {

/// Whole frames of the playground's default scene at 1440p, with no window, while the slime is driven round it.
Json bench_play();

} // namespace bench
