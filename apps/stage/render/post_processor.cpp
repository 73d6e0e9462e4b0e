#include "stage/render/post_processor.h"

#include "stage_shaders.h"

namespace stage {

PostProcessor::PostProcessor(const Scene& scene, const Camera& camera, HostCommandList& gpu, Size size, OozeGpuId bytes)
    : render_(scene.render),
      aperture_(scene.camera.aperture),
      camera_(camera),
      gpu_(gpu),
      size_(size),
      linear_(gpu.create_buffer(size.pixels() * sizeof(vec4))),
      weighted_(gpu.create_buffer(size.pixels() * sizeof(vec4))),
      bytes_(bytes != 0 ? bytes : gpu.create_buffer(size.pixels() * sizeof(uint32_t))),
      exposed_(gpu.create_image(size)) {
    constexpr uint32_t kMinBloomRows = 24; // the widest bloom then covers the same fraction of any picture
    if (scene.camera.aperture > 0) defocused_ = gpu.create_image(size);
    if (scene.render.taa) histories_ = {gpu.create_image(size), gpu.create_image(size)};
    for (Size level = size; scene.render.bloom > 0 && level.height > kMinBloomRows;) {
        level = {(level.width + 1) / 2, (level.height + 1) / 2};
        bloom_.push_back({level, gpu.create_image(level)});
    }
}

void PostProcessor::add_sample(OozeGpuId frame, OozeGpuId color, OozeGpuId depth) {
    gpu_.dispatch_over_pixels(shaders::resolve_comp, size_,
                              {{0, OOZE_GPU_READ_BUFFER, frame},
                               {1, OOZE_GPU_FETCH_IMAGE, depth},
                               {2, OOZE_GPU_FETCH_IMAGE, color},
                               {3, OOZE_GPU_WRITE_BUFFER, linear_},
                               {4, OOZE_GPU_WRITE_BUFFER, weighted_},
                               {5, OOZE_GPU_WRITE_IMAGE, exposed_}},
                              vec4(render_.exposure));
}

void PostProcessor::finish(OozeGpuId motion, const Timing& timing) {
    // Depth of field comes first, so that TAA smooths its noise and the jitter in the depth.
    OozeGpuId picture = exposed_;
    if (defocused_ != 0) picture = defocus(picture, timing.noise_rotation);
    if (render_.taa) picture = blend_with_history(picture, motion, timing);
    gpu_.dispatch_over_pixels(shaders::finish_comp, size_,
                              {{0, OOZE_GPU_FETCH_IMAGE, picture},
                               {1, OOZE_GPU_SAMPLE_IMAGE, bloom_.empty() ? picture : bloom(picture)},
                               {2, OOZE_GPU_WRITE_BUFFER, bytes_}},
                              vec4(bloom_.empty() ? 0 : render_.bloom / float(bloom_.size())));
}

OozeGpuId PostProcessor::defocus(OozeGpuId picture, float noise_rotation) {
    constexpr double kMaxBlurRadius = 0.02; // fraction of the picture's height
    // A thin lens blurs a point at z over aperture |1 - focus / z| in the plane of focus.
    const double focus = camera_.focus(), at_infinity = aperture_ / 2 / camera_.height_at(focus) * size_.height;
    const double inverse_depth = camera_.view_radius() / focus;
    gpu_.dispatch_over_pixels(shaders::defocus_comp, size_,
                              {{0, OOZE_GPU_SAMPLE_IMAGE, picture}, {1, OOZE_GPU_WRITE_IMAGE, defocused_}},
                              vec4(inverse_depth, at_infinity / inverse_depth,
                                   std::min(at_infinity, kMaxBlurRadius * size_.height), noise_rotation));
    return defocused_;
}

OozeGpuId PostProcessor::blend_with_history(OozeGpuId picture, OozeGpuId motion, const Timing& timing) {
    constexpr float kCurrentWeight = 0.12f;
    std::swap(histories_[0], histories_[1]);
    gpu_.dispatch_over_pixels(shaders::taa_comp, size_,
                              {{0, OOZE_GPU_FETCH_IMAGE, picture},
                               {1, OOZE_GPU_SAMPLE_IMAGE, histories_[1]},
                               {2, OOZE_GPU_FETCH_IMAGE, motion},
                               {3, OOZE_GPU_WRITE_IMAGE, histories_[0]}},
                              vec4(timing.jitter, timing.has_history ? kCurrentWeight : 1, 0));
    return histories_[0];
}

OozeGpuId PostProcessor::bloom(OozeGpuId picture) {
    for (size_t i = 0; i < bloom_.size(); ++i) {
        gpu_.dispatch_over_pixels(shaders::shrink_comp, bloom_[i].size,
                                  {{0, OOZE_GPU_SAMPLE_IMAGE, i == 0 ? picture : bloom_[i - 1].image},
                                   {1, OOZE_GPU_WRITE_IMAGE, bloom_[i].image}},
                                  vec4(i == 0 ? 1 : 0));
    }
    for (size_t i = bloom_.size() - 1; i > 0; --i) {
        gpu_.dispatch_over_pixels(
            shaders::add_comp, bloom_[i - 1].size,
            {{0, OOZE_GPU_SAMPLE_IMAGE, bloom_[i].image}, {1, OOZE_GPU_WRITE_IMAGE, bloom_[i - 1].image}}, vec4(0.6f));
    }
    return bloom_[0].image;
}

} // namespace stage
