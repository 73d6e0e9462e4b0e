#pragma once

#include "bench/timed_world.h"

namespace bench {

/// The slowest step against the median, in scenes that are hardest for navigation.
Json bench_navigation();

} // namespace bench
