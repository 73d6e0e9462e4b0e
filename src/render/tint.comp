#version 450
// One invocation multiplies one pixel of the host's mask by the light that the bodies let through to its surface.
#include "render/casters.glsl"
#include "render/view.glsl"
layout(std430, binding = kTintsSlot) restrict readonly buffer Tints { vec4 tints[]; };
layout(binding = kOutColorSlot, rgba16f) restrict uniform image2D mask;

void main() {
    ivec2 pixel = draw.first_pixel + ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(vec2(pixel), view.size))) return;
    float depth = texelFetch(scene_depth, pixel, 0).x;
    if (z_of(depth) == kSkyZ) return;
    vec3 place = from_screen(vec3((pixel + 0.5) / view.size, depth)), light = vec3(1.0);
    for (int i = draw.first; i < draw.end; ++i) {
        Caster caster = casters[i];
        vec3 at = to_map(caster, place), change = vec3(0.0);
        if (at != clamp(at, vec3(0.0, 0.0, -caster.front), vec3(caster.side, caster.side, caster.reach))) continue;
        FOR_UNROLLED (corner, 4) {
            float weight;
            int texel = texel_around(caster, at.xy, corner, weight);
            if (texel >= 0) change += weight * tints[texel].rgb;
        }
        light *= max(1.0 + change * (1.0 - smoothstep(0.6 * caster.reach, caster.reach, at.z)), 0.0);
    }
    if (light != vec3(1.0)) imageStore(mask, pixel, min(imageLoad(mask, pixel) * vec4(light, 1.0), 6e4));
}
