#pragma once

#include "core/math.h"

namespace ooze::crawl {

#include "crawl/layout.glsl"

} // namespace ooze::crawl
