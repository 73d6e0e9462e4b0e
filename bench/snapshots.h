#pragma once

#include "bench/timed_world.h"

namespace bench {

/// Saving and loading the benchmark ball on the CPU, against the time of one step.
Json bench_snapshots();

} // namespace bench
