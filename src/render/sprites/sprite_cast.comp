#version 450
// One invocation multiplies a pixel of the host's mask by the light that the sprites let through to its surface.
#include "render/lights.glsl"
#include "render/sprites/sprite_surface.glsl"
#include "render/texels.glsl"

#include "render/bins.glsl"
#include "render/sprites/shadow.glsl"
layout(rgba16f) restrict uniform image2D mask;

void main() {
    ivec2 pixel = draw.first_pixel + ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(pixel, draw.end_pixel))) return;
    ivec2 list = list_at(pixel);
    float depth = texelFetch(scene_depth, pixel, 0).x;
    if (list.x == list.y || depth == 1.0 - view.near_depth) return;
    vec3 position = from_screen(vec3((pixel + 0.5) / view.size, depth)), light = vec3(1.0);
    Light lamp = light_rows[draw.pass].light;
    float furthest = lamp.is_sun != 0 ? kNever : distance(lamp.position, position);
    vec3 toward = lamp.is_sun != 0 ? -lamp.direction : normalize_or(lamp.position - position, -lamp.direction);
    for (int entry = list.x; entry < list.y; ++entry) {
        int item = bins[entry], card = items[item].card;
        if (!overlap(items[item].pixels, ivec4(pixel, pixel + 1))) continue;
        mat3x4 rows = mat3x4(items[item].mapping[0], items[item].mapping[1], items[item].mapping[2]);
        vec3 start = vec4(position, 1.0) * rows, rate = vec4(toward, 0.0) * rows;
        float away = -start.z / rate.z, reach = cards[card].reach;
        if (!(away > 0.0 && away < min(furthest, reach))) continue;
        // The shadow softens with distance.
        float footprint = length(rows[0].xyz) * (pixel_size_at(position) + 0.015 * away);
        vec2 spot = start.xy + away * rate.xy;
        SpriteSurface surface, source;
        if (!sample_surfaces(card, spot, footprint, true, surface, source)) continue;
        vec3 fraction = shadow_of(card, spot, footprint, surface, source);
        light *= mix(fraction, vec3(1.0), smoothstep(0.6 * reach, reach, away));
    }
    if (light != vec3(1.0)) imageStore(mask, pixel, min(imageLoad(mask, pixel) * vec4(light, 1.0), 6e4));
}
