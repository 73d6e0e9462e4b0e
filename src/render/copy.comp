#version 450
// One invocation copies one pixel of a picture and its depth. A larger target gets the edge repeated.
#include "render/constants.glsl"
uniform sampler2D host_color;
uniform sampler2D host_depth;
layout(rgba16f) restrict writeonly uniform image2D out_color;
layout(r32f) restrict writeonly uniform image2D out_depth;

void main() {
    ivec2 pixel = draw.first_pixel + ivec2(gl_GlobalInvocationID.xy), size = textureSize(host_color, 0);
    if (any(greaterThanEqual(pixel, imageSize(out_color)))) return;
    imageStore(out_color, pixel, vec4(min(texelFetch(host_color, min(pixel, size - 1), 0).rgb, 6e4), 1.0));
    imageStore(out_depth, pixel, textureLod(host_depth, (pixel + 0.5) / size, 0.0).xxxx);
}
