#version 450
// One invocation adds one pixel of `addend`, stretched to fit, to `total`.
layout(local_size_x = 8, local_size_y = 8) in;
layout(push_constant) uniform Constants {
    float spread; // distance in texels to each of four taps, or 0 for one tap
};
layout(binding = 0) uniform sampler2D addend;
layout(binding = 1, rgba16f) restrict uniform image2D total;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy), size = imageSize(total);
    if (any(greaterThanEqual(pixel, size))) return;
    vec2 uv = (pixel + 0.5) / size, step = spread / textureSize(addend, 0);
    vec3 sum = vec3(0.0);
    int taps = spread > 0.0 ? 4 : 1;
    for (int i = 0; i < taps; ++i)
        sum += textureLod(addend, uv + step * (2.0 * vec2(i & 1, i >> 1) - 1.0), 0.0).rgb / taps;
    imageStore(total, pixel, vec4(min(imageLoad(total, pixel).rgb + sum, 6e4), 1.0));
}
