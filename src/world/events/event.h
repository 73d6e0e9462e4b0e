#pragma once

#include "core/body_name.h"
#include "core/math.h"

namespace ooze {

inline OozeEvent event_at(OozeEventKind kind, OozeBody body, dvec3 point, vec3 normal, double size,
                          OozeBody other = {}) {
    return {.point = {point.x, point.y, point.z},
            .normal = {normal.x, normal.y, normal.z},
            .kind = kind,
            .body = body,
            .other = other,
            .size = float(size)};
}

} // namespace ooze
