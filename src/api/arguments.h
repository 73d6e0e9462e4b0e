// Checks of the numbers that commands take.
#pragma once

#include <fmt/core.h>

#include "api/boundary.h"

namespace ooze::api {

inline constexpr double kFar = 1e7, kFast = 1e4; // as in the settings

inline double number_within(double value, const char* name, double least, double most) {
    if (value >= least && value <= most) return value;
    throw Error(OOZE_BAD_ARGUMENT,
                fmt::format("{} is {:g} but must be a number from {:g} to {:g}", name, value, least, most), name);
}

template <class T>
dvec3 vector_within(const T* values, const char* name, double limit) {
    dvec3 vector = load3(&required(values, name));
    for (int axis = 0; axis < 3; ++axis) number_within(vector[axis], name, -limit, limit);
    return vector;
}

template <class T>
std::optional<dvec3> vector_if_given(const T* values, const char* name, double limit) {
    return values != nullptr ? std::optional(vector_within(values, name, limit)) : std::nullopt;
}

inline dvec3 unit_vector(const float* values, const char* name) {
    const dvec3 vector = vector_within(values, name, 1e30);
    if (length(vector) > 1e-30) return normalize(vector);
    throw Error(OOZE_BAD_ARGUMENT, fmt::format("{} is zero but must point somewhere, as in [1, 0, 0]", name), name);
}

} // namespace ooze::api
