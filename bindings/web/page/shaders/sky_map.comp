#version 450
// A panorama of the yard from its middle, for the rays that leave the picture.
#include "frame.glsl"
#include "yard.glsl"
layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 2, rgba16f) writeonly uniform image2D panorama;

void main() {
    vec2 angles = ((gl_GlobalInvocationID.xy + 0.5) / imageSize(panorama) - vec2(0.5, 0.0)) * vec2(2.0 * kPi, kPi);
    vec3 origin = vec3(0.0, 0.4, 0.3), ambient, direct;
    vec3 direction = vec3(sin(angles.y) * sin(angles.x), cos(angles.y), -sin(angles.y) * cos(angles.x));
    Hit hit = trace(origin, direction);
    light_hit(hit, origin + direction * hit.distance, direction, 0.03 * picture.y * hit.distance, ambient, direct);
    imageStore(panorama, ivec2(gl_GlobalInvocationID.xy), vec4(ambient + direct, 1.0));
}
