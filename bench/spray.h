#pragma once

#include "bench/timed_world.h"

namespace bench {

/// Water that is dropped from 2 m and spreads, and a bullet that passes the default slime.
Json bench_spray(const stage::BackendOptions& backend_options, int frames);

} // namespace bench
