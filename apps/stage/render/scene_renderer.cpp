#include "stage/render/scene_renderer.h"

#include <algorithm>
#include <glm/ext/matrix_transform.hpp>

#include "stage/render/stage_types.h"
#include "stage_shaders.h"

namespace stage {
namespace {

constexpr double kHistorySeconds = 0.11; // TAA discards a history older than this
constexpr int kFreshSamples = 8;         // samples taken when there is no history

/// Roberts' R2 sequence, which starts at the pixel's centre.
vec2 jitter_of(int sample) { return fract(0.5 + double(sample) * glm::dvec2(0.7548776662, 0.5698402910)) - 0.5; }

} // namespace

SceneRenderer::SceneRenderer(const Simulation& simulation, const Camera& camera, const OozeGpuRunner& runner, Size size,
                             const SceneRendererOptions& options)
    : simulation_(simulation),
      camera_(camera),
      gpu_(runner),
      size_(size),
      options_(options),
      sky_(simulation.scene().lighting, simulation.scene().world.floor != 0),
      level_renderer_(simulation, camera, gpu_, options.is_low_detail),
      scene_lights_(simulation.scene().lighting, gpu_, options.is_low_detail ? 512 : 2048),
      post_(simulation.scene(), camera, gpu_, size, options.bytes),
      frame_(gpu_.create_buffer(sizeof(SampleUniforms))),
      reprojections_(gpu_.create_buffer((simulation.scene().colliders.size() + 2) * sizeof(mat4))),
      sky_image_(gpu_.create_image(sky_.panorama.size)),
      surfaces_(gpu_.create_image(size)),
      level_depth_(gpu_.create_image(size, OOZE_GPU_DEPTH32F)),
      ambient_(gpu_.create_image(size)),
      direct_(gpu_.create_image(size)),
      color_(gpu_.create_image(size)),
      depth_(gpu_.create_image(size, OOZE_GPU_R32F)),
      motion_(gpu_.create_image(size)) {
    const OozeGpuId pixels = gpu_.create_buffer(sky_.panorama.pixels.size() * sizeof(vec4));
    gpu_.upload<vec4>(pixels, sky_.panorama.pixels);
    gpu_.dispatch_over_pixels(shaders::load_comp, sky_.panorama.size,
                              {{0, OOZE_GPU_READ_BUFFER, pixels}, {1, OOZE_GPU_WRITE_IMAGE, sky_image_}});
    gpu_.add({OOZE_GPU_DESTROY, {.destroy = {pixels}}});
    gpu_.submit();
}

double SceneRenderer::time() const {
    const OozeWorldStats stats = simulation_.stats();
    return double(stats.steps) * OOZE_STEP_SECONDS - stats.lead;
}

void SceneRenderer::start_pass(const char* name) {
    if (times_passes_) timestamps_.emplace_back(name, gpu_.time());
}

void SceneRenderer::collect_passes() {
    passes_.clear();
    const char* running = nullptr;
    for (uint64_t since = 0; const auto& [name, timestamp] : timestamps_) {
        const uint64_t now = gpu_.nanoseconds_at(timestamp);
        if (running != nullptr) passes_.emplace_back(running, double(now - since) * 1e-6);
        running = name;
        since = now;
    }
    timestamps_.clear();
}

double SceneRenderer::render_picture(bool times_passes) {
    times_passes_ = times_passes;
    const RenderSettings& render = simulation_.scene().render;
    const bool has_history =
        render.taa && previous_ && (options_.is_live || std::abs(time() - previous_->time) <= kHistorySeconds);
    const int count =
        render.taa && !has_history && !options_.is_live ? std::max(render.samples, kFreshSamples) : render.samples;
    pictures_ = has_history ? pictures_ + 1 : 0;
    const auto noise_rotation = float(glm::fract(pictures_ * glm::golden_ratio<double>()));

    const OozeGpuId start = gpu_.time();
    level_renderer_.update();
    gpu_.upload<mat4>(reprojections_, level_renderer_.reprojections());
    start_pass("level shadows");
    scene_lights_.draw_shadow_map(camera_, level_renderer_);
    vec2 mean_jitter(0);
    for (int index = 0; index < count; ++index) {
        const vec2 jitter = jitter_of(pictures_ % 64 * count + index);
        render_sample({index, count, jitter, noise_rotation});
        mean_jitter += jitter / float(count);
    }
    post_.finish(motion_, {mean_jitter, noise_rotation, has_history});
    previous_ = {camera_.eye(), camera_.clip_from_eye(), time()};
    start_pass(nullptr);
    const double ms = gpu_.milliseconds_since(start);
    collect_passes();
    return ms;
}

void SceneRenderer::render_sample(const Sample& sample) {
    const vec2 shift = 2.0f * sample.jitter / vec2(size_.width, size_.height);
    const dmat4 clip_from_eye = translate(dmat4(1), dvec3(shift, 0)) * camera_.clip_from_eye();
    upload_frame(sample, clip_from_eye);
    start_pass("level");
    level_renderer_.draw(clip_from_eye, surfaces_, level_depth_);
    start_pass("level light");
    level_renderer_.resolve(frame_, surfaces_, level_depth_, size_);
    const OozeViewDef view = view_for(sample, clip_from_eye);
    light_level(view);
    start_pass(nullptr);
    gpu_.submit();
    check(ooze_world_draw(simulation_.world(), &view));
    start_pass("post");
    post_.add_sample(frame_, color_, depth_);
}

void SceneRenderer::light_level(const OozeViewDef& view) {
    const std::array<OozeGpuBinding, 3> surfaces = {{{0, OOZE_GPU_READ_BUFFER, frame_},
                                                     {1, OOZE_GPU_FETCH_IMAGE, level_depth_},
                                                     {2, OOZE_GPU_FETCH_IMAGE, surfaces_}}};
    const auto call_library = [&](const auto& function, const auto&... arguments) {
        start_pass(nullptr);
        gpu_.submit();
        check(function(simulation_.world(), &view, arguments...));
        start_pass("level light");
    };
    const auto draw_direct_light = [&](uint32_t light) {
        scene_lights_.draw_direct_light(light, camera_.eye(), surfaces, direct_, size_);
        call_library(ooze_world_draw_shadows, light, direct_);
    };
    gpu_.dispatch_over_pixels(shaders::ambient_comp, size_,
                              {surfaces[0],
                               surfaces[1],
                               surfaces[2],
                               {4, OOZE_GPU_READ_BUFFER, reprojections_},
                               {5, OOZE_GPU_WRITE_IMAGE, ambient_},
                               {6, OOZE_GPU_WRITE_IMAGE, depth_},
                               {7, OOZE_GPU_WRITE_IMAGE, motion_}});
    call_library(ooze_world_draw_ambient, ambient_);
    if (view.light_count > 0) draw_direct_light(0);
    gpu_.dispatch_over_pixels(shaders::compose_comp, size_,
                              {surfaces[0],
                               surfaces[1],
                               surfaces[2],
                               {3, OOZE_GPU_SAMPLE_IMAGE, sky_image_},
                               {4, OOZE_GPU_FETCH_IMAGE, ambient_},
                               {5, OOZE_GPU_FETCH_IMAGE, view.light_count > 0 ? direct_ : ambient_},
                               {6, OOZE_GPU_WRITE_IMAGE, color_}},
                              vec4(float(view.light_count)));
    for (uint32_t light = 1; light < view.light_count; ++light) {
        draw_direct_light(light);
        gpu_.dispatch_over_pixels(shaders::add_comp, size_,
                                  {{0, OOZE_GPU_SAMPLE_IMAGE, direct_}, {1, OOZE_GPU_WRITE_IMAGE, color_}});
    }
}

void SceneRenderer::upload_frame(const Sample& sample, const dmat4& clip_from_eye) {
    const Scene& scene = simulation_.scene();
    SampleUniforms frame = {.eye_from_clip = inverse(clip_from_eye),
                            .forward = camera_.forward(),
                            .view_radius = float(camera_.view_radius()),
                            .fog_color = scene.lighting.fog_color,
                            .fog_density = scene.lighting.fog_density,
                            .jitter = sample.jitter,
                            .sample_index = sample.index,
                            .sample_count = sample.count,
                            .noise_rotation = sample.noise_rotation,
                            .has_haze = int(!scene.lighting.sky_color && !scene.camera.orthographic),
                            .has_floor = scene.world.floor,
                            .is_orthographic = int(scene.camera.orthographic.has_value()),
                            .taps = options_.is_low_detail ? 2 : 6};
    for (int i = 0; i < 9; ++i) frame.sky_light[i] = vec4(sky_.reflected[i], 0);
    gpu_.upload<SampleUniforms>(frame_, {&frame, 1});
}

OozeViewDef SceneRenderer::view_for(const Sample& sample, const mat4& clip_from_eye) const {
    const Scene& scene = simulation_.scene();
    OozeViewDef view;
    ooze_view_def_init(&view, sizeof view);
    put3(camera_.eye(), view.eye);
    std::copy_n(value_ptr(clip_from_eye), 16, view.clip_from_eye);
    std::copy_n(value_ptr(sample.jitter), 2, view.jitter);
    view.reversed_depth = 1;
    view.width = size_.width;
    view.height = size_.height;
    view.style = scene.render.goo;
    view.quality = options_.is_low_detail ? OOZE_DRAW_LOW : scene.render.quality;
    view.debug = scene.render.debug;
    put3(scene.lighting.fog_color, view.fog_color);
    view.fog_density = scene.lighting.fog_density;
    for (int i = 0; i < 9; ++i) put3(sky_.radiance[i], view.sky[i]);
    view.sky_image = sky_image_;
    scene_lights_.describe(view);
    view.color = view.out_color = color_;
    view.depth = view.out_depth = depth_;
    if (!scene.render.taa || !previous_) return view;
    view.out_motion = motion_;
    put3(previous_->eye, view.previous_eye);
    std::copy_n(value_ptr(previous_->clip_from_eye), 16, view.previous_clip_from_eye);
    view.seconds = float(std::max(time() - previous_->time, 0.0));
    return view;
}

} // namespace stage
