#version 450
// One invocation puts one pixel of the baked sky into an image.
layout(local_size_x = 8, local_size_y = 8) in;
layout(std430, binding = 0) restrict readonly buffer Pixels { vec4 pixels[]; };
layout(binding = 1, rgba16f) restrict writeonly uniform image2D panorama;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    imageStore(panorama, pixel, pixels[pixel.y * imageSize(panorama).x + pixel.x]);
}
