#version 450
// Replaces each place with the noise there.
#include "core/vectors.glsl"
#include "particles/noise.glsl"
layout(local_size_x = 64) in;
layout(push_constant) uniform Constants { ivec4 origin; };
layout(std430, binding = 0) buffer Places { vec4 places[]; };

void main() { places[gl_GlobalInvocationID.x] = simplex(origin.xyz, places[gl_GlobalInvocationID.x].xyz); }
