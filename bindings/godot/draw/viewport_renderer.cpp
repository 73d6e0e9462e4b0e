#include "draw/viewport_renderer.h"

#include <godot_shaders.h>

#include <algorithm>
#include <cstring>

namespace godot {
namespace {

constexpr size_t kSceneBufferSize = 1024;

/// Packs the Scene buffer of apply_shadow.comp.
std::vector<vec4> pack_scene(const FrameLighting& lighting, const OozeViewDef& def) {
    std::vector<vec4> words;
    const mat4 sun_from_eye = def.shadow_count > 0 ? glm::make_mat4(def.shadows->clip_from_eye) : mat4(1);
    for (const mat4& matrix : {mat4(inverse(glm::dmat4(glm::make_mat4(def.clip_from_eye)))), sun_from_eye})
        words.insert(words.end(), {matrix[0], matrix[1], matrix[2], matrix[3]});
    for (int i = 0; i < 4; ++i) words.emplace_back(load3(def.sky[i]), 0);
    for (const auto& [light, shadow] : lighting.scene_lights) {
        words.emplace_back(load3(light.position) - load3(def.eye), light.kind == OOZE_LIGHT_SUN ? 0 : 1 / light.range);
        words.emplace_back(load3(light.direction),
                           light.kind == OOZE_LIGHT_SPOT ? std::cos(glm::radians(light.outer_angle)) : -2);
        words.emplace_back(load3(light.intensity), shadow);
    }
    return words;
}

CameraOptions options_for(const Variant& data, std::span<const CameraOptions> cameras) {
    if (cameras.size() <= 1) return cameras.empty() ? CameraOptions() : cameras[0];
    const auto pose = data.call("get_render_scene_data").call("get_cam_transform").as<Transform3D>();
    return std::ranges::min(cameras, {}, [&](const CameraOptions& camera) {
        return distance(camera.transform.origin, pose.origin) + distance(camera.transform.axes()[2], pose.axes()[2]);
    });
}

void store_matrix(const mat4& matrix, float* values) { std::memcpy(values, &matrix, sizeof matrix); }

} // namespace

ViewportRenderer::ViewImages::ViewImages(const Variant& buffers) : size(buffers.call("get_internal_size").as<ivec2>()) {
    const auto image = [&](StringName name, OozeGpuFormat format) {
        // create_texture returns the existing texture, if there is one.
        return imported(buffers
                            .call("create_texture", StringName("ooze").variant(), name.variant(),
                                  data_format_of(format), kSampledAndStored, 0, size, 1, 1, true, false)
                            .rid());
    };
    before = image("before", OOZE_GPU_RGBA16F);
    color = image("color", OOZE_GPU_RGBA16F);
    depth = image("depth", OOZE_GPU_R32F);
    mask = image("mask", OOZE_GPU_RGBA16F);
    motion = image("motion", OOZE_GPU_RGBA16F);
}

void ViewportRenderer::release() {
    color_pass_.reset();
    motion_pass_.reset();
    runner_.executor().run({OOZE_GPU_DESTROY, {.destroy = {scene_buffer_}}});
    world_.reset();
}

void ViewportRenderer::render(const Variant& data, bool is_after_transparent) {
    const bool draws = is_after_transparent == lighting.transparent.is_slime_last;
    if (!draws && (is_after_transparent || lighting.transparent.inside.empty())) return;
    const Variant buffers = data.call("get_render_scene_buffers");
    // A reflection probe has no images of this kind.
    if (buffers.is_null() || !buffers.call("has_texture", "render_buffers", "color").is_true()) return;
    const auto lock = world_->lock_for_rendering(runner_);
    runner_.run_posted();
    if (!color_pass_) {
        color_pass_.emplace(runner_.executor().device(), shaders::copy_to_scene_frag);
        motion_pass_.emplace(runner_.executor().device(), shaders::copy_motion_frag);
        scene_buffer_ = runner_.new_id();
        runner_.executor().run({OOZE_GPU_CREATE_BUFFER, {.create_buffer = {scene_buffer_, kSceneBufferSize}}});
    }
    const ViewImages images(buffers);
    const CameraOptions options = options_for(data, lighting.cameras);
    for (int view = 0, count = buffers.call("get_view_count").integer(); view < count; ++view) {
        const EyeCamera camera(data, view);
        // The views share their images, so only a single view still has its picture from before the objects.
        copy_from_scene(buffers, images, camera, options, view,
                        std::span(lighting.transparent.inside)
                            .first(is_after_transparent && count == 1 ? lighting.transparent.inside.size() : 0));
        if (draws) render_view(buffers, images, camera, options, view);
    }
}

void ViewportRenderer::dispatch(const OozeGpuShader& shader, std::initializer_list<OozeGpuBinding> bindings, ivec2 size,
                                std::span<const std::byte> constants) {
    const CategoryTimer timer(TimeCategory::kRunner);
    const glm::uvec2 groups = (size + 7) / 8;
    runner_.executor().kernels().dispatch(
        {&shader,
         {bindings.begin(), constants.data(), uint32_t(bindings.size()), uint32_t(constants.size())},
         {groups.x, groups.y, 1}});
}

void ViewportRenderer::set_previous_view(const Variant& buffers, const EyeCamera& camera, int view,
                                         OozeViewDef& def) const {
    const ivec2 size(def.width, def.height);
    const mat4 unjittered = translation({-2.0f * camera.jitter(size) / vec2(size), 0}) * camera.clip_from_eye;
    const Variant key = "ooze_previous_" + std::to_string(view),
                  now = Variant::array({unjittered, vec3(camera.eye), lighting.seconds});
    const std::vector<Variant> previous = buffers.call("get_meta", key, now).items();
    buffers.call("set_meta", key, now);
    store_matrix(previous[0].as<mat4>(), def.previous_clip_from_eye);
    store(previous[1].as<vec3>(), def.previous_eye);
    def.seconds = float(std::max(lighting.seconds - previous[2].as<double>(), 0.0));
}

void ViewportRenderer::cast_shadows(const ViewImages& images, const OozeViewDef& def) {
    struct ShadowConstants {
        int32_t shadowed_light, light_count;
        float sun_texel, unused;
    };
    const std::vector<vec4> scene = pack_scene(lighting, def);
    runner_.executor().run(
        {OOZE_GPU_UPLOAD, {.upload = {scene_buffer_, 0, scene.size() * sizeof(vec4), scene.data()}}});
    // Light -1 is the ambient light.
    for (int i = -1; i < int(def.light_count); ++i) {
        if (i >= 0 && lighting.scene_lights[i].shadow == 0) continue;
        i < 0 ? world_->call(ooze_world_draw_ambient, &def, images.mask)
              : world_->call(ooze_world_draw_shadows, &def, uint32_t(i), images.mask);
        const ShadowConstants constants = {i, int(def.light_count), def.shadow_count > 0 ? sun_map->texel : 0};
        dispatch(shaders::apply_shadow_comp,
                 {{0, OOZE_GPU_READ_BUFFER, scene_buffer_},
                  {1, OOZE_GPU_FETCH_IMAGE, images.depth},
                  {2, OOZE_GPU_FETCH_IMAGE, def.shadow_count > 0 ? def.shadow_map : images.depth},
                  {3, OOZE_GPU_WRITE_IMAGE, images.mask},
                  {4, OOZE_GPU_WRITE_IMAGE, images.color}},
                 images.size, std::as_bytes(std::span(&constants, 1)));
    }
}

void ViewportRenderer::copy_from_scene(const Variant& buffers, const ViewImages& images, const EyeCamera& camera,
                                       const CameraOptions& options, int view, std::span<const GodotAabb> inside) {
    struct {
        vec4 backdrop, depths{0};
        std::array<vec4, 4> rectangles{}; ///< from -1 to 1
    } constants = {vec4(options.has_clear_background ? 1 : 0)};
    for (int i = 0; i < std::min(int(inside.size()), 4); ++i) {
        vec3 low(1e9f), high(-1e9f);
        for (int corner = 0; corner < 8; ++corner) {
            const vec3 point = inside[i].position + inside[i].size * vec3(corner & 1, corner >> 1 & 1, corner >> 2);
            const vec4 clip = camera.clip_from_eye * glm::dvec4(dvec3(point) - camera.eye, 1);
            low = min(low, vec3(clip) / std::max(clip.w, 1e-6f));
            high = max(high, vec3(clip) / std::max(clip.w, 1e-6f));
        }
        constants.rectangles[i] = {vec2(low), vec2(high)};
        constants.depths[i] = std::min(glm::mix(low.z, high.z, 0.8f), 1.0f);
    }
    dispatch(shaders::copy_from_scene_comp,
             {{0, OOZE_GPU_FETCH_IMAGE, imported(buffers.call("get_color_layer", view).rid())},
              {1, OOZE_GPU_FETCH_IMAGE, imported(buffers.call("get_depth_layer", view).rid())},
              {2, OOZE_GPU_WRITE_IMAGE, images.before},
              {3, OOZE_GPU_WRITE_IMAGE, images.color},
              {4, OOZE_GPU_WRITE_IMAGE, images.depth},
              {5, OOZE_GPU_WRITE_IMAGE, images.mask},
              {6, OOZE_GPU_WRITE_IMAGE, images.motion}},
             images.size, std::as_bytes(std::span(&constants, 1)));
}

void ViewportRenderer::render_view(const Variant& buffers, const ViewImages& images, const EyeCamera& camera,
                                   const CameraOptions& options, int view) {
    OozeViewDef def = default_def(ooze_view_def_init);
    store(camera.eye, def.eye);
    store_matrix(camera.clip_from_eye, def.clip_from_eye);
    store(camera.jitter(images.size), def.jitter);
    def.reversed_depth = 1;
    def.culled_layers = ~options.cull_mask;
    def.width = images.size.x;
    def.height = images.size.y;
    def.style = lighting.style;
    def.quality = lighting.quality;
    def.color = def.out_color = images.color;
    def.depth = def.out_depth = images.depth;
    const SkyAndFog& environment = lighting.sky_and_fog;
    for (int i = 0; i < 9; ++i) store(environment.harmonics[i], def.sky[i]);
    def.sky_image = environment.panorama;
    def.fog_density = environment.fog_density;
    store(environment.fog_color, def.fog_color);

    std::vector<OozeLight> lights;
    for (const SceneLight& scene_light : lighting.scene_lights) lights.push_back(scene_light.light);
    def.lights = lights.data();
    def.light_count = uint32_t(lights.size());
    OozeShadowView sun = {.area = {0, 0, 1, 1}};
    if (lighting.has_sun_map && runner_.executor().device().call("texture_is_valid", sun_map->depth).is_true()) {
        store_matrix(sun_map->clip_from_world * translation(camera.eye), sun.clip_from_eye);
        def.shadows = &sun;
        def.shadow_count = lights[0].shadow_count = 1;
        def.shadow_map = imported(sun_map->depth);
    }
    const bool has_velocity = buffers.call("has_texture", "render_buffers", "velocity").is_true();
    if (has_velocity) {
        def.out_motion = images.motion;
        set_previous_view(buffers, camera, view, def);
    }

    cast_shadows(images, def);
    world_->call(ooze_world_draw, &def);

    const CategoryTimer timer(TimeCategory::kRunner);
    GodotKernels& kernels = runner_.executor().kernels();
    // After the transparent objects, Godot has resolved its multisampled images.
    const int scene_samples = buffers.call("get_texture_samples").integer(),
              samples = lighting.transparent.is_slime_last ? 0 : scene_samples;
    const auto target = [&](StringName layer) { return buffers.call(layer, view, samples > 0).rid(); };
    const OozeGpuBinding picture[] = {{0, OOZE_GPU_FETCH_IMAGE, images.before},
                                      {1, OOZE_GPU_FETCH_IMAGE, images.color},
                                      {2, OOZE_GPU_FETCH_IMAGE, images.depth}},
                         motion[] = {{0, OOZE_GPU_FETCH_IMAGE, images.motion}};
    // The resolved depth of a multisampled scene is a plain image, which no draw can write as depth.
    color_pass_->draw(kernels, picture, target("get_color_layer"),
                      samples == scene_samples ? target("get_depth_layer") : Rid(), samples);
    if (has_velocity) motion_pass_->draw(kernels, motion, target("get_velocity_layer"), {}, samples);
}

} // namespace godot
