#version 450
// The yard's depth, light and motion in one pixel, before goo changes them.
#include "frame.glsl"
#include "yard.glsl"
layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 2, r32f) writeonly uniform image2D out_depth;
layout(binding = 3, rgba16f) writeonly uniform image2D out_ambient;
layout(binding = 4, rgba16f) writeonly uniform image2D out_direct;
layout(binding = 5, rgba16f) writeonly uniform image2D out_motion;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(pixel, picture.xy))) return;
    vec2 unjittered = pixel + 0.5 - picture.zw;
    vec3 direction = ray_through((2.0 * unjittered / picture.xy - 1.0) * vec2(1.0, -1.0)), ambient, direct;
    Hit hit = trace(view.eye.xyz, direction);
    vec3 position = view.eye.xyz + direction * hit.distance, before = projected(previous, position - previous.eye.xyz);
    light_hit(hit, position, direction, 0.7 * hit.distance, ambient, direct);
    imageStore(out_depth, pixel,
               vec4(hit.distance < kFar ? kNear / dot(position - view.eye.xyz, view.forward.xyz) : 0.0));
    imageStore(out_ambient, pixel, vec4(ambient, 1.0));
    imageStore(out_direct, pixel, vec4(direct, 1.0));
    imageStore(out_motion, pixel,
               vec4(unjittered - (before.xy / before.z * vec2(0.5, -0.5) + 0.5) * picture.xy, 0.0, 0.0));
}
