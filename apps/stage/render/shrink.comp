#version 450
// One invocation computes one pixel of a bloom level, which is half the size of the previous level.
#include "stage/render/color.glsl"
layout(local_size_x = 8, local_size_y = 8) in;
layout(push_constant) uniform Constants {
    float threshold; // only light brighter than this blooms
};
layout(binding = 0) uniform sampler2D larger;
layout(binding = 1, rgba16f) restrict writeonly uniform image2D smaller;

void main() {
    const float kMaxBrightness = 30.0; // unclamped, a one-pixel glint would flash the whole picture
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy), size = imageSize(smaller);
    if (any(greaterThanEqual(pixel, size))) return;
    vec3 sum = vec3(0.0);
    for (int i = 0; i < 4; ++i) {
        vec3 color = textureLod(larger, (pixel + 0.125 + 0.75 * vec2(i & 1, i >> 1)) / size, 0.0).rgb;
        sum += 0.25 * color * (clamp(peak_of(color) - threshold, 0.0, kMaxBrightness) / max(peak_of(color), 1e-9));
    }
    imageStore(smaller, pixel, vec4(sum, 1.0));
}
