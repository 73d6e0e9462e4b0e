#pragma once

#include "core/archive.h"

namespace ooze {

/// See ooze_body_set_draw_layers().
struct DrawLayers {
    uint32_t picture = 1, shadow = 1;

    void serialize(Archive& archive) {
        archive("picture", picture);
        archive("shadow", shadow);
    }
};

} // namespace ooze
