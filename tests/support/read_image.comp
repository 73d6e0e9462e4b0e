#version 450
// One invocation copies one pixel from an image to a buffer.
layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) uniform sampler2D image;
layout(std430, binding = 1) writeonly buffer Pixels { vec4 pixels[]; };

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy), size = textureSize(image, 0);
    if (all(lessThan(pixel, size))) pixels[pixel.y * size.x + pixel.x] = texelFetch(image, pixel, 0);
}
