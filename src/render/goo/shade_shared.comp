#version 450
// One invocation traces one of 2x2 pixels of a listed tile, and interpolates the others. The traced pixel changes with
// the jitter, so that temporal anti-aliasing gathers all four.
const bool kIsClearAndMarched = false, kIsCoarse = false;
#include "render/goo/pixel_color.glsl"

shared vec4 traced[kTileSize]; // w is 0 where no pixel has a hit

void main() {
    int lane = int(gl_LocalInvocationIndex), turn = int(fract(dot(view.jitter, vec2(37.0, 59.0))) * 4.0) & 3;
    ivec2 first, quad = ivec2(lane, lane >> 2) & 3;
    uint seen = 0u; // a bit for each pixel with a hit, starting with the one whose turn it is
    if (choose_listed_tile(4 * group_number() + lane / 16, first)) {
        first += 2 * quad;
        FOR_UNROLLED (i, 4)
            seen |= uint(unpack_hit(hits[index_of(first + tile_corner(i ^ turn).xy)]).kind != kNothing) << i;
    }
    traced[lane] = vec4(0.0);
    if (seen != 0u) {
        ivec2 pixel = first + tile_corner(findLSB(seen) ^ turn).xy;
        traced[lane] = vec4(pixel_color(pixel, unpack_hit(hits[index_of(pixel)])), 1.0);
    }
    barrier();
    for (; seen != 0u; seen &= seen - 1u) {
        ivec2 toward = tile_corner(findLSB(seen)).xy * (1 - 2 * tile_corner(turn).xy);
        ivec2 step = (clamp(quad + toward, 0, 3) - quad) * ivec2(1, 4);
        vec4 sum = traced[lane] + traced[lane + step.x] + traced[lane + step.y] + traced[lane + step.x + step.y];
        hits[shaded_at(index_of(first + tile_corner(findLSB(seen) ^ turn).xy))] = pack_color(sum / sum.w);
    }
}
