#version 450
// One invocation copies one pixel from a buffer: three numbers to a colour image, and the last to a depth image.
layout(local_size_x = 8, local_size_y = 8) in;
layout(std430, binding = 0) readonly buffer Pixels { vec4 pixels[]; };
layout(binding = 1, rgba16f) writeonly uniform image2D color;
layout(binding = 2, r32f) writeonly uniform image2D depth;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy), size = imageSize(color);
    if (any(greaterThanEqual(pixel, size))) return;
    imageStore(color, pixel, pixels[pixel.y * size.x + pixel.x]);
    imageStore(depth, pixel, pixels[pixel.y * size.x + pixel.x].wwww);
}
