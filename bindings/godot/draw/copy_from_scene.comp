#version 450
// One invocation copies one pixel of Godot's picture into the images that the library works in.
layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) uniform sampler2D scene_color;
layout(binding = 1) uniform sampler2D scene_depth;
layout(binding = 2, rgba16f) restrict uniform image2D before;
layout(binding = 3, rgba16f) restrict writeonly uniform image2D color;
layout(binding = 4, r32f) restrict writeonly uniform image2D depth;
layout(binding = 5, rgba16f) restrict writeonly uniform image2D mask;
layout(binding = 6, rgba16f) restrict writeonly uniform image2D motion;
layout(push_constant) uniform Constants {
    // The light that stands behind a transparent background, so that goo has something to tint. copy_to_scene.frag
    // takes it away again.
    vec4 backdrop;
    // Transparent objects in goo, which Godot has drawn since `before` was last written.
    float depths[4];
    vec4 rectangles[4];
};

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(pixel, imageSize(color)))) return;
    vec4 seen = min(texelFetch(scene_color, pixel, 0), 6e4);
    float clearness = backdrop.a * (1.0 - clamp(seen.a, 0.0, 1.0));
    seen.rgb += clearness * backdrop.rgb;
    float z = texelFetch(scene_depth, pixel, 0).x;
    vec2 place = (pixel + 0.5) / imageSize(color) * 2.0 - 1.0;
    for (int i = 0; i < 4; ++i) {
        if (depths[i] > z && place == clamp(place, rectangles[i].xy, rectangles[i].zw) &&
            distance(imageLoad(before, pixel).rgb, seen.rgb) > 0.02 * length(seen.rgb) + 0.002)
            z = depths[i];
    }
    imageStore(before, pixel, vec4(seen.rgb, clearness));
    imageStore(color, pixel, seen);
    imageStore(depth, pixel, vec4(z));
    imageStore(mask, pixel, vec4(1.0));
    imageStore(motion, pixel, vec4(-1.0)); // z < 0 marks no slime; the library writes z from 0 to 1
}
