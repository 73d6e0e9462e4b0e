// Mesh crawlers with trails, which chase moving targets about a yard with pillars and stepped terraces.
#pragma once

#include "bench/contender.h"

namespace bench {

/// A step of 1,000 on one thread, against Detour's crowd.
Json bench_crawl();
/// The memory that 100 hold, as an hour goes by.
Json bench_crawl_hour();
/// Drawing 1,000, against the same meshes when rigid and plainly lit.
Json bench_crawl_drawing();

} // namespace bench
