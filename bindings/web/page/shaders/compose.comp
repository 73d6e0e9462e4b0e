#version 450
#extension GL_EXT_samplerless_texture_functions : require
// Adds the sky's light and the sun's, once goo has changed them.
layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 1) uniform texture2D ambient;
layout(binding = 2) uniform texture2D direct;
layout(binding = 3, rgba16f) writeonly uniform image2D color;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(pixel, imageSize(color)))) return;
    imageStore(color, pixel, texelFetch(ambient, pixel, 0) + texelFetch(direct, pixel, 0));
}
