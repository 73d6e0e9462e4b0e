#version 450
// One invocation adds the bloom to one pixel, and maps it to sRGB bytes.
#include "stage/render/color.glsl"
layout(local_size_x = 8, local_size_y = 8) in;
layout(push_constant) uniform Constants { float bloom_strength; };
layout(binding = 0) uniform sampler2D picture;
layout(binding = 1) uniform sampler2D bloom;
layout(std430, binding = 2) restrict writeonly buffer Bytes { uint bytes[]; };

// Preserves hue, leaves all but the brightest colours unchanged, and rolls the brightest off to white.
vec3 tone_map(vec3 color) {
    const float kKnee = 0.75;
    float peak = peak_of(color);
    if (peak <= kKnee) return color;
    float mapped = 1.0 - (1.0 - kKnee) * (1.0 - kKnee) / (peak + 1.0 - 2.0 * kKnee);
    return mix(vec3(mapped), color * mapped / peak, 1.0 / (1.0 + 0.3 * (peak - mapped)));
}

vec3 to_srgb(vec3 c) {
    return mix(12.92 * c, 1.055 * pow(c, vec3(1.0 / 2.4)) - 0.055, greaterThan(c, vec3(0.0031308)));
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy), size = textureSize(picture, 0);
    if (any(greaterThanEqual(pixel, size))) return;
    vec3 color = texelFetch(picture, pixel, 0).rgb;
    if (bloom_strength > 0.0) color += bloom_strength * textureLod(bloom, (pixel + 0.5) / size, 0.0).rgb;
    bytes[pixel.y * size.x + pixel.x] = packUnorm4x8(vec4(to_srgb(tone_map(color)), 1.0));
}
