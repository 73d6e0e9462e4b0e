#pragma once

#include "bench/contender.h"

namespace bench {

/// Small particles and large ones, beside rasterized quads.
Json bench_particles();

} // namespace bench
