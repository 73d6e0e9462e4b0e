#pragma once

#include "bench/timed_world.h"

namespace bench {

/// The host's time to get a goo's mesh: after a step, and in a frame with no step.
Json bench_mesh(const stage::BackendOptions& backend_options, int frames);

} // namespace bench
