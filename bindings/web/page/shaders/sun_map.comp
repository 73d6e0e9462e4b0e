#version 450
// The yard's reversed depth, as the sun sees it.
#include "frame.glsl"
#include "yard.glsl"
layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 2, r32f) writeonly uniform image2D depth;

void main() {
    vec2 place = 2.0 * (gl_GlobalInvocationID.xy + 0.5) / imageSize(depth) - 1.0;
    vec3 origin = (place.x * sun_right.xyz + place.y * sun_up.xyz + to_sun.xyz) * to_sun.w;
    imageStore(depth, ivec2(gl_GlobalInvocationID.xy),
               vec4(max(1.0 - 0.5 * trace(origin, -to_sun.xyz).distance / to_sun.w, 0.0)));
}
