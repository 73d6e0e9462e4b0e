// Mesh crawlers with trails, which chase moving targets about a yard with pillars and stepped terraces.
#pragma once

#include "bench/timed_world.h"

namespace bench {

/// A step of 1,000 crawlers on one thread, against Detour's crowd.
Json bench_crawl();
/// The memory that 100 crawlers hold over a simulated hour.
Json bench_crawl_hour();
/// Drawing 1,000 crawlers, against the same meshes drawn rigid and plainly lit.
Json bench_crawl_drawing();

} // namespace bench
