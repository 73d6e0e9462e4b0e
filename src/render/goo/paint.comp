#version 450
// One invocation lays a body's pattern, painted parts and face over one shaded pixel, under the goo's wet surface.
#include "goo/character/character_types.glsl"
#include "render/goo/march.glsl"
#include "render/goo/patches.glsl"
#include "render/lights.glsl"
#include "render/scene_trace.glsl"
#include "render/texels.glsl"

#define Real float
#define Real3 vec3
#include "goo/character/paint_types.glsl"
#include "goo/character/swells.glsl"

#include "render/goo/coat.glsl"
#define TILES_ACCESS readonly
#include "render/goo/tiles.glsl"
layout(std430) restrict readonly buffer States { BodyState states[]; };
layout(std430) restrict readonly buffer Paints { DrawnPaint paints[]; };
layout(std430) restrict readonly buffer PosedParts { PosedPart posed_parts[]; };
layout(std430) restrict buffer Hits { uvec2 hits[]; };

#define paint paints[area.paint_number]

#include "goo/character/rest_point.glsl"

RestPoint at_rest(vec3 point, vec3 normal) {
    ShapingField s = shaping_or_frame(states[area.scene_index].shaping, states[area.scene_index].character.top,
                                      states[area.scene_index].character.front, body.radius);
    return unposed(unwarped(s, point - body.anchor - states[area.scene_index].character.center, normal),
                   paint.first_part, paint.end_part, paint.posed_weight);
}

vec4 premultiplied(vec4 color) { return vec4(color.rgb * color.a, color.a); }
vec4 over(vec4 top, vec4 under) { return top + under * (1.0 - top.a); }

// Triplanar mapping. `footprint` is a pixel's width in radii.
vec4 wrapped_paint(RestPoint rest, float footprint) {
    vec3 weights = pow(abs(rest.normal), vec3(12.0)), in_bounds = (rest.point - paint.parts_low) * paint.parts_scale;
    weights /= dot(weights, vec3(1.0));
    vec4 sum = vec4(0.0);
    FOR_UNROLLED (axis, 3) {
        if (weights[axis] < 0.004) continue;
        vec4 color = vec4(0.0);
        vec2 upright = (axis == 0 ? rest.point.zy : axis == 1 ? rest.point.xz : rest.point.xy) * vec2(1.0, -1.0);
        if (paint.pattern.levels > 0)
            color = premultiplied(
                paint_at(paint.pattern, upright * paint.pattern_scale + 0.5, footprint * paint.pattern_scale));
        vec2 uv = clamp(vec2(in_bounds[(axis + 1) % 3], in_bounds[(axis + 2) % 3]), 0.0, 1.0) +
                  vec2(axis, rest.normal[axis] < 0.0);
        if (paint.parts_weight > 0.0) {
            vec2 width = footprint * vec2(paint.parts_scale[(axis + 1) % 3], paint.parts_scale[(axis + 2) % 3]);
            vec4 parts = paint_at(paint.parts, uv / vec2(3.0, 2.0), width / vec2(3.0, 2.0));
            color = over(premultiplied(parts) * paint.parts_weight, color);
        }
        sum += color * weights[axis];
    }
    return sum;
}

vec4 face_paint(RestPoint rest, float footprint) {
    vec3 place = in_face(rest, paint.face_center, paint.face_scale);
    vec2 uv = place.xy;
    vec2 width = footprint * paint.face_scale, edge = clamp(min(uv, 1.0 - uv) / width, 0.0, 1.0);
    float shown = edge.x * edge.y * place.z;
    if (paint.face.levels == 0 || shown == 0.0) return vec4(0.0);
    // The filter must not reach the next expression.
    vec2 inset = min(0.5 * max(width, 1.0 / (paint.face_frame.zw * paint.face.size)), 0.5);
    uv = paint.face_frame.xy + clamp(uv, inset, 1.0 - inset) * paint.face_frame.zw;
    return premultiplied(paint_at(paint.face, uv, width * paint.face_frame.zw)) * shown;
}

void main() {
    ivec2 pixel;
    if (!choose_listed_pixel(group_number(), pixel) || area.paint_number < 0) return;
    GooHit hit = unpack_hit(hits[index_of(pixel)]);
    if (hit.kind != kSurface && (hit.kind != kBall || area.is_splat == 0)) return;
    choose_body(area.scene_index);
    Ray ray = ray_through(pixel);
    vec3 position = ray.origin + ray.direction * hit.distance;
    RestPoint rest = at_rest(to_cells(position), hit.normal);
    float footprint = pixel_size_at(position) / (body_radius() * max(-dot(hit.normal, ray.direction), 0.4));
    vec4 color = over(face_paint(rest, footprint), wrapped_paint(rest, footprint));
    if (color.a < 0.002) return;

    start_shading(pixel, position);
    vec3 lit = shade_coated(color.rgb / color.a, to_cells(position), hit.normal, ray.direction, 1.0 / body.ior,
                            body.roughness);
    uvec2 under = hits[shaded_at(index_of(pixel))];
    hits[shaded_at(index_of(pixel))] = pack_color(vec4(mix(vec3(unpackHalf2x16(under.x), unpackHalf2x16(under.y).x),
                                                           mix(view.fog_color, lit, fog_transmittance), color.a),
                                                       1.0));
}
