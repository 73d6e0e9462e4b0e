#pragma once

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/gtc/quaternion.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <glm/mat4x4.hpp>

namespace stage {

using glm::dmat4, glm::dquat, glm::dvec3, glm::make_vec3, glm::mat4, glm::vec2, glm::vec3, glm::vec4;

inline constexpr float kPi = glm::pi<float>();

/// The size of an image, in pixels.
struct Size {
    uint32_t width, height;

    size_t pixels() const { return size_t(width) * height; }
    bool operator==(const Size&) const = default;
};

/// Copies a vector into an array of three numbers of the C API.
template <class Vector, class T>
void put3(const Vector& vector, T* values) {
    for (int axis = 0; axis < 3; ++axis) values[axis] = T(vector[axis]);
}

/// Copies a colour, or a quaternion's x, y, z and w, into an array of four floats.
template <class Vector>
void put4(const Vector& vector, float* values) {
    values[0] = vector.x;
    values[1] = vector.y;
    values[2] = vector.z;
    values[3] = vector.w;
}

} // namespace stage
