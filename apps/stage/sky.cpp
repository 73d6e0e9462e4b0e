// Ramamoorthi and Hanrahan 2001, "An efficient representation for irradiance environment maps".
#include "stage/sky.h"

namespace stage {
namespace {

using glm::exp, glm::max, glm::mix;
#include "stage/sky.glsl"

constexpr int kDirections = 4096;
constexpr float kPi = glm::pi<float>();
constexpr std::array<float, 9> kBasis = {0.282095f, 0.488603f, 0.488603f, 0.488603f, 1.092548f,
                                         1.092548f, 0.315392f, 1.092548f, 0.546274f};
constexpr std::array<float, 9> kCosineLobe = {1, 2 / 3.0f, 2 / 3.0f, 2 / 3.0f, 0.25f, 0.25f, 0.25f, 0.25f, 0.25f};

/// Evenly over the sphere, from the top down.
vec3 direction_at(int i) {
    const double y = 1 - (2.0 * i + 1) / kDirections, angle = 2.399963229728653 * i, ring = std::sqrt(1 - y * y);
    return dvec3(ring * std::cos(angle), y, ring * std::sin(angle));
}

} // namespace

SkyHarmonics project_sky(const Lighting& lighting, bool has_floor) {
    constexpr float kSolidAngle = 4 * kPi / kDirections;
    vec3 on_floor = lighting.sun_irradiance * max(-lighting.sun_direction.y, 0.0f);
    SkyHarmonics sky{};
    for (int i = 0; i < kDirections; ++i) {
        const vec3 d = direction_at(i);
        const vec3 radiance = has_floor && d.y < 0 ? on_floor * (0.85f * kFloorAlbedo / kPi)
                                                   : sky_radiance(d, uniform_sky(lighting), -lighting.sun_direction);
        on_floor += radiance * max(d.y, 0.0f) * kSolidAngle;
        const std::array<float, 9> shape = {
            1, d.y, d.z, d.x, d.x * d.y, d.y * d.z, 3 * d.z * d.z - 1, d.x * d.z, d.x * d.x - d.y * d.y};
        for (int k = 0; k < 9; ++k) sky.radiance[k] += radiance * (kBasis[k] * shape[k] * kSolidAngle);
    }
    for (int k = 0; k < 9; ++k) sky.reflected[k] = sky.radiance[k] * kBasis[k] * kCosineLobe[k];
    return sky;
}

} // namespace stage
