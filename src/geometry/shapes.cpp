#include "geometry/shapes.h"

#include <cmath>

#include "core/error.h"

namespace ooze {
namespace {

/// A resting drop: a dome with a flatter underside. The distance is that of an ellipsoid, to first order.
float blob(vec3 p) {
    const vec3 radii(1, p.y > 0 ? 0.95f : 0.6f, 1);
    const float level = length(p / radii), slope = length(p / (radii * radii));
    const float inside = min(0.6f + p.y, 0.95f - p.y); // near the centre, the top or the bottom is nearest
    return max(level * (level - 1) / max(slope, 1e-9f), -inside);
}

float cube(vec3 p) {
    const vec3 beyond = abs(p) - 0.85f;
    return length(max(beyond, 0.0f)) + min(max_of(beyond), 0.0f) - 0.15f;
}

float donut(vec3 p) { return length(vec2(length(vec2(p.x, p.z)) - 2.0f / 3, p.y)) - 1.0f / 3; }

float pill(vec3 p) { return length(vec3(p.x - clamp(p.x, -0.55f, 0.55f), p.y, p.z)) - 0.45f; }

/// Five tapering arms in the ground plane, one of which points back.
float star(vec3 p) {
    constexpr float kArm = 0.8f;
    constexpr vec2 kSecondArm(0.30901699f, 0.95105652f), kThirdArm(-0.80901699f, 0.58778525f); // 72 and 144 degrees
    const vec2 flat(-p.z, abs(p.x));
    const float forward = max(flat.x, max(dot(flat, kSecondArm), dot(flat, kThirdArm)));
    const vec2 in_arm(forward, sqrt(max(dot(flat, flat) - forward * forward, 0.0f)));
    const float along = clamp(in_arm.x, 0.0f, kArm);
    return length(vec3(in_arm.x - along, p.y, in_arm.y)) - mix(0.38f, 0.18f, along / kArm);
}

float sphere(vec3 p) { return length(p) - 1; }

} // namespace

ImplicitShape built_in_shape(OozeShape shape) {
    const auto within = [](float (*distance)(vec3), vec3 half_size, double volume) {
        return ImplicitShape{distance, {-half_size, half_size}, volume, true};
    };
    const auto ball = [](double radius) { return 4 * kPi / 3 * radius * radius * radius; };
    switch (shape) {
        case OOZE_SHAPE_BLOB: return within(blob, vec3(1), ball(1) * (0.95 + 0.6) / 2);
        case OOZE_SHAPE_CUBE:
            return within(cube, vec3(1), 1.7 * (1.7 * (1.7 + 6 * 0.15) + 3 * kPi * 0.15 * 0.15) + ball(0.15));
        case OOZE_SHAPE_DONUT: return within(donut, {1, 0.34f, 1}, 4 * kPi * kPi / 27);
        case OOZE_SHAPE_PILL: return within(pill, {1, 0.45f, 0.45f}, 1.1 * kPi * 0.45 * 0.45 + ball(0.45));
        case OOZE_SHAPE_STAR: return within(star, {1, 0.38f, 1}, 0.731); // integrated numerically
        default: return within(sphere, vec3(1), ball(1));
    }
}

double measure_volume(const ImplicitShape& shape) {
    constexpr int kSteps = 64;
    if (shape.volume > 0) return shape.volume;
    const vec3 step = shape.bounds.size() / float(kSteps);
    int inside = 0;
    for (int i = 0; i < kSteps * kSteps * kSteps; ++i) {
        const ivec3 point(i % kSteps, i / kSteps % kSteps, i / (kSteps * kSteps));
        inside += shape.field(shape.bounds.low + (vec3(point) + 0.5f) * step) < 0 ? 1 : 0;
    }
    const vec3 size = shape.bounds.size();
    if (inside <= kSteps * kSteps * kSteps / 1000 || min(size.x, min(size.y, size.z)) < 1e-4f * max_of(size)) {
        throw Error(OOZE_BAD_ARGUMENT, "the shape encloses no volume; it needs a mesh with an inside", "shape");
    }
    return double(inside) * step.x * step.y * step.z;
}

} // namespace ooze
