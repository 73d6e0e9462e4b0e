#version 450
// One invocation multiplies a pixel in each of four tiles of the host's mask by the light that the bodies let through.
#include "render/goo/casters.glsl"
#include "render/view.glsl"

#include "render/bins.glsl"
// rgb is the change in the light, and w the metres from the caster's front at which the change starts.
layout(std430) restrict readonly buffer Tints { vec4 tints[]; };
layout(rgba16f) restrict uniform image2D mask;

// The factor on the light at a position. The map's border changes nothing, so it is skipped.
vec3 transmittance_at(Caster caster, vec3 position) {
    vec3 at = to_map(caster, position) - vec3(0.5, 0.5, 0.0);
    if (at != clamp(at, vec3(0.0, 0.0, -caster.front), vec3(vec2(caster.side - 1.01), caster.reach))) return vec3(1.0);
    int first = caster.first_texel + int(at.y) * caster.side + int(at.x), above = first + caster.side;
    vec2 f = fract(at.xy);
    mat4 four = mat4(tints[first], tints[first + 1], tints[above], tints[above + 1]);
    if (at.z + caster.front < max(max(four[0].w, four[1].w), max(four[2].w, four[3].w)) - 2.0 * caster.texel)
        return vec3(1.0);
    vec3 change = mix(mix(four[0], four[1], f.x), mix(four[2], four[3], f.x), f.y).rgb;
    return max(1.0 + change * (1.0 - smoothstep(0.6 * caster.reach, caster.reach, at.z)), 0.0);
}

void main() {
    ivec2 first = draw.first_pixel + 2 * kTileSide * ivec2(gl_WorkGroupID.xy) + ivec2(gl_LocalInvocationID.xy);
    ivec2 pixels[4];
    vec3 positions[4], light[4];
    bool is_surface[4];
    FOR_UNROLLED (i, 4) {
        pixels[i] = first + kTileSide * tile_corner(i).xy;
        float depth = texelFetch(scene_depth, min(pixels[i], draw.end_pixel - 1), 0).x;
        is_surface[i] = all(lessThan(pixels[i], draw.end_pixel)) && depth != 1.0 - view.near_depth;
        positions[i] = from_screen(vec3((pixels[i] + 0.5) / view.size, depth));
        light[i] = vec3(1.0);
    }
    ivec2 corner = first - ivec2(gl_LocalInvocationID.xy);
    ivec2 list = list_at(corner);
    for (int entry = list.x; entry < list.y && bins[entry] < draw.end; ++entry) {
        int number = bins[entry];
        if (!overlap(casters[number].pixels, ivec4(corner, corner + 2 * kTileSide))) continue;
        Caster caster = casters[number];
        FOR_UNROLLED (i, 4) {
            if (is_surface[i]) light[i] *= transmittance_at(caster, positions[i]);
        }
    }
    vec4 before[4];
    FOR_UNROLLED (i, 4) {
        if (light[i] != vec3(1.0)) before[i] = imageLoad(mask, pixels[i]);
    }
    FOR_UNROLLED (i, 4) {
        if (light[i] != vec3(1.0)) imageStore(mask, pixels[i], min(before[i] * vec4(light[i], 1.0), 6e4));
    }
}
