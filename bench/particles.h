#pragma once

#include "bench/timed_world.h"

namespace bench {

/// Small and large particles, against rasterized quads.
Json bench_particles();

} // namespace bench
