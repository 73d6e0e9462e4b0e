// The checks that the generated entry points apply to arguments. Each throws an Error that names the argument.
#pragma once

#include <fmt/format.h>

#include "api/boundary.h"
#include "core/quaternion.h"

namespace ooze::api {

using glm::dvec4;

inline constexpr double kMaxCoordinate = 1e7; // m
inline constexpr double kMaxSpeed = 1e4;      // m/s

template <class T>
T* non_null(T* pointer, const char* name) {
    if (pointer == nullptr) throw Error(OOZE_BAD_ARGUMENT, std::string(name) + " is null");
    return pointer;
}

template <class Number>
Number number_within(Number value, const char* name, double min, double max) {
    if (value >= min && value <= max) return value;
    throw Error(OOZE_BAD_ARGUMENT,
                fmt::format("{} is {:g} but must be a number from {:g} to {:g}", name, double(value), min, max), name);
}

template <int kCount, class Number>
glm::vec<kCount, double> vector_within(const Number* values, const char* name, double min, double max) {
    non_null(values, name);
    glm::vec<kCount, double> vector;
    for (int i = 0; i < kCount; ++i) vector[i] = number_within(values[i], name, min, max);
    return vector;
}

inline dvec3 unit_vector(const float* values, const char* name) {
    const dvec3 vector = vector_within<3>(values, name, -1e30, 1e30);
    if (length(vector) > 1e-30) return normalize(vector);
    throw Error(OOZE_BAD_ARGUMENT, fmt::format("{} is zero but must point somewhere, as in [1, 0, 0]", name), name);
}

inline glm::dquat unit_quaternion(const float* values, const char* name) {
    return quaternion_from(non_null(values, name));
}

/// The change of velocity that an impulse gives a body. Throws if that is beyond any speed that a body may have.
inline dvec3 velocity_change(dvec3 impulse, double mass) {
    return vector_within<3>(&impulse.x, "impulse", -kMaxSpeed * mass, kMaxSpeed * mass) / mass;
}

/// Hands the caller an array that the world keeps.
template <class T>
void lend(std::span<const T> items, const T** first, size_t* count) {
    *first = items.data();
    *count = items.size();
}

} // namespace ooze::api
