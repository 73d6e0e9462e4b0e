#version 450
// One invocation copies one pixel of Godot's picture into the images that the library works in.
layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) uniform sampler2D scene_color;
layout(binding = 1) uniform sampler2D scene_depth;
layout(binding = 2, rgba16f) restrict writeonly uniform image2D before;
layout(binding = 3, rgba16f) restrict writeonly uniform image2D color;
layout(binding = 4, r32f) restrict writeonly uniform image2D depth;
layout(binding = 5, rgba16f) restrict writeonly uniform image2D mask;
layout(binding = 6, rgba16f) restrict writeonly uniform image2D motion;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(pixel, imageSize(color)))) return;
    vec4 seen = min(texelFetch(scene_color, pixel, 0), 6e4);
    imageStore(before, pixel, seen);
    imageStore(color, pixel, seen);
    imageStore(depth, pixel, texelFetch(scene_depth, pixel, 0).xxxx);
    imageStore(mask, pixel, vec4(1.0));
    imageStore(motion, pixel, vec4(-1.0)); // z < 0 marks no slime; the library writes z from 0 to 1
}
