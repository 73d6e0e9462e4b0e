#include "vulkan/screen.h"

#include <cstring>
#include <glm/gtc/packing.hpp>

#include "stage/run/camera.h"
#include "support/art.h"

namespace test {
namespace {

using glm::dmat4, glm::dvec4;

constexpr OozeLight kSun = {.direction = {0.4f, -1, 0.3f}, .intensity = {3, 3, 3}, .shadow_count = 1};
constexpr VkFormat kHalves = VK_FORMAT_R16G16B16A16_SFLOAT;

/// With reversed depth and no far plane.
dmat4 lens_on_origin(dvec3 eye, stage::Size size) {
    dmat4 lens(0);
    lens[0][0] = 2.0 * size.height / size.width;
    lens[1][1] = -2;
    lens[2][3] = -1;
    lens[3][2] = 0.1;
    return lens * stage::look_along(normalize(-eye));
}

} // namespace

std::string every_kind(const TempFolder& folder) {
    return fmt::format(R"(
        [[goo]]
        name = 'goo'
        cell_size = 0.08
        position = [-0.5, 0.2, 0]
        eyes = true
        bubbles = 10
        [[goo]]
        name = 'small'
        volume = 0.008
        cell_size = 0.06
        position = [-0.25, 0.13, 0.2]
        [[soft]]
        name = 'soft'
        box = [0.3, 0.3, 0.3]
        position = [0.2, 0.17, -0.4]
        [[crawler]]
        name = 'hunter'
        radius = 0.2
        position = [0.6, 0, -0.2]
        path = [[0.6, 0, 3]]
        navigates = false
        speed = 4
        [[sprite]]
        name = 'jelly'
        image = '{}'
        height = 0.9
        position = [0.2, 0.45, 0.5]
        look = 'water'
        [[particles]]
        name = 'spores'
        surface = 'goo'
        rate = 600
        size = 0.06
        [[event]]
        body = 'jelly'
        poke = [0.2, 0.45, 0.5])",
                       save_art(folder, "jelly.png", draw_art({32, 32}, disc(0.9f, 32))));
}

std::vector<vec4> Still::pixels() const {
    std::vector<vec4> all(depth.size() / sizeof(float));
    for (size_t i = 0; i < all.size(); ++i) {
        glm::uint64 halves = 0;
        std::memcpy(&halves, &color[i * sizeof halves], sizeof halves);
        all[i] = glm::unpackHalf4x16(halves);
        std::memcpy(&all[i].w, &depth[i * sizeof(float)], sizeof(float));
    }
    return all;
}

int count_unlike(std::span<const vec4> pixels, std::span<const vec4> expected) {
    int count = 0;
    for (size_t i = 0; i < pixels.size(); ++i) {
        const vec4 error = abs(pixels[i] - expected[i]);
        count += int(!(length(vec3(error)) <= 0.005f * (1 + length(expected[i])) && error.w <= 1e-5f));
    }
    return count;
}

Screen::Screen(Engine& engine, dvec3 eye, stage::Size size, VkFormat depth_format) : engine_(engine) {
    const dmat4 clip_from_eye = lens_on_origin(eye, size), eye_from_clip = inverse(clip_from_eye);
    std::vector<glm::uint64> colors;
    for (size_t i = 0; i < size.pixels(); ++i) {
        const dvec4 near = eye_from_clip * dvec4(place_of_pixel(i, size) * vec2(1, -1), 1, 1);
        const double depth = std::max(-near.y / near.w / eye.y, 0.0);
        const glm::ivec3 check = depth > 0 ? floor((eye + dvec3(near) / near.w / depth) / 0.25) : dvec3(0);
        depths_.push_back(float(depth));
        colors.push_back(glm::packHalf4x16(vec4(vec3((check.x + check.z) % 2 == 0 ? 0.8f : 0.3f), 1)));
    }
    const auto color_bytes = std::as_bytes(std::span(colors));
    const std::vector<float> nothing(size.pixels());

    ooze_view_def_init(&view, sizeof view);
    stage::put3(eye, view.eye);
    std::copy_n(value_ptr(glm::mat4(clip_from_eye)), 16, view.clip_from_eye);
    view.reversed_depth = 1;
    view.width = size.width;
    view.height = size.height;
    std::ranges::fill(view.sky[0], 2.0f);
    shadow_ = {.clip_from_eye = {0.1f, 0, 0, 0, 0, 0, 0.1f, 0, 0, 0.1f, 0, 0, 0, 0, 0.8f, 1}, .area = {0, 0, 1, 1}};
    view.lights = &kSun;
    view.shadows = &shadow_;
    view.light_count = view.shadow_count = 1;

    constexpr VkImageUsageFlags kStorage = VK_IMAGE_USAGE_STORAGE_BIT,
                                kDepth = VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT;
    view.color = import(engine.make_image(size, kHalves, kStorage | VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT,
                                          VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL, color_bytes));
    view.depth = import(engine.make_image(size, depth_format, kDepth, VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL,
                                          std::as_bytes(std::span(depths_))));
    view.shadow_map =
        import(engine.make_image(size, depth_format, kDepth, VK_IMAGE_LAYOUT_DEPTH_STENCIL_READ_ONLY_OPTIMAL,
                                 std::as_bytes(std::span(nothing))));
    view.sky_image = import(engine.make_image(size, kHalves, 0, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL, color_bytes));
    view.out_motion = import(engine.make_image(size, kHalves, kStorage, VK_IMAGE_LAYOUT_GENERAL));
    view.out_color =
        import(out_color_ = engine.make_image(size, kHalves, kStorage, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL));
    view.out_depth = import(
        out_depth_ = engine.make_image(size, VK_FORMAT_R32_SFLOAT, kStorage, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL));
    engine.submit();
}

Screen::~Screen() {
    for (const OozeGpuId id : ids_) EXPECT_EQ(ooze_vulkan_release(engine_.vulkan(), id), OOZE_OK);
}

void Screen::draw(OozeWorld* world) const {
    stage::check(ooze_world_draw_shadows(world, &view, 0, view.color));
    stage::check(ooze_world_draw(world, &view));
}

int Screen::covered(const Still& still) const {
    int count = 0;
    for (size_t i = 0; const vec4& pixel : still.pixels()) count += int(pixel.w > depths_[i++]);
    return count;
}

} // namespace test
