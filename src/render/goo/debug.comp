#version 450
// One invocation draws one pixel of a debug view, in place of shade.comp.
#include "goo/character/character_types.glsl"
#include "render/goo/patches.glsl"
struct MoldInput {
    MoldBlend mold;
};
layout(std430) restrict readonly buffer Molds { MoldInput directions[]; };
layout(std430) restrict readonly buffer MoldValues { float mold_values[]; };
layout(std430) restrict readonly buffer States { BodyState states[]; };
layout(std430) restrict readonly buffer Nodes { uint nodes[]; };
layout(std430) restrict readonly buffer Splats { uint splats[]; };
layout(std430) restrict buffer Hits { uvec2 hits[]; };
uniform sampler2D scene_color;

#define Real float
#define Real3 vec3
float mold_value(int first, float index) { return mold_values[first + int(index)]; }

#include "goo/character/mold.glsl"
#include "render/goo/march.glsl"

#include "render/goo/balls.glsl"

// The pixel's ray in the body's cells. `span` is the part that is near the body and in front of the scene.
vec3 start, direction;
vec2 span;

vec3 clay(vec3 color, vec3 normal) { return color * (0.2 + 0.55 * max(-dot(normal, direction), 0.0) + 0.1 * normal.y); }

// Cells of goo along the straight ray.
float thickness() {
    vec2 within = clip_to_body(start, direction);
    float total = 0.0, at = within.x, end = min(within.y, span.y);
    bool inside = linear_fill(start + direction * at).w >= kSurfaceLevel;
    for (int crossings = 0; crossings < 32 && at < end; ++crossings, inside = !inside) {
        float next = min(march(start, direction, vec2(at + 0.05, end), inside), end);
        total += inside ? next - at : 0.0;
        at = next;
    }
    return total;
}

// Overlays the edges of the blocks in front of `end`: orange for blocks with goo, and blue for the rest.
vec3 with_blocks(vec3 color, float end) {
    float at = span.x;
    for (int steps = 0; steps < 512 && at < end; ++steps) {
        vec3 in_block = seek(start + direction * at);
        float length = distance_out_of_block(in_block, direction);
        for (int face = 0; face < 2 && cached_brick != 0u && at + face * length < end; ++face) {
            vec3 to_faces = 2.0 - abs(in_block + direction * (face * length) - 2.0);
            float to_edge = dot(to_faces, vec3(1.0)) - max_of(to_faces);
            if (to_edge * body.cell_size < 0.6 * pixel_size_at(from_cells(start + direction * at)))
                return (cached_brick & kHasGoo) != 0u ? vec3(1.0, 0.3, 0.02) : mix(color, vec3(0.02, 0.15, 0.8), 0.7);
        }
        at += length + 0.005;
    }
    return color;
}

float distance_to_mold(vec3 point) {
    ShapingField s = states[area.scene_index].shaping;
    mat3 to_mold = mat3(s.to_mold[0].xyz, s.to_mold[1].xyz, s.to_mold[2].xyz);
    return blend_distance(area.scene_index, to_mold * (point - body.anchor - states[area.scene_index].character.center),
                          -1) *
           body.radius;
}

// Overlays the mold in magenta, fainter where goo covers the mold.
vec3 with_mold(vec3 color, float to_goo) {
    if (states[area.scene_index].shaping.well <= 0.0) return color;
    float at = span.x, gap = kNever;
    for (int steps = 0; steps < 128 && at < span.y && gap > 0.02; ++steps) {
        gap = distance_to_mold(start + direction * at);
        at += 0.7 * gap;
    }
    if (gap > 0.02) return color;
    vec3 normal;
    for (int axis = 0; axis < 3; ++axis)
        normal[axis] = distance_to_mold(start + direction * at + 0.3 * mat3(1.0)[axis]);
    return mix(color, clay(vec3(1.0, 0.05, 0.6), facing(normal, direction)), at < to_goo ? 0.85 : 0.3);
}

// Overlays the nodes in the plane through the body that faces the eye, from blue in the open to red in a collider.
vec3 with_level(vec3 color) {
    vec3 center = body.anchor + states[area.scene_index].character.center;
    vec3 point = start + direction * (dot(center - start, view.forward) / dot(direction, view.forward));
    ivec3 node = ivec3(seek(round(point) + 0.5));
    if (cached_brick == 0u) return color;
    float solid = unpackHalf2x16(nodes[block_of(cached_brick) * kBlockNodes + index_in_block(node)]).y;
    return mix(color, mix(vec3(0.0, 0.15, 0.8), vec3(1.0, 0.03, 0.0), solid), 0.35 + 0.6 * solid);
}

void main() {
    ivec2 pixel;
    if (!choose_pixel(pixel) || !is_in_picture(pixel)) return;
    choose_body(area.scene_index);
    int index = index_of(pixel);
    GooHit hit = unpack_hit(hits[index]);
    Ray ray = ray_through(pixel);
    start = to_cells(ray.origin);
    direction = ray.direction;
    span = clip_to_box(start, direction, body.low - 8.0, body.high + 8.0);
    span.y = min(span.y, distance_to_scene(ray, pixel) / body.cell_size);
    float to_goo = hit.kind == kNothing ? span.y : hit.distance / body.cell_size;

    vec3 color = clay(vec3(0.8), hit.normal);
    if (hit.kind == kNothing) {
        color = texelFetch(scene_color, pixel, 0).rgb;
    } else if (view.debug == kShowParticles) {
        // Coloured by particle index, which shows how the goo has mixed.
        float part = float(splats[nearness_at(index)] & number_mask()) / body.particles;
        color = clay(0.6 + 0.55 * cos(2.0 * kPi * (part + vec3(0.0, 1.0, 2.0) / 3.0)), hit.normal);
    } else if (view.debug == kShowNormals) {
        color = 0.5 + 0.5 * hit.normal;
    } else if (view.debug == kShowThickness) {
        float cells = hit.kind == kBall ? unpackHalf2x16(splats[scratch_at(index)]).x : thickness();
        color = vec3(0.5 * cells / body.radius);
    }
    if (view.debug == kShowBlocks) color = with_blocks(color, to_goo);
    if (view.debug == kShowMold) color = with_mold(color, to_goo);
    if (view.debug == kShowLevel) color = with_level(color);
    hits[shaded_at(index)] = pack_color(vec4(color, 1.0));
}
