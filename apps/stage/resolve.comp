#version 450
// One invocation adds one sample of one pixel to the picture. The first sample, at the pixel's centre, gives the depth.
#include "stage/screen.glsl"
layout(binding = 2) uniform sampler2D color_image;
layout(std430, binding = 3) restrict buffer Linear { vec4 linear_and_depth[]; };
layout(std430, binding = 4) restrict buffer Toned { vec4 toned[]; };
layout(std430, binding = 5) restrict writeonly buffer Bytes { uint bytes[]; };

// Keeps hues, leaves all but the brightest colours alone, and rolls those off to white.
vec3 tone_map(vec3 color) {
    const float kKnee = 0.75;
    float peak = max(color.r, max(color.g, color.b));
    if (peak <= kKnee) return color;
    float mapped = 1.0 - (1.0 - kKnee) * (1.0 - kKnee) / (peak + 1.0 - 2.0 * kKnee);
    return mix(vec3(mapped), color * mapped / peak, 1.0 / (1.0 + 0.3 * (peak - mapped)));
}

vec3 to_srgb(vec3 c) {
    return mix(12.92 * c, 1.055 * pow(c, vec3(1.0 / 2.4)) - 0.055, greaterThan(c, vec3(0.0031308)));
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy), size = textureSize(color_image, 0);
    if (any(greaterThanEqual(pixel, size))) return;
    int i = pixel.y * size.x + pixel.x;
    vec3 color = texelFetch(color_image, pixel, 0).rgb;
    vec4 linear = vec4(color / pass.sample_count, 0.0), shown = vec4(tone_map(color) / pass.sample_count, 0.0);
    if (pass.sample_index == 0) {
        float depth = texelFetch(depth_image, pixel, 0).x;
        linear.w = depth > 0.0 ? dot(from_screen((pixel + 0.5) / size, depth), frame.forward.xyz)
                               : uintBitsToFloat(0x7f800000u);
    } else {
        linear += linear_and_depth[i];
        shown += toned[i];
    }
    linear_and_depth[i] = linear;
    toned[i] = shown;
    if (pass.sample_index == pass.sample_count - 1) bytes[i] = packUnorm4x8(vec4(to_srgb(shown.rgb), 1.0));
}
