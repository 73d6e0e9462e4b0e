#version 450
#extension GL_EXT_samplerless_texture_functions : require
// Temporal anti-aliasing, with the history clamped to the pixel's neighbourhood (Karis 2014).
#include "frame.glsl"
layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 1) uniform texture2D color;
layout(binding = 2) uniform texture2D motion;
layout(binding = 3) uniform sampler2D history;
layout(binding = 4, rgba16f) writeonly uniform image2D next_history;
layout(binding = 5, rgba8) writeonly uniform image2D screen;

vec3 color_at(ivec2 pixel) {
    return displayed(texelFetch(color, clamp(pixel, ivec2(0), ivec2(picture.xy) - 1), 0).rgb);
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(pixel, picture.xy))) return;
    vec3 now = color_at(pixel), low = now, high = now;
    for (int i = 0; i < 9; ++i) {
        vec3 near = color_at(pixel + ivec2(i % 3, i / 3) - 1);
        low = min(low, near);
        high = max(high, near);
    }
    vec3 moved = texelFetch(motion, pixel, 0).xyz;
    vec4 before = textureLod(history, clamp(pixel + 0.5 - moved.xy, vec2(0.5), picture.xy - 0.5) / picture.xy, 0.0);
    // A moving picture keeps less history, which would blur it. A new history has no alpha.
    float kept = before.a * mix(0.88, 0.6, min(0.3 * length(moved.xy) + moved.z, 1.0));
    vec4 result = vec4(mix(now, clamp(before.rgb, low, high), kept), 1.0);
    imageStore(next_history, pixel, result);
    imageStore(screen, pixel, result);
}
