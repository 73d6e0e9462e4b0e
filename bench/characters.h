// The cost of goo as a character. Each benchmark compares worlds whose frames are interleaved.
#pragma once

#include "bench/timed_world.h"

namespace bench {

/// A body with a mold and eyes against plain goo, both standing and both driven.
Json bench_character(const stage::BackendOptions& backend_options, int frames);
/// The default slime's walk against one that glides and is firm, and a mold with 50 moving bones against a rigid one.
Json bench_alive(const stage::BackendOptions& backend_options, int frames);
/// 64 bodies of 4,000 particles against one of 256,000.
Json bench_crowd(const stage::BackendOptions& backend_options, int frames);
/// Sleeping bodies against waking ones, alone and beside one that is awake.
Json bench_sleep(const stage::BackendOptions& backend_options, int frames);

} // namespace bench
