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

void serialize_struct(auto& archive, OozeEvent& event) {
    archive("point", event.point);
    archive("normal", event.normal);
    archive("kind", event.kind);
    archive("body", event.body);
    archive("other", event.other);
    archive("speed", event.speed);
    archive("impulse", event.impulse);
    archive("size", event.size);
}

} // namespace ooze
