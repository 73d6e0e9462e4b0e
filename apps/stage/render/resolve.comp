#version 450
// One invocation adds one sample of one pixel to the picture. The first sample gives the depth.
#include "stage/render/color.glsl"
#include "stage/render/screen.glsl"
layout(push_constant) uniform Constants { float exposure; };
layout(binding = 2) uniform sampler2D color_image;
layout(std430, binding = 3) restrict buffer Linear { vec4 linear_and_depth[]; };
layout(std430, binding = 4) restrict buffer Weighted { vec4 weighted[]; };
layout(binding = 5, rgba16f) restrict writeonly uniform image2D exposed; // alpha is view_radius / depth

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy), size = textureSize(color_image, 0);
    if (any(greaterThanEqual(pixel, size))) return;
    int i = pixel.y * size.x + pixel.x;
    vec3 color = texelFetch(color_image, pixel, 0).rgb;
    vec4 linear = vec4(color / frame.sample_count, 0.0),
         sum = vec4(exposure * color, 1.0) * weight_of(exposure * color);
    if (frame.sample_index == 0) {
        float depth = texelFetch(depth_image, pixel, 0).x;
        // WGSL has no constant for infinity, so it is made from the index, which is 0.
        float infinity = uintBitsToFloat(0x7f800000u + frame.sample_index);
        linear.w = depth > 0.0 ? dot(from_screen((pixel + 0.5) / size, depth), frame.forward) : infinity;
    } else {
        linear += linear_and_depth[i];
        sum += weighted[i];
    }
    linear_and_depth[i] = linear;
    if (frame.sample_index + 1 < frame.sample_count)
        weighted[i] = sum;
    else
        imageStore(exposed, pixel, min(vec4(sum.rgb / sum.w, frame.view_radius / max(linear.w, 1e-20)), 6e4));
}
