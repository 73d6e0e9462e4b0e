#pragma once

#include "bench/contender.h"

namespace bench {

/// How the time and memory of soft bodies grow with their count.
Json bench_softs();

} // namespace bench
