#include "world/meshes/goo_paint.h"

namespace ooze {

GooPaint paint_of(const Goo& goo, const Textures& textures) {
    const OozeGooDef& def = goo.def;
    const Morph& shape = goo.controls.shape();
    const Texture face = textures.get(def.face), pattern = textures.get(def.pattern);
    const auto scale_for = [](vec2 pixels, float width) { return vec2(1, pixels.x / max(pixels.y, 1e-9f)) / width; };
    const vec2 frames(def.face_columns, def.face_rows);
    const int expression = goo.expression % (def.face_columns * def.face_rows);
    const ivec2 frame(expression % def.face_columns, expression / def.face_columns);
    const Box<float> bounds = shape.bounds();
    GooPaint paint = {
        {.face = face,
         .pattern = pattern,
         .parts = textures.get(goo.painted.texture),
         .face_frame = vec4(vec2(frame) / frames, 1.0f / frames),
         .face_center = vec2(bounds.center()) + vec2(bounds.size()) * vec2(def.face_place[0], def.face_place[1]) / 2.0f,
         .face_scale = scale_for(vec2(max(face.size, 1)) / frames, def.face_size),
         .parts_low = goo.painted.bounds.low,
         .parts_weight = goo.painted.texture != 0 ? shape.weight_of_mold(goo.painted.mold) : 0,
         .parts_scale = 1.0f / goo.painted.bounds.size(),
         .pattern_scale = scale_for(pattern.size, def.pattern_size)}};
    const Mold* posed = shape.pose().mold();
    if (posed == nullptr) return paint;
    paint.drawn.posed_weight = shape.weight_of_mold(posed->number);
    for (size_t i = 0; i < posed->balls.size(); ++i) {
        const glm::mat4x3 transform = shape.pose().transform_at(i);
        const vec3 center = transform * vec4(posed->balls[i].center, 1);
        PosedPart& part = paint.posed_parts.emplace_back(PosedPart{vec4(center, posed->balls[i].radius)});
        // The axes are of unit length and nearly square, so they are also the rows of the inverse.
        for (int k = 0; k < 3; ++k)
            part.to_rest[k] = vec4(transform[k], posed->balls[i].center[k] - dot(transform[k], center));
    }
    return paint;
}

} // namespace ooze
