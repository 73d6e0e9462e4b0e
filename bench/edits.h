// Calls and events that could make one frame slow.
#pragma once

#include "bench/timed_world.h"

namespace bench {

/// Each call that changes the default slime's particles or mold: the call, and the slowest of the steps after it.
Json bench_edits(const stage::BackendOptions& backend_options, int frames);
/// Water that is dropped from 2 m and spreads, and a bullet that passes the default slime.
Json bench_spray(const stage::BackendOptions& backend_options, int frames);

} // namespace bench
