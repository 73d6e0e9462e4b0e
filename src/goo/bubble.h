#pragma once

#include "core/math.h"

namespace ooze {

#include "goo/bubble.glsl"

} // namespace ooze
