#version 450
// One invocation keeps one pixel's hit if no other patch has a nearer one there, and then writes the hit's motion
// vector.
#include "render/goo/patches.glsl"

#define TILES_ACCESS readonly
#include "render/goo/tiles.glsl"
layout(std430) restrict buffer Hits { uvec2 hits[]; };
layout(std430) restrict buffer Splats { uint splats[]; };
layout(rgba16f) restrict writeonly uniform image2D out_motion;

void resolve(ivec2 pixel) {
    int index = index_of(pixel);
    GooHit hit = unpack_hit(hits[index]);
    if (area.overlaps == 0 || hit.kind == kNothing) return;
    if (splats[rank_at(pixel)] != rank_of(hit)) {
        hits[index].y = kNothing;
        return;
    }
    splats[rank_at(pixel)] = 0u; // ready for the next layer; no other patch matches zero either
    if (view.has_motion != 0)
        imageStore(out_motion, pixel,
                   vec4(unpackHalf2x16(hits[shaded_at(index)].x), unpackHalf2x16(hits[shaded_at(index)].y)));
}

void main() {
    ivec2 pixel;
    for (int number = group_number(); choose_listed_pixel(number, pixel); number += group_count()) resolve(pixel);
}
