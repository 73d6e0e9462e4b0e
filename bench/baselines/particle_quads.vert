#version 450
// A square for each node of a grid, lifted by noise, as in a typical particle system's vertex shader.
#include "core/vectors.glsl"
#include "particles/noise.glsl"
layout(push_constant) uniform Constants {
    mat4 clip_from_world;
    vec4 shape; // nodes along a side, their spacing, a square's size, and the time
};
layout(location = 0) out vec2 offset;
layout(location = 1) out vec3 in_noise;

void main() {
    int corner = gl_VertexIndex % 6, index = gl_VertexIndex / 6, side = int(shape.x);
    vec3 center = (vec3(index % side, 0.0, index / side) - vec3(0.5, 0.0, 0.5) * side) * shape.y;
    in_noise = (center + vec3(0.0, shape.w, 0.0)) * 0.25;
    center.y += 0.75 * (0.5 + 0.5 * simplex(ivec3(0), in_noise).w);
    offset = 2.0 * vec2(0x1a >> corner & 1, 0x34 >> corner & 1) - 1.0;
    mat4 rows = transpose(clip_from_world);
    gl_Position =
        clip_from_world *
        vec4(center + 0.5 * shape.z * (offset.x * normalize(rows[0].xyz) + offset.y * normalize(rows[1].xyz)), 1.0);
}
