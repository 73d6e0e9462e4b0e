#include "stage/render/scene_lights.h"

#include <algorithm>
#include <glm/ext/matrix_transform.hpp>

#include "stage/render/stage_types.h"
#include "stage_shaders.h"

namespace stage {
namespace {

// In the shadow atlas, the sun's square is at the top, and the other lights' faces lie in rows below.
constexpr uint32_t kFacesInRow = 8;
constexpr double kMaxSingleFaceAngle = 60; // degrees; a wider spot light has six faces, like a point light
constexpr double kFaceMargin = 1.06;

bool has_one_face(const OozeLight& light) {
    return light.kind == OOZE_LIGHT_SUN || (light.kind == OOZE_LIGHT_SPOT && light.outer_angle <= kMaxSingleFaceAngle);
}

/// Half the width of a light's shadow view, in metres. For a light other than the sun, measured at a distance of 1 m.
double shadow_half_width(const OozeLight& light, const Camera& camera) {
    if (light.kind == OOZE_LIGHT_SUN) return 3 * camera.view_radius();
    return kFaceMargin * (has_one_face(light) ? std::tan(glm::radians(double(light.outer_angle))) : 1);
}

dmat4 sun_view(const OozeLight& sun, const Camera& camera, double reach, uint32_t side) {
    const double radius = shadow_half_width(sun, camera), texel = 2 * radius / side;
    // The map moves by whole texels, or its edges would crawl.
    const dmat4 to_sun = look_along(make_vec3(sun.direction));
    const dvec3 center = round(dvec3(to_sun * glm::dvec4(camera.target(), 0)) / texel) * texel;
    return translate(dmat4(1), dvec3(0, 0, 0.5)) *
           scale(dmat4(1), 1.0 / dvec3(radius, radius, 2.02 * std::max(reach, 4 * radius))) *
           translate(dmat4(1), dvec3(to_sun * glm::dvec4(camera.eye(), 0)) - center) * to_sun;
}

dmat4 face_view(const OozeLight& light, uint32_t face, const Camera& camera) {
    dmat4 projection(0);
    projection[0][0] = projection[1][1] = 1 / shadow_half_width(light, camera);
    projection[2][3] = -1;
    projection[3][2] = 0.005 * camera.view_radius(); // the near plane
    dvec3 forward(0);
    forward[int(face / 2)] = face % 2 == 0 ? 1 : -1;
    return projection * look_along(has_one_face(light) ? dvec3(make_vec3(light.direction)) : forward) *
           translate(dmat4(1), camera.eye() - make_vec3(light.position));
}

} // namespace

SceneLights::SceneLights(const Lighting& lighting, HostCommandList& gpu, uint32_t sun_side)
    : gpu_(gpu),
      has_sun_(lighting.sun_irradiance != vec3(0)),
      sun_side_(has_sun_ ? sun_side : 1),
      face_side_(sun_side / 4) {
    std::vector<SceneLight> all = lighting.lights;
    if (has_sun_) {
        OozeLight& sun = all.insert(all.begin(), {{.kind = OOZE_LIGHT_SUN}})->light;
        put3(lighting.sun_direction, sun.direction);
        put3(lighting.sun_irradiance, sun.intensity);
    }
    for (auto [light, casts_shadows] : all) {
        light.first_shadow = uint32_t(shadows_.size());
        light.shadow_count = !casts_shadows ? 0 : has_one_face(light) ? 1 : 6;
        shadows_.resize(shadows_.size() + light.shadow_count);
        lights_.push_back(light);
    }
    texels_.resize(lights_.size());
    const uint32_t faces = uint32_t(shadows_.size()) - uint32_t(has_sun_);
    size_ = {std::max(sun_side_, std::min(faces, kFacesInRow) * face_side_),
             sun_side_ + (faces + kFacesInRow - 1) / kFacesInRow * face_side_};
    shadow_map_ = gpu.create_image(size_, OOZE_GPU_DEPTH32F);
    shadow_buffer_ = gpu.create_buffer((shadows_.size() + 1) * sizeof(OozeShadowView));
}

std::array<uint32_t, 4> SceneLights::area_of(const OozeLight& light, size_t shadow) const {
    if (light.kind == OOZE_LIGHT_SUN) return {0, 0, sun_side_, sun_side_};
    const uint32_t face = uint32_t(shadow) - uint32_t(has_sun_);
    return {face % kFacesInRow * face_side_, size_.height - (face / kFacesInRow + 1) * face_side_, face_side_,
            face_side_};
}

void SceneLights::draw_shadow_map(const Camera& camera, LevelRenderer& level_renderer) {
    for (size_t i = 0; i < lights_.size(); ++i) {
        const OozeLight& light = lights_[i];
        for (uint32_t face = 0; face < light.shadow_count; ++face) {
            const std::array<uint32_t, 4> area = area_of(light, light.first_shadow + face);
            const dmat4 clip_from_eye = light.kind == OOZE_LIGHT_SUN
                                            ? sun_view(light, camera, level_renderer.reach(), sun_side_)
                                            : face_view(light, face, camera);
            // The floor casts no shadow from above, but photons use this map to find where they land.
            level_renderer.draw(clip_from_eye, 0, shadow_map_, area);
            OozeShadowView& shadow = shadows_[light.first_shadow + face];
            std::copy_n(value_ptr(mat4(clip_from_eye)), 16, shadow.clip_from_eye);
            for (int k = 0; k < 4; ++k)
                shadow.area[k] = float(area[k]) / float(k % 2 == 0 ? size_.width : size_.height);
            texels_[i] = float(2 * shadow_half_width(light, camera) / area[2]);
        }
    }
    if (!shadows_.empty()) gpu_.upload<OozeShadowView>(shadow_buffer_, shadows_);
}

void SceneLights::draw_direct_light(size_t number, dvec3 eye, const std::array<OozeGpuBinding, 3>& surfaces,
                                    OozeGpuId direct, Size size) {
    const OozeLight& light = lights_[number];
    const LightConstants light_constants = {
        .position = make_vec3(light.position) - eye,
        .is_sun = int(light.kind == OOZE_LIGHT_SUN),
        .direction = make_vec3(light.direction),
        .inverse_range = light.range > 0 ? 1 / light.range : 0,
        .intensity = make_vec3(light.intensity),
        .texel = texels_[number],
        .cone = light.kind == OOZE_LIGHT_SPOT
                    ? cos(radians(vec2(light.outer_angle, light.inner_angle))) - vec2(1e-5f, 0)
                    : vec2(-3, -2),
        .first_shadow = int(light.first_shadow),
        .end_shadow = int(light.first_shadow + light.shadow_count)};
    gpu_.dispatch_over_pixels(shaders::direct_comp, size,
                              {surfaces[0],
                               surfaces[1],
                               surfaces[2],
                               {3, OOZE_GPU_FETCH_IMAGE, shadow_map_},
                               {4, OOZE_GPU_READ_BUFFER, shadow_buffer_},
                               {5, OOZE_GPU_WRITE_IMAGE, direct}},
                              light_constants);
}

void SceneLights::describe(OozeViewDef& view) const {
    view.lights = lights_.data();
    view.light_count = uint32_t(lights_.size());
    view.shadows = shadows_.data();
    view.shadow_count = uint32_t(shadows_.size());
    view.shadow_map = shadow_map_;
}

} // namespace stage
