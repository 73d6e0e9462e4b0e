#pragma once

#include "goo/body.h"

namespace ooze {

struct Look {
    vec3 absorption;  ///< per metre
    float scattering; ///< per metre
    float ior;
};

/// The definition's presets, scaled to its volume, under the fields that it sets itself.
Substance substance_of(const OozeGooDef& def);
Look look_of(const OozeGooDef& def);

} // namespace ooze
