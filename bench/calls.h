#pragma once

#include "bench/timed_world.h"

namespace bench {

/// The host's time for each call of the C API that does work, in a CallWorld of scale 1 and of scale 10.
Json bench_calls(const stage::BackendOptions& backend_options, int frames);
/// The calls that bench/peers/interfaces.py also times through each binding, on a slime that is alone on the floor.
Json bench_common_calls();

} // namespace bench
