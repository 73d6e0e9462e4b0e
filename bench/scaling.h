#pragma once

#include "bench/timed_world.h"

namespace bench {

/// Creating, querying and destroying 1,000 and 10,000 of each kind of body.
Json bench_scaling();

} // namespace bench
