// Ramamoorthi and Hanrahan 2001, "An efficient representation for irradiance environment maps".
#include "stage/render/sky.h"

#include <glm/gtc/noise.hpp>

namespace stage {
namespace {

using glm::max, glm::mix, glm::smoothstep;

constexpr float kFogHeight = 20; // metres; a finite height lets the sky show overhead through thin fog
constexpr std::array<float, 9> kBasis = {0.282095f, 0.488603f, 0.488603f, 0.488603f, 1.092548f,
                                         1.092548f, 0.315392f, 1.092548f, 0.546274f};
constexpr std::array<float, 9> kCosineLobe = {1, 2 / 3.0f, 2 / 3.0f, 2 / 3.0f, 0.25f, 0.25f, 0.25f, 0.25f, 0.25f};

constexpr Size kDaylightSize = {768, 384};

/// The cloud cover of each pixel of the daylight sky, from 0 to 1. Clouds give a wet surface something to reflect.
std::vector<float> make_clouds() {
    const Panorama sky = {kDaylightSize, {}};
    std::vector<float> clouds(kDaylightSize.pixels());
    for (size_t i = 0; i < clouds.size() / 2; ++i) {
        const vec3 direction = sky.direction_at(i);
        const vec2 overhead = vec2(direction.x, direction.z) / (direction.y + 0.3f);
        float cloud = 0;
        for (const float scale : {1.0f, 2.0f, 4.0f, 8.0f})
            cloud += glm::perlin(1.3f * scale * overhead + 7.3f * scale) / scale;
        clouds[i] = smoothstep(0.22f, 0.6f, cloud) * smoothstep(0.0f, 0.25f, direction.y);
    }
    return clouds;
}

/// The daylight sky's radiance, without the sun's disc.
vec3 daylight(size_t pixel, vec3 direction, vec3 to_sun) {
    static const std::vector<float> kClouds = make_clouds();
    const float height = max(direction.y, 0.0f), glow = std::exp(5 * (dot(direction, to_sun) - 1));
    const vec3 clear =
        mix(vec3(0.1f, 0.22f, 0.55f), vec3(0.62f, 0.7f, 0.8f), std::exp(-4 * height)) + vec3(0.4f, 0.34f, 0.25f) * glow;
    return mix(clear, vec3(1.5f, 1.45f, 1.4f) * (1 + 1.5f * glow), kClouds[pixel]);
}

Panorama open_sky(const Lighting& lighting) {
    if (!lighting.sky_image.pixels.empty()) return lighting.sky_image;
    Panorama sky = {lighting.sky_color ? Size{128, 64} : kDaylightSize, {}};
    sky.pixels.resize(sky.size.pixels());
    for (size_t i = 0; i < sky.pixels.size(); ++i)
        sky.pixels[i] = vec4(
            lighting.sky_color ? *lighting.sky_color : daylight(i, sky.direction_at(i), -lighting.sun_direction), 1);
    return sky;
}

} // namespace

SkyEnvironment::SkyEnvironment(const Lighting& lighting, bool has_floor) : panorama(open_sky(lighting)) {
    // The rows run from the top down, so the light on the floor is summed before the floor's rows are reached.
    vec3 on_floor = lighting.sun_irradiance * max(-lighting.sun_direction.y, 0.0f);
    std::array<dvec3, 9> sums{};
    for (size_t i = 0; i < panorama.pixels.size(); ++i) {
        const vec3 d = panorama.direction_at(i);
        const float solid_angle = panorama.solid_angle_at(i),
                    clear = std::exp(-lighting.fog_density * kFogHeight / max(std::abs(d.y), 1e-3f));
        const bool is_floor = has_floor && d.y < -1e-4f;
        vec3 light =
            is_floor ? on_floor * (0.85f * kFloorAlbedo / kPi) : vec3(panorama.pixels[i]) * lighting.sky_intensity;
        light = mix(lighting.fog_color, light, clear);
        panorama.pixels[i] = vec4(light, 1);
        on_floor += light * max(d.y, 0.0f) * solid_angle;
        const std::array<float, 9> shape = {
            1, d.y, d.z, d.x, d.x * d.y, d.y * d.z, 3 * d.z * d.z - 1, d.x * d.z, d.x * d.x - d.y * d.y};
        for (int k = 0; k < 9; ++k) sums[k] += light * (kBasis[k] * shape[k] * solid_angle);
    }
    for (int k = 0; k < 9; ++k) {
        radiance[k] = sums[k];
        reflected[k] = radiance[k] * kBasis[k] * kCosineLobe[k];
    }
}

} // namespace stage
