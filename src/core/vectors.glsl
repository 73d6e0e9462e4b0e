// Vector operations that GLSL lacks. Compiles as GLSL and as C++.
#ifndef OOZE_CORE_VECTORS_GLSL
#define OOZE_CORE_VECTORS_GLSL
#include "core/shared.glsl"

// Rodrigues' formula. `rotation` is the axis times the angle in radians.
SHARED vec3 rotate_by(vec3 v, vec3 rotation) {
    float angle = length(rotation);
    if (angle < 1e-9f) return v;
    vec3 axis = rotation / angle;
    return v * cos(angle) + cross(axis, v) * sin(angle) + axis * (dot(axis, v) * (1.0f - cos(angle)));
}

// The part of a vector in the plane with this unit normal.
SHARED vec3 project_on_plane(vec3 v, vec3 normal) { return v - normal * dot(v, normal); }

SHARED vec3 limit_length(vec3 v, float max_length) { return v * min(max_length / max(length(v), 1e-12f), 1.0f); }

// The unit vector along `v`, or `otherwise` if `v` is too short to have a direction.
SHARED vec3 normalize_or(vec3 v, vec3 otherwise) { return dot(v, v) > 1e-12f ? normalize(v) : otherwise; }

#endif
