#include "draw/sky.h"

#include <godot_shaders.h>

#include <cstring>
#include <glm/gtc/constants.hpp>

#include "bind/category_timer.h"

namespace godot {
namespace {

constexpr ivec2 kPanoramaSize(256, 128);
constexpr int kFramesBetweenChecks = 30;

/// Hashes every stored property of a resource.
uint32_t hash_resource(const Variant& resource) {
    constexpr int kStored = 2;
    if (resource.is_null()) return 0;
    const Variant values = Variant::array();
    for (const Variant& property : resource.call("get_property_list").items()) {
        if ((property.get("usage").integer() & kStored) != 0)
            values.call("push_back", resource.call("get", property.get("name")));
    }
    return values.hash();
}

uint32_t hash_sky(const Variant& environment, vec4 sun) {
    const Variant sky = environment.get("sky");
    return Variant::array({environment.get("background_mode"), environment.get("background_color"),
                           environment.get("background_energy_multiplier"), environment.get("ambient_light_source"),
                           environment.get("ambient_light_color"), environment.get("ambient_light_energy"),
                           environment.get("ambient_light_sky_contribution"), environment.get("sky_rotation"),
                           sky.is_null() ? Variant() : hash_resource(sky.get("sky_material")),
                           sky.is_null() ? vec4(0) : round(sun * 20.0f)})
        .hash();
}

/// The direction through the centre of a pixel of the library's panorama.
vec3 direction_of(ivec2 pixel) {
    const vec2 uv = (vec2(pixel) + 0.5f) / vec2(kPanoramaSize);
    const float azimuth = glm::two_pi<float>() * (uv.x - 0.5f), polar_angle = glm::pi<float>() * uv.y;
    return {std::sin(polar_angle) * std::sin(azimuth), std::cos(polar_angle),
            -std::sin(polar_angle) * std::cos(azimuth)};
}

/// The index of the pixel for a direction in Godot's panorama, which has +Z in the middle and +X to the right.
size_t baked_pixel_index(vec3 direction) {
    const vec2 uv(std::atan2(-direction.x, -direction.z) / glm::two_pi<float>() + 1,
                  std::acos(std::clamp(direction.y, -1.0f, 1.0f)) / glm::pi<float>());
    const ivec2 pixel = uv * vec2(kPanoramaSize);
    return size_t(std::min(pixel.y, kPanoramaSize.y - 1)) * kPanoramaSize.x + pixel.x % kPanoramaSize.x;
}

std::array<float, 9> harmonics_at(vec3 d) {
    return {0.282095f,
            0.488603f * d.y,
            0.488603f * d.z,
            0.488603f * d.x,
            1.092548f * d.x * d.y,
            1.092548f * d.y * d.z,
            0.315392f * (3 * d.z * d.z - 1),
            1.092548f * d.x * d.z,
            0.546274f * (d.x * d.x - d.y * d.y)};
}

} // namespace

SkyBaker::~SkyBaker() {
    guarded([&] { fill(vec3(0)); });
}

void SkyBaker::fill(vec3 color) {
    const OozeGpuCommand destroy = {OOZE_GPU_DESTROY, {.destroy = {std::exchange(current_.panorama, 0)}}};
    if (destroy.as.destroy.resource != 0) runner_.submit({&destroy, 1});
    current_.harmonics = {color / harmonics_at({})[0]};
}

void SkyBaker::upload(std::span<const vec4> pixels) {
    const OozeGpuId buffer = runner_.new_id(), image = current_.panorama = runner_.new_id();
    const OozeGpuBinding bindings[] = {{0, OOZE_GPU_READ_BUFFER, buffer}, {1, OOZE_GPU_WRITE_IMAGE, image}};
    const OozeGpuCommand commands[] = {
        {OOZE_GPU_CREATE_BUFFER, {.create_buffer = {buffer, pixels.size_bytes()}}},
        {OOZE_GPU_CREATE_IMAGE, {.create_image = {image, kPanoramaSize.x, kPanoramaSize.y, 1, OOZE_GPU_RGBA16F}}},
        {OOZE_GPU_UPLOAD, {.upload = {buffer, 0, pixels.size_bytes(), pixels.data()}}},
        {OOZE_GPU_DISPATCH,
         {.dispatch = {&shaders::panorama_comp,
                       {bindings, nullptr, 2, 0},
                       {kPanoramaSize.x / 8, kPanoramaSize.y / 8, 1}}}},
        {OOZE_GPU_DESTROY, {.destroy = {buffer}}}};
    runner_.submit(commands);
}

bool SkyBaker::bake(const Variant& environment) {
    Variant bytes;
    {
        const CategoryTimer stall(TimeCategory::kWaiting);
        const Variant image =
            rendering_server().call("environment_bake_panorama", environment.rid(), false, kPanoramaSize);
        if (!image.is_null()) bytes = image.call("get_data");
    }
    const std::span baked = bytes.span<uint8_t>();
    std::vector<vec4> pixels(size_t(kPanoramaSize.x) * kPanoramaSize.y);
    if (baked.size() != pixels.size() * sizeof(vec4)) return false;

    fill(vec3(0));
    const mat3 inverse_rotation =
        Variant::make(kTypeOf<Basis>).call("from_euler", environment.get("sky_rotation")).as<Basis>().rows;
    const float pixel_angle = glm::two_pi<float>() * glm::pi<float>() / float(pixels.size());
    for (int i = 0; i < int(pixels.size()); ++i) {
        const vec3 direction = direction_of({i % kPanoramaSize.x, i / kPanoramaSize.x});
        std::memcpy(&pixels[i], &baked[sizeof(vec4) * baked_pixel_index(inverse_rotation * direction)], sizeof(vec4));
        pixels[i] = any(isnan(pixels[i])) ? vec4(0) : clamp(pixels[i], 0.0f, 6e4f);
        const vec3 light = vec3(pixels[i]) * (pixel_angle * length(vec2(direction.x, direction.z)));
        for (int term = 0; const float harmonic : harmonics_at(direction))
            current_.harmonics[term++] += harmonic * light;
    }
    upload(pixels);
    return true;
}

const SkyAndFog& SkyBaker::update(const Variant& environment, vec4 sun) {
    if (std::exchange(environment_, environment.id()) != environment.id()) {
        frames_to_wait_ = 0;
        sky_hash_ = 0;
    }
    if (environment.is_null()) {
        fill(rendering_server().call("get_default_clear_color").as<Color>().linear());
        current_.fog_density = 0;
        return current_;
    }
    current_.fog_density = environment.get("fog_enabled").is_true() && environment.get("fog_mode").integer() == 0
                               ? std::max(environment.get("fog_density").number(), 0.0f)
                               : 0;
    current_.fog_color = max(
        vec3(environment.get("fog_light_color").as<Color>().linear()) * environment.get("fog_light_energy").number(),
        0.0f);
    // Godot's own copy of the sky is ready only after Godot has drawn a frame with the change.
    if (!std::exchange(has_drawn_, false) && needs_bake_) return current_;
    if (std::exchange(needs_bake_, false) && !bake(environment)) sky_hash_ = 0;
    if (frames_to_wait_-- > 0) return current_;
    const uint32_t sky_hash = hash_sky(environment, sun);
    needs_bake_ = std::exchange(sky_hash_, sky_hash) != sky_hash;
    frames_to_wait_ = kFramesBetweenChecks;
    return current_;
}

} // namespace godot
