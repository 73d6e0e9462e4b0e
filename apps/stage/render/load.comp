#version 450
// One invocation copies one pixel from a buffer to an image.
layout(local_size_x = 8, local_size_y = 8) in;
layout(std430, binding = 0) restrict readonly buffer Pixels { vec4 pixels[]; };
layout(binding = 1, rgba16f) restrict writeonly uniform image2D image;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy), size = imageSize(image);
    if (all(lessThan(pixel, size))) imageStore(image, pixel, min(pixels[pixel.y * size.x + pixel.x], 6e4));
}
