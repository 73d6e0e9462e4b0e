#version 450
// One invocation follows the ray through the middle of one tile, to find how far all of the tile's rays may skip. Close
// up, where there are most tiles, a tile's rays are so near each other that this one ray finds the surface for all.
#include "render/goo/march.glsl"
#include "render/goo/patches.glsl"

#define TILES_ACCESS
#include "render/goo/eyes.glsl"
#include "render/goo/tiles.glsl"

const float kStride = 0.7; // cells; such steps find at least 84% of the fill at a thin sheet's crest

// The distance of the last sample before the fill exceeds `level`, or kNever.
float last_below(vec3 origin, vec3 direction, vec2 span, float level) {
    enter_slab(origin, direction);
    for (float at = span.x; at < span.y; at += 8.0 * kStride) {
        uint above = 0u; // eight samples are read at once, to overlap their latency
        FOR_UNROLLED (i, 8)
            above |= uint(textureLod(slabs, origin + direction * min(at + i * kStride, span.y), 0.0).x > level) << i;
        if (above != 0u) return at + (findLSB(above) - 1) * kStride;
    }
    return kNever;
}

// Cells along the tile's rays in which there is no goo; kNever if they meet neither goo nor eyes.
float clear_distance(ivec2 middle) {
    // From a tile's middle to its furthest corner, with room for a wide lens.
    const float kTilePixels = 0.9 * kTileSide;
    const float kSteepest = 0.8; // largest gradient of the fill, per cell, as in a thin sheet
    Ray ray = ray_through(middle);
    vec3 start = to_cells(ray.origin), center = 0.5 * (body.low + body.high);
    float furthest = pixel_size_at(from_cells(center + abs(center - body.low) * sign(view.forward)));
    float spread = kTilePixels * furthest / body.cell_size, level = 0.84 * (kSurfaceLevel - kSteepest * spread);
    vec2 span = clip_to_box(start, ray.direction, body.low - spread, body.high + spread);
    if (span.x >= span.y) return kNever;
    if (level < 0.1 || body.is_in_slab == 0) return 0.0;
    span = clip_to_body(start, ray.direction); // the body's margin is wider than the tile
    float clear = last_below(start + ray.direction * span.x, ray.direction, vec2(0.0, span.y - span.x), level);
    if (clear < kNever) return span.x + clear;
    return passes_an_eye(start, ray.direction, spread) ? span.y : kNever;
}

void main() {
    int tile = group_number() * kTileSize + int(gl_LocalInvocationIndex);
    if (tile >= draw.tiles) return;
    choose_patch(kOverPixels, tile);
    choose_body(area.scene_index);
    ivec2 first_pixel = first_pixel_of_tile();
    bool needs_all = area.is_splat != 0 || view.debug != 0;
    tile_rows[tile].cull_result =
        TileCullResult(first_pixel, patch_number, needs_all ? 0.0 : clear_distance(first_pixel + kTileSide / 2));
}
