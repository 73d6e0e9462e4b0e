// Godot's plain types, laid out as its single-precision builds have them.
#pragma once

#include <cstdint>
#include <glm/glm.hpp>
#include <glm/gtc/quaternion.hpp>
#include <glm/gtc/type_ptr.hpp>

namespace godot {

using glm::dvec3, glm::ivec2, glm::ivec3, glm::mat3, glm::mat4, glm::vec2, glm::vec3, glm::vec4;

using ObjectId = uint64_t;

struct Rid {
    uint64_t number = 0;
    explicit operator bool() const { return number != 0; }
    auto operator<=>(const Rid&) const = default;
};

/// A colour in sRGB.
struct Color {
    vec4 rgba;

    vec4 linear() const {
        const vec3 rgb = rgba;
        return {mix(rgb / 12.92f, pow((rgb + 0.055f) / 1.055f, vec3(2.4f)), greaterThan(rgb, vec3(0.04045f))), rgba.a};
    }
    static Color of_linear(vec4 light) {
        const vec3 rgb = light, encoded = 1.055f * pow(rgb, vec3(1 / 2.4f)) - 0.055f;
        return {{mix(rgb * 12.92f, encoded, greaterThan(rgb, vec3(0.0031308f))), light.a}};
    }
};

struct Quaternion {
    vec4 xyzw{0, 0, 0, 1};

    static Quaternion of(const mat3& rotation) {
        const glm::quat unit = normalize(quat_cast(rotation));
        return {{unit.x, unit.y, unit.z, unit.w}};
    }
    mat3 matrix() const { return mat3_cast(glm::quat(xyzw.w, xyzw.x, xyzw.y, xyzw.z)); }
};

struct Basis {
    mat3 rows{1};
};

struct Transform3D {
    mat3 rows{1};
    vec3 origin{0};

    static Transform3D of(const mat3& axes, vec3 origin) { return {transpose(axes), origin}; }
    mat3 axes() const { return transpose(rows); }
    vec3 operator*(vec3 point) const { return point * rows + origin; }
    Transform3D operator*(const Transform3D& inner) const { return {inner.rows * rows, *this * inner.origin}; }
    bool operator==(const Transform3D&) const = default;

    /// The rotation part, which is valid even for a mirrored or flat transform.
    mat3 rotation() const {
        const mat3 all = axes();
        const vec3 x = normalize(all[0]), z = normalize(cross(x, all[1]));
        return any(isnan(z)) ? mat3(1) : mat3(x, cross(z, x), z);
    }
    /// The scale and shear that remain without the rotation and the origin.
    Transform3D stretch() const { return of(transpose(rotation()) * axes(), vec3(0)); }
};

struct Transform2D {
    glm::mat2 axes{1};
    vec2 origin{0};

    vec2 operator*(vec2 point) const { return axes * point + origin; }
    Transform2D operator*(const Transform2D& inner) const { return {axes * inner.axes, *this * inner.origin}; }
    bool operator==(const Transform2D&) const = default;
};

struct Rect2 {
    vec2 position, size;
};

struct Plane {
    vec3 normal;
    float distance;
};

struct GodotAabb {
    vec3 position{0}, size{0};

    static GodotAabb between(vec3 low, vec3 high) { return {low, high - low}; }
    vec3 end() const { return position + size; }
    vec3 center() const { return position + 0.5f * size; }
    GodotAabb grown(float by) const { return {position - by, size + 2 * by}; }
    GodotAabb merged(const GodotAabb& other) const {
        return between(min(position, other.position), max(end(), other.end()));
    }
    GodotAabb shifted(vec3 by) const { return {position + by, size}; }
    GodotAabb transformed(const Transform3D& transform) const {
        const vec3 extent = size * mat3(abs(transform.rows[0]), abs(transform.rows[1]), abs(transform.rows[2]));
        return {transform * center() - extent / 2.0f, extent};
    }
    bool contains(const GodotAabb& other) const {
        return all(lessThanEqual(position, other.position)) && all(lessThanEqual(other.end(), end()));
    }
    bool touches(const GodotAabb& other) const {
        return all(lessThanEqual(max(position, other.position), min(end(), other.end())));
    }
};

/// Conversions to and from the arrays of the library's C API.
template <class T>
vec3 load3(const T* values) {
    return {values[0], values[1], values[2]};
}

template <int Count, class From, class To>
void store(const glm::vec<Count, From>& vector, To* values) {
    for (int i = 0; i < Count; ++i) values[i] = To(vector[i]);
}

template <class To>
struct Triple {
    explicit Triple(vec3 vector) { store(vector, values); }
    operator const To*() const { return values; }
    To values[3];
};
using Doubles = Triple<double>;
using Floats = Triple<float>;

} // namespace godot
