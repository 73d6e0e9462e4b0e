// GLSL's types and functions in C++. A `.glsl` file that says so compiles as both, so a formula is written once.
#pragma once

#include <ooze/ooze.h>

#include <cmath>
#include <glm/common.hpp>
#include <glm/exponential.hpp>
#include <glm/geometric.hpp>
#include <glm/mat3x3.hpp>
#include <glm/mat4x4.hpp>
#include <glm/matrix.hpp>
#include <glm/packing.hpp>
#include <glm/trigonometric.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>
#include <glm/vector_relational.hpp>
#include <limits>
#include <numbers>
#include <utility>

#include "core/shared.glsl"

#include "core/containers.h"

namespace ooze {

using glm::dvec3, glm::ivec3, glm::ivec4, glm::mat3, glm::mat4, glm::mat3x4, glm::ivec2, glm::uint, glm::uvec2,
    glm::uvec3, glm::bvec4, glm::uvec4, glm::vec2, glm::vec3, glm::vec4;

using glm::abs, glm::all, glm::ceil, glm::clamp, glm::cos, glm::cross, glm::dot, glm::exp2, glm::floor, glm::inverse,
    glm::length, glm::log2, glm::max, glm::min, glm::mix, glm::normalize, glm::packHalf2x16, glm::round, glm::sin,
    glm::smoothstep, glm::sqrt, glm::step, glm::transpose, glm::unpackHalf2x16, glm::atan, glm::exp, glm::outerProduct;

#include "core/vectors.glsl"

inline constexpr double kPi = std::numbers::pi;
inline constexpr double kStep = OOZE_STEP_SECONDS, kEarthGravity = 9.81;
inline constexpr float kFloatStep = OOZE_STEP_SECONDS;

/// The radius of the ball with this volume.
inline double ball_radius(double volume) { return std::cbrt(volume * 3 / (4 * kPi)); }

/// Loads an array of three numbers, as the C API passes a vector.
template <class T>
glm::vec<3, T> load3(const T* values) {
    return {values[0], values[1], values[2]};
}

template <class Triple, class T>
void store3(const Triple& vector, T* values) {
    for (int axis = 0; axis < 3; ++axis) values[axis] = T(vector[axis]);
}

template <class T>
T max_of(const glm::vec<3, T>& v) {
    return max(v.x, max(v.y, v.z));
}

/// An axis-aligned bounding box, empty by default.
template <class T>
struct Box {
    using Point = glm::vec<3, T>;
    Point low{std::numeric_limits<T>::max()};
    Point high{std::numeric_limits<T>::lowest()};

    void include(const Point& point) {
        low = min(low, point);
        high = max(high, point);
    }
    void include(const Box& box) {
        low = min(low, box.low);
        high = max(high, box.high);
    }
    Point size() const { return high - low; }
    Point center() const { return (low + high) / T(2); }
    Box grown(T margin) const { return {low - margin, high + margin}; }
    Box shifted(const Point& by) const { return {low + by, high + by}; }
    bool is_empty() const { return low.x > high.x; }
    bool overlaps(const Box& box) const {
        return low.x <= box.high.x && box.low.x <= high.x && low.z <= box.high.z && box.low.z <= high.z &&
               low.y <= box.high.y && box.low.y <= high.y;
    }
    bool contains(const Box& box) const { return all(lessThanEqual(low, box.low) && lessThanEqual(box.high, high)); }
    bool operator==(const Box&) const = default;
    /// The distances, up to `reach`, at which a ray enters and leaves the box. For a miss, the first is the greater.
    std::pair<T, T> cut(const Point& origin, const Point& direction, T reach) const {
        return intersect_ray(origin, inverse_direction_of(direction), reach);
    }
    /// Computed once for a ray, for intersect_ray() against many boxes.
    static Point inverse_direction_of(const Point& direction) {
        return T(1) / mix(direction, Point(T(1e-30)), equal(direction, Point(0)));
    }
    std::pair<T, T> intersect_ray(const Point& origin, const Point& inverse_direction, T reach) const {
        const Point first = (low - origin) * inverse_direction, last = (high - origin) * inverse_direction;
        return {max(max_of(min(first, last)), T(0)), min(-max_of(-max(first, last)), reach)};
    }
};

/// The length of a vector in the XZ plane.
template <class T>
T horizontal_length(const glm::vec<3, T>& v) {
    return std::sqrt(v.x * v.x + v.z * v.z);
}

/// Returns a definition's field, or the preset's value if the field is OOZE_FROM_PRESET.
inline double given_or(float given, double preset) { return given == OOZE_FROM_PRESET ? preset : given; }

constexpr int divide_up(int count, int by) { return (count + by - 1) / by; }

} // namespace ooze
