#pragma once

#include "bench/timed_world.h"

namespace bench {

/// Making the maps of sheets from 256 to 4,096 pixels across.
Json bench_sprite_maps();
/// 1,000 rippling sprites, beside plain alpha-blended ones.
Json bench_sprite_drawing();

} // namespace bench
