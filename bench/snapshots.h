#pragma once

#include "bench/contender.h"

namespace bench {

/// Saving and loading the benchmark's ball on the CPU, beside a step of it.
Json bench_snapshots();

} // namespace bench
