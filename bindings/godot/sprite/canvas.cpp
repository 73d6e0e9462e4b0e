#include "sprite/canvas.h"

#include <shader_texts.h>

namespace godot {

SpriteCanvas::Shaders SpriteCanvas::make_shaders(const std::string& defines) {
    Shaders shaders;
    for (int pass = 0; const char* name : {"SHADOW", "THROUGH", "BODY"})
        shaders[pass++] = Variant::create("Shader", {{"code", defines + "#define " + name + "\n" + kSpriteText}});
    return shaders;
}

SpriteCanvas::SpriteCanvas(const Shaders& shaders, Rid item) : item_(item) {
    const Variant& server = rendering_server();
    for (int pass = 0; pass < kPassCount; ++pass)
        materials_[pass] = Variant::create("ShaderMaterial", {{"shader", shaders[pass]}});
    for (int pass = 0; OwnedRid & behind : behind_) {
        behind = {server, server.call("canvas_item_create")};
        server.call("canvas_item_set_parent", *behind, item);
        server.call("canvas_item_set_draw_behind_parent", *behind, true);
        server.call("canvas_item_set_draw_index", *behind, pass);
        server.call("canvas_item_set_material", *behind, materials_[pass++].rid());
    }
}

void SpriteCanvas::set(const char* uniform, const Variant& value) const {
    const Variant name = uniform;
    for (const Variant& material : materials_) material.call("set_shader_parameter", name, value);
}

void SpriteCanvas::set_waves(const std::vector<float>& heights, int side) {
    constexpr int kOneFloat = 8, kOneHalf = 12;
    set("ripples", !heights.empty());
    if (heights.empty()) return;
    const Variant image = Variant::create("Image");
    image.call("set_data", side, side, false, kOneFloat,
               Variant::bytes(heights.data(), heights.size() * sizeof(float)));
    image.call("convert", kOneHalf); // phones filter no wider floats
    if (!waves_.is_null()) return void(waves_.call("update", image));
    waves_ = Variant::create("ImageTexture");
    waves_.call("set_image", image);
    set("waves", waves_);
}

void SpriteCanvas::set_self_modulate(Color color) {
    if (std::exchange(self_modulate_, color.rgba) == color.rgba) return;
    for (const OwnedRid& behind : behind_) rendering_server().call("canvas_item_set_self_modulate", *behind, color);
}

void SpriteCanvas::draw(const Mesh& mesh, const std::optional<Transform2D>& shadow) const {
    const Variant& server = rendering_server();
    const Rid items[] = {*behind_[kShadow], *behind_[kThrough], item_};
    for (const Rid item : items) server.call("canvas_item_clear", item);
    if (mesh.points.empty()) return;

    const Variant indices = Variant::packed(mesh.indices), points = Variant::packed(mesh.points),
                  uvs = Variant::packed(mesh.uvs), white = Variant::packed(std::vector{Color{vec4(1)}});
    for (const Rid item : std::span(items).subspan(shadow ? 0 : 1))
        server.call("canvas_item_add_triangle_array", item, indices, points, white, uvs);
    if (shadow) server.call("canvas_item_set_transform", items[kShadow], *shadow);
    server.call("canvas_item_set_material", item_, materials_[kBody].rid());

    // Godot copies the screen once for all items that read it, which would omit anything drawn since that copy.
    vec2 low = mesh.points[0], high = low;
    for (const vec2 point : mesh.points) {
        low = min(low, point);
        high = max(high, point);
    }
    const vec2 margin = 0.25f * (high - low);
    server.call("canvas_item_set_copy_to_backbuffer", items[kThrough], true,
                Rect2{low - margin, high - low + 2.0f * margin});
}

} // namespace godot
