#pragma once

#include "bench/contender.h"

namespace bench {

/// The slowest step beside the median, where navigation has most to do.
Json bench_navigation();

} // namespace bench
