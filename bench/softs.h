#pragma once

#include "bench/timed_world.h"

namespace bench {

/// How the time and memory of soft bodies grow with their count.
Json bench_softs();

} // namespace bench
