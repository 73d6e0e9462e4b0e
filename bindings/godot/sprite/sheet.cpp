#include "sprite/sheet.h"

#include <algorithm>
#include <cstring>

#include "bind/images.h"

namespace godot {
namespace {

constexpr int kGutter = 2; // pixels

using Pixel = glm::u8vec4;

Variant texture_of(const std::vector<Pixel>& pixels, ivec2 size) {
    constexpr int kRgba8 = 5;
    const Variant image = Variant::create("Image"), texture = Variant::create("ImageTexture");
    image.call("set_data", size.x, size.y, false, kRgba8, Variant::bytes(pixels.data(), pixels.size() * sizeof(Pixel)));
    image.call("fix_alpha_edges"); // so that filtering picks up no black from clear pixels
    image.call("generate_mipmaps");
    texture.call("set_image", image);
    return texture;
}

float luma_of(Pixel pixel) { return dot(vec3(Color{vec4(pixel) / 255.0f}.linear()), vec3(0.2126f, 0.7152f, 0.0722f)); }

} // namespace

std::vector<Variant> SpriteFramesAtlas::textures_of(const Variant& sprite_frames) {
    std::vector<Variant> textures;
    if (sprite_frames.is_null()) return textures;
    for (const Variant& animation : sprite_frames.call("get_animation_names").items()) {
        for (int i = 0, count = sprite_frames.call("get_frame_count", animation).integer(); i < count; ++i) {
            Variant texture = sprite_frames.call("get_frame_texture", animation, i);
            if (!texture.is_null() && std::ranges::find(textures, texture.id(), &Variant::id) == textures.end())
                textures.push_back(std::move(texture));
        }
    }
    return textures;
}

SpriteFramesAtlas::SpriteFramesAtlas(SharedWorld& world, const std::vector<Variant>& textures, bool is_centered)
    : columns_(int(std::ceil(std::sqrt(textures.size())))) {
    for (const Variant& texture : textures) cell = max(cell, texture.call("get_size").as<ivec2>());
    size_ = ivec2(columns_, (int(textures.size()) + columns_ - 1) / columns_) * (cell + kGutter) + kGutter;
    std::vector<Pixel> pixels(size_t(size_.x) * size_.y, Pixel(0));
    std::vector<OozeSpriteFrame> frames;
    for (const Variant& texture : textures) {
        const Variant image = rgba_image_of(texture), data = image.call("get_data");
        const ivec2 corner = corner_of(frames_[texture.id()] = int(frames.size())),
                    size = image.call("get_size").as<ivec2>();
        // An atlas's margin stands for clear pixels that were trimmed off.
        const ivec2 margin =
            texture.is_a("AtlasTexture") ? ivec2(texture.get("margin").as<Rect2>().position) : ivec2(0);
        const ivec2 shift = clamp(margin + (is_centered ? (cell - texture.call("get_size").as<ivec2>()) / 2 : ivec2(0)),
                                  ivec2(0), cell);
        const ivec2 first = corner + shift, kept = min(size, cell - shift);
        for (size_t y = 0; y < size_t(kept.y); ++y)
            std::memcpy(&pixels[(first.y + y) * size_.x + first.x], &data.span<uint8_t>()[4 * y * size.x],
                        sizeof(Pixel) * kept.x);
        frames.push_back({uint32_t(corner.x), uint32_t(corner.y), uint32_t(cell.x), uint32_t(cell.y)});
    }

    OozeSheetDef def = default_def(ooze_sheet_def_init);
    def.pixels = value_ptr(pixels[0]);
    def.width = size_.x;
    def.height = size_.y;
    def.frames = frames.data();
    def.frame_count = frames.size();
    std::vector<Pixel> normals(pixels.size()), transmittance(pixels.size());
    check(ooze_sheet_make_maps(&def, value_ptr(normals[0]), value_ptr(transmittance[0])));
    def.normal_map = value_ptr(normals[0]);
    def.transmittance_map = value_ptr(transmittance[0]);
    def.green = OOZE_GREEN_UP;
    world.call(ooze_world_add_sheet, &def, &number);

    std::vector<float> lumas;
    for (const Pixel pixel : pixels) {
        if (pixel.a > 127) lumas.push_back(luma_of(pixel));
    }
    std::ranges::nth_element(lumas, lumas.begin() + std::ssize(lumas) / 2);
    const float median_luma = lumas.empty() ? 1 : lumas[lumas.size() / 2];
    for (size_t i = 0; i < pixels.size(); ++i) {
        const float lightness =
            pixels[i].a > 0 ? std::min((luma_of(pixels[i]) + 1e-3f) / (median_luma + 1e-3f), 1.0f) : 1;
        normals[i].b = transmittance[i].r;
        normals[i].a = uint8_t(20 + 235 * lightness);
    }
    paint = texture_of(pixels, size_);
    maps = texture_of(normals, size_);
}

ivec2 SpriteFramesAtlas::corner_of(int frame) const {
    return ivec2(frame % columns_, frame / columns_) * (cell + kGutter) + kGutter;
}

int SpriteFramesAtlas::frame_of(const Variant& texture) const {
    const auto found = frames_.find(texture.id());
    return found != frames_.end() ? found->second : -1;
}

vec4 SpriteFramesAtlas::area_of(int frame) const { return vec4(corner_of(frame), cell) / vec4(size_, size_); }

} // namespace godot
