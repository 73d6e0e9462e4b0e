#version 450
// One invocation writes one shaded pixel to the picture, once the layer has finished reading the picture, and clears
// the pixel's splats.
#include "render/goo/patches.glsl"

#define TILES_ACCESS readonly
#include "render/goo/tiles.glsl"
layout(std430) restrict writeonly buffer Splats { uint splats[]; };
layout(std430) restrict readonly buffer Hits { uvec2 hits[]; };
layout(rgba16f) restrict writeonly uniform image2D out_color;
layout(r32f) restrict writeonly uniform image2D out_depth;

void commit(ivec2 pixel) {
    int index = index_of(pixel);
    splats[nearness_at(index)] = 0u;
    if (area.end_ring > area.first_ring) splats[string_at(index)] = 0u;
    if (area.is_splat != 0 || gl_LocalInvocationIndex == 0u) splats[volume_at(index)] = 0u;
    GooHit hit = unpack_hit(hits[index]);
    // A debug view draws around the goo as well.
    if (!is_in_picture(pixel) || (hit.kind == kNothing && view.debug == 0)) return;
    imageStore(out_color, pixel,
               vec4(unpackHalf2x16(hits[shaded_at(index)].x), unpackHalf2x16(hits[shaded_at(index)].y)));
    if (hit.kind == kNothing || hit.kind == kInside) return;
    Ray ray = ray_through(pixel);
    imageStore(out_depth, pixel,
               vec4(clamp(to_screen(to_clip(ray.origin + ray.direction * hit.distance)).z, 0.0, 1.0)));
}

void main() {
    ivec2 pixel;
    for (int number = group_number(); choose_listed_pixel(number, pixel); number += group_count()) commit(pixel);
}
