// The cost of strings, tack and taps.
#pragma once

#include "bench/timed_world.h"

namespace bench {

/// The step and the drawing of the default slime as it hops, against one that neither sticks nor strings.
Json bench_strings();
/// A tap that runs into a drain for ten minutes.
Json bench_tap(const stage::BackendOptions& backend_options, int frames);

} // namespace bench
