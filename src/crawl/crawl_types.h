#pragma once

#include "core/math.h"

namespace ooze::crawl {

#include "crawl/crawl_types.glsl"

} // namespace ooze::crawl
