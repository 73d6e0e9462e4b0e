#include "bench/sprites.h"

#include <random>

#include "bench/baselines/raster.h"
#include "bench/timed_renderer.h"
#include "bench_shaders.h"
#include "core/profile.h"

namespace bench {
namespace {

using namespace stage;

constexpr int kCount = 1000;
constexpr uint32_t kSide = 128;

/// A round sprite with a wavy outline and two eyes.
std::shared_ptr<Sheet> blob_sheet(uint32_t side) {
    auto sheet = std::make_shared<Sheet>(Sheet{{{side, side}}});
    for (uint32_t i = 0; i < side * side; ++i) {
        const vec2 at = (vec2(glm::uvec2(i % side, i / side)) + 0.5f) * (2.0f / float(side)) - 1.0f;
        const float inside = 0.94f + 0.05f * std::sin(5 * std::atan2(at.y, at.x)) - length(at);
        const bool is_eye = distance(vec2(std::abs(at.x), at.y), vec2(0.3f, -0.1f)) < 0.12f;
        sheet->image.pixels.insert(sheet->image.pixels.end(),
                                   {uint8_t(is_eye ? 20 : 90), uint8_t(is_eye ? 30 : 210), 80,
                                    uint8_t(255 * glm::clamp(inside * float(side) / 2, 0.0f, 1.0f))});
    }
    return sheet;
}

/// A crowd of sprites, seen at one pixel per metre.
Scene crowd_scene(Size size, bool is_plain) {
    Scene scene = {.camera = {.position = dvec3(0, 0, 10), .target = dvec3(0), .orthographic = size.height},
                   .render = {.samples = 1}};
    ooze_world_def_init(&scene.world, sizeof scene.world);
    scene.world.floor = 0;
    SceneSprite sprite = {.sheet = blob_sheet(kSide)};
    ooze_sprite_def_init(&sprite.def, sizeof sprite.def);
    sprite.def.height = kSide;
    sprite.def.plain = int(is_plain);
    sprite.def.casts_shadow = 0;
    std::mt19937 random(1);
    const auto within = [&](uint32_t side) { return (double(random()) / 0x1p32 - 0.5) * (side - kSide); };
    for (int i = 0; i < kCount; ++i) {
        put3(dvec3{within(size.width), within(size.height), 0}, sprite.def.position);
        scene.sprites.push_back(sprite);
    }
    return scene;
}

class PlainQuads {
public:
    PlainQuads(const Scene& scene, const OozeGpuRunner& runner, Size size)
        : raster_(runner, size), scale_(2.0f / vec2(size.width, size.height)) {
        HostCommandList& gpu = raster_.gpu;
        std::vector<vec2> corners;
        corners.reserve(kCount);
        for (const SceneSprite& sprite : scene.sprites)
            corners.push_back((vec2(make_vec3(sprite.def.position)) - 0.5f * kSide) * scale_);
        const Image& image = scene.sprites[0].sheet->image;
        std::vector<vec4> texels(image.size.pixels());
        for (size_t i = 0; i < texels.size(); ++i)
            texels[i] =
                vec4(vec3(make_vec3(&image.pixels[4 * i])) / 255.0f, 1) * (float(image.pixels[4 * i + 3]) / 255);
        const OozeGpuId staged = gpu.create_buffer(texels.size() * sizeof(vec4));
        corners_ = gpu.create_buffer(corners.size() * sizeof(vec2));
        image_ = gpu.create_image(image.size);
        gpu.upload<vec2>(corners_, corners);
        gpu.upload<vec4>(staged, texels);
        gpu.dispatch_over_pixels(shaders::load_comp, image.size,
                                 {{0, OOZE_GPU_READ_BUFFER, staged}, {1, OOZE_GPU_WRITE_IMAGE, image_}});
    }

    double draw() {
        return raster_.time({.vertex_shader = &shaders::quad_vert,
                             .fragment_shader = &shaders::quad_frag,
                             .arguments = raster_.gpu.arguments(
                                 {{0, OOZE_GPU_READ_BUFFER, corners_}, {1, OOZE_GPU_SAMPLE_IMAGE, image_}},
                                 vec4(scale_ * float(kSide), 0, 0)),
                             .vertex_count = 6 * kCount,
                             .blend = OOZE_GPU_BLEND_OVER});
    }

private:
    RasterTarget raster_;
    vec2 scale_;
    OozeGpuId corners_, image_;
};

double waves_ms(const Simulation& simulation) {
    const OozePassTime* passes = nullptr;
    size_t count = 0;
    check(ooze_world_get_profile(simulation.world(), &passes, &count));
    return count > 0 ? passes[count - 1].ms : 0;
}

} // namespace

Json bench_sprite_maps() {
    Json result;
    for (const uint32_t side : {256, 1024, 4096}) {
        const std::shared_ptr<Sheet> sheet = blob_sheet(side);
        const OozeSheetDef def = sheet->view();
        std::vector<uint8_t> normals(sheet->image.pixels.size()), transmittance(normals.size());
        ooze::Stopwatch watch;
        check(ooze_sheet_make_maps(&def, normals.data(), transmittance.data()));
        result["nanoseconds_a_pixel"][std::to_string(side)] = 1e6 * watch.lap() / (side * side);
    }
    return result;
}

Json bench_sprite_drawing() {
    constexpr Size kScreen = {2560, 1440};
    const VulkanHandle vulkan = open_vulkan(false);
    const OozeGpuRunner& runner = *ooze_vulkan_runner(vulkan.get());
    TimedRenderer rippling(crowd_scene(kScreen, false), runner, kScreen),
        still(crowd_scene(kScreen, false), runner, kScreen), plain(crowd_scene(kScreen, true), runner, kScreen);
    const Simulation& simulation = rippling.simulation();
    PlainQuads quads(simulation.scene(), runner, kScreen);
    std::vector<double> quads_ms, wave_ms, host_ms;
    const int frames = has_hardware_gpu() ? 60 : 1;
    for (int frame = -frames; frame < frames; ++frame) {
        // Each sprite is poked twice a second.
        for (int i = 0; i < kCount; ++i) {
            if (frame == -frames || (frame + i) % 30 == 0)
                check(ooze_sprite_poke(simulation.world(), simulation.sprites().id(i),
                                       simulation.scene().sprites[i].def.position, 1, nullptr));
        }
        for (TimedRenderer* renderer : {&rippling, &still, &plain}) renderer->render_frame(frame >= 0);
        if (const double ms = quads.draw(); frame >= 0) {
            quads_ms.push_back(ms);
            wave_ms.push_back(waves_ms(simulation));
            host_ms.push_back(simulation.stats().sprite_ms);
        }
    }
    const auto describe = [](TimedRenderer& renderer) {
        return Json{{"rippling", renderer.simulation().stats().rippling_sprites},
                    {"draw_ms", renderer.ms()},
                    {"of_which_uploads", renderer.ms("upload")}};
    };
    return {{"device", vulkan_devices()[0].name},
            {"sprites", kCount},
            {"waves_ms", median(wave_ms)},
            {"host_step_ms", median(host_ms)},
            {"poked", describe(rippling)},
            {"still", describe(still)},
            {"plain", describe(plain)},
            {"rasterized_quads_ms", median(quads_ms)},
            {"times_rasterized_quads", rippling.ms() / median(quads_ms)},
            {"times_plain", rippling.ms() / plain.ms()}};
}

} // namespace bench
