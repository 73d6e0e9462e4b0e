#version 450
// One invocation gathers the neighbours whose circles of confusion cover one pixel.
#include "stage/render/color.glsl"
layout(local_size_x = 8, local_size_y = 8) in;
layout(push_constant) uniform Constants {
    float focus_inverse_depth; // inverse depth, as resolve.comp stores it in alpha
    float pixels_per_inverse_depth;
    float max_radius; // pixels
    float noise_rotation;
};
layout(binding = 0) uniform sampler2D sharp;
layout(binding = 1, rgba16f) restrict writeonly uniform image2D blurred;

const int kTaps = 40;

float radius_of(vec4 pixel) { return min(abs(pixel.a - focus_inverse_depth) * pixels_per_inverse_depth, max_radius); }

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy), size = imageSize(blurred);
    if (any(greaterThanEqual(pixel, size))) return;
    vec4 center = texelFetch(sharp, pixel, 0);
    float angle =
        6.2831853 * fract(52.9829189 * fract(dot(vec2(pixel), vec2(0.06711056, 0.00583715))) + noise_rotation);
    vec4 sum = vec4(center.rgb, 1.0) * (0.25 / kTaps);
    // Taps are denser toward the centre, for small circles, and so weigh less there. A tap whose circle does not reach
    // the pixel counts as the mean so far.
    for (int tap = 0; tap < kTaps; ++tap, angle += 2.39996323) {
        float fraction = (tap + 0.5) / kTaps, distance = max_radius * fraction;
        vec4 other = textureLod(sharp, (pixel + 0.5 + distance * vec2(cos(angle), sin(angle))) / size, 0.0);
        // The background does not bleed over a sharper foreground.
        float radius = other.a < center.a ? min(radius_of(other), 1.5 * radius_of(center)) : radius_of(other);
        vec3 color = other.rgb * min(1.0, 8.0 * weight_of(other.rgb));
        sum += fraction * vec4(mix(sum.rgb / sum.w, color, smoothstep(0.8 * distance, 1.2 * distance, radius)), 1.0);
    }
    imageStore(blurred, pixel, vec4(sum.rgb / sum.w, center.a));
}
