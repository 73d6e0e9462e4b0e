#include "draw/painter.h"

#include <godot_shaders.h>

#include <cstring>

namespace godot {
namespace {

constexpr size_t kSceneBufferSize = 1024;

/// As darken.comp has it.
std::vector<vec4> scene_of(const Lighting& lighting, const OozeViewDef& def) {
    std::vector<vec4> words;
    const mat4 sun_from_eye = def.shadow_count > 0 ? glm::make_mat4(def.shadows->clip_from_eye) : mat4(1);
    for (const mat4& matrix : {mat4(inverse(glm::dmat4(glm::make_mat4(def.clip_from_eye)))), sun_from_eye})
        words.insert(words.end(), {matrix[0], matrix[1], matrix[2], matrix[3]});
    for (int i = 0; i < 4; ++i) words.emplace_back(load3(def.sky[i]), 0);
    for (const auto& [light, shadow] : lighting.lamps) {
        words.emplace_back(load3(light.position) - load3(def.eye), light.kind == OOZE_LIGHT_SUN ? 0 : 1 / light.range);
        words.emplace_back(load3(light.direction),
                           light.kind == OOZE_LIGHT_SPOT ? std::cos(glm::radians(light.outer_angle)) : -2);
        words.emplace_back(load3(light.intensity), shadow);
    }
    return words;
}

void store_matrix(const mat4& matrix, float* values) { std::memcpy(values, &matrix, sizeof matrix); }

} // namespace

Painter::Canvas::Canvas(const Value& buffers) : size(buffers.call("get_internal_size").as<ivec2>()) {
    const auto image = [&](const char* name, OozeGpuFormat format) {
        // It gives the one that it has, if it has one.
        return imported(buffers
                            .call("create_texture", "ooze", name, data_format_of(format), kSampledAndStored, 0, size, 1,
                                  1, true, false)
                            .rid());
    };
    before = image("before", OOZE_GPU_RGBA16F);
    color = image("color", OOZE_GPU_RGBA16F);
    depth = image("depth", OOZE_GPU_R32F);
    mask = image("mask", OOZE_GPU_RGBA16F);
    motion = image("motion", OOZE_GPU_RGBA16F);
}

void Painter::retire() {
    picture_.reset();
    motion_.reset();
    runner_.replayer().run({OOZE_GPU_DESTROY, {.destroy = {scene_buffer_}}});
    world_.reset();
}

void Painter::paint(const Value& data) {
    const Value buffers = data.call("get_render_scene_buffers");
    // A reflection probe has no images of this kind.
    if (buffers.is_null() || !buffers.call("has_texture", "render_buffers", "color").is_true()) return;
    const auto lock = world_->hold(runner_);
    runner_.run_posted();
    if (!picture_) {
        picture_.emplace(runner_.replayer().device(), shaders::give_frag);
        motion_.emplace(runner_.replayer().device(), shaders::give_motion_frag);
        scene_buffer_ = runner_.new_id();
        runner_.replayer().run({OOZE_GPU_CREATE_BUFFER, {.create_buffer = {scene_buffer_, kSceneBufferSize}}});
    }
    for (int view = 0, count = buffers.call("get_view_count").integer(); view < count; ++view)
        paint_view(buffers, Camera(data, view), view);
}

void Painter::dispatch(const OozeGpuShader& shader, std::initializer_list<OozeGpuBinding> bindings, ivec2 size,
                       std::span<const std::byte> constants) {
    const Charge charge(Cost::kRunner);
    const glm::uvec2 groups = (size + 7) / 8;
    runner_.replayer().kernels().dispatch(
        {&shader,
         {bindings.begin(), constants.data(), uint32_t(bindings.size()), uint32_t(constants.size())},
         {groups.x, groups.y, 1}});
}

void Painter::recall_previous(const Value& buffers, const Camera& camera, int view, OozeViewDef& def) const {
    const ivec2 size(def.width, def.height);
    const mat4 steady = translation({-2.0f * camera.jitter(size) / vec2(size), 0}) * camera.clip_from_eye;
    const Value key = "ooze_previous_" + std::to_string(view),
                now = Value::array({steady, vec3(camera.eye), lighting.seconds});
    const std::vector<Value> previous = buffers.call("get_meta", key, now).items();
    buffers.call("set_meta", key, now);
    store_matrix(previous[0].as<mat4>(), def.previous_clip_from_eye);
    store(previous[1].as<vec3>(), def.previous_eye);
    def.seconds = float(std::max(lighting.seconds - previous[2].as<double>(), 0.0));
}

void Painter::cast_shadows(const Canvas& canvas, const OozeViewDef& def) {
    struct Choice {
        int32_t shadowed, lamp_count;
        float sun_texel, unused;
    };
    const std::vector<vec4> scene = scene_of(lighting, def);
    runner_.replayer().run(
        {OOZE_GPU_UPLOAD, {.upload = {scene_buffer_, 0, scene.size() * sizeof(vec4), scene.data()}}});
    for (int i = 0; i < int(def.light_count); ++i) {
        if (lighting.lamps[i].shadow == 0) continue;
        world_->call(ooze_world_draw_shadows, &def, uint32_t(i), canvas.mask);
        const Choice choice = {i, int(def.light_count), def.shadow_count > 0 ? sun_map->texel : 0};
        dispatch(shaders::darken_comp,
                 {{0, OOZE_GPU_READ_BUFFER, scene_buffer_},
                  {1, OOZE_GPU_FETCH_IMAGE, canvas.depth},
                  {2, OOZE_GPU_FETCH_IMAGE, def.shadow_count > 0 ? def.shadow_map : canvas.depth},
                  {3, OOZE_GPU_WRITE_IMAGE, canvas.mask},
                  {4, OOZE_GPU_WRITE_IMAGE, canvas.color}},
                 canvas.size, std::as_bytes(std::span(&choice, 1)));
    }
}

void Painter::paint_view(const Value& buffers, const Camera& camera, int view) {
    const Canvas canvas(buffers);
    dispatch(shaders::take_comp,
             {{0, OOZE_GPU_FETCH_IMAGE, imported(buffers.call("get_color_layer", view).rid())},
              {1, OOZE_GPU_FETCH_IMAGE, imported(buffers.call("get_depth_layer", view).rid())},
              {2, OOZE_GPU_WRITE_IMAGE, canvas.before},
              {3, OOZE_GPU_WRITE_IMAGE, canvas.color},
              {4, OOZE_GPU_WRITE_IMAGE, canvas.depth},
              {5, OOZE_GPU_WRITE_IMAGE, canvas.mask},
              {6, OOZE_GPU_WRITE_IMAGE, canvas.motion}},
             canvas.size);

    OozeViewDef def = default_def(ooze_view_def_init);
    store(camera.eye, def.eye);
    store_matrix(camera.clip_from_eye, def.clip_from_eye);
    store(camera.jitter(canvas.size), def.jitter);
    def.reversed_depth = 1;
    def.width = canvas.size.x;
    def.height = canvas.size.y;
    def.style = lighting.style;
    def.color = def.out_color = canvas.color;
    def.depth = def.out_depth = canvas.depth;
    const Surroundings& around = lighting.surroundings;
    for (int i = 0; i < 9; ++i) store(around.harmonics[i], def.sky[i]);
    def.sky_image = around.panorama;
    def.fog_density = around.fog_density;
    store(around.fog_color, def.fog_color);

    std::vector<OozeLight> lights;
    for (const Lamp& lamp : lighting.lamps) lights.push_back(lamp.light);
    def.lights = lights.data();
    def.light_count = uint32_t(lights.size());
    OozeShadowView sun = {.area = {0, 0, 1, 1}};
    if (lighting.has_sun_map && runner_.replayer().device().call("texture_is_valid", sun_map->depth).is_true()) {
        store_matrix(sun_map->clip_from_world * translation(camera.eye), sun.clip_from_eye);
        def.shadows = &sun;
        def.shadow_count = lights[0].shadow_count = 1;
        def.shadow_map = imported(sun_map->depth);
    }
    const bool has_velocity = buffers.call("has_texture", "render_buffers", "velocity").is_true();
    if (has_velocity) {
        def.out_motion = canvas.motion;
        recall_previous(buffers, camera, view, def);
    }

    cast_shadows(canvas, def);
    world_->call(ooze_world_draw, &def);

    const Charge charge(Cost::kRunner);
    Kernels& kernels = runner_.replayer().kernels();
    const int samples = buffers.call("get_texture_samples").integer();
    const auto target = [&](Name layer) { return buffers.call(layer, view, samples > 0).rid(); };
    const OozeGpuBinding picture[] = {{0, OOZE_GPU_FETCH_IMAGE, canvas.before},
                                      {1, OOZE_GPU_FETCH_IMAGE, canvas.color},
                                      {2, OOZE_GPU_FETCH_IMAGE, canvas.depth}},
                         motion[] = {{0, OOZE_GPU_FETCH_IMAGE, canvas.motion}};
    picture_->draw(kernels, picture, target("get_color_layer"), target("get_depth_layer"), samples);
    if (has_velocity) motion_->draw(kernels, motion, target("get_velocity_layer"), {}, samples);
}

} // namespace godot
