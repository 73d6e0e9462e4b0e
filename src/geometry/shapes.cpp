#include "geometry/shapes.h"

#include <cmath>

#include "core/error.h"

namespace ooze {
namespace {

/// A resting drop: a dome with a flatter underside.
float blob(vec3 p) { return length(vec3(p.x, p.y / (p.y > 0 ? 0.95f : 0.6f), p.z)) - 1; }

float cube(vec3 p) {
    const vec3 beyond = abs(p) - 0.85f;
    return length(max(beyond, 0.0f)) + min(max_of(beyond), 0.0f) - 0.15f;
}

float donut(vec3 p) { return length(vec2(length(vec2(p.x, p.z)) - 2.0f / 3, p.y)) - 1.0f / 3; }

float pill(vec3 p) { return length(vec3(p.x - clamp(p.x, -0.55f, 0.55f), p.y, p.z)) - 0.45f; }

/// Five tapering arms in the ground plane, one of which points back.
float star(vec3 p) {
    constexpr float kSector = float(2 * kPi / 5), kArm = 0.8f;
    const float angle = std::remainder(std::atan2(p.x, -p.z), kSector);
    const vec2 in_arm = length(vec2(p.x, p.z)) * vec2(cos(angle), sin(angle));
    const float along = clamp(in_arm.x, 0.0f, kArm);
    return length(vec3(in_arm.x - along, p.y, in_arm.y)) - mix(0.38f, 0.18f, along / kArm);
}

float sphere(vec3 p) { return length(p) - 1; }

} // namespace

ImplicitShape built_in_shape(OozeShape shape) {
    const auto within = [](float x, float y, float z) { return Box<float>{-vec3(x, y, z), vec3(x, y, z)}; };
    switch (shape) {
        case OOZE_SHAPE_BLOB: return {blob, within(1, 1, 1)};
        case OOZE_SHAPE_CUBE: return {cube, within(1, 1, 1)};
        case OOZE_SHAPE_DONUT: return {donut, within(1, 0.34f, 1)};
        case OOZE_SHAPE_PILL: return {pill, within(1, 0.45f, 0.45f)};
        case OOZE_SHAPE_STAR: return {star, within(1, 0.38f, 1)};
        default: return {sphere, within(1, 1, 1)};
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
