#pragma once

#include "bench/contender.h"

namespace bench {

/// Small and large particles, against rasterized quads.
Json bench_particles();

} // namespace bench
