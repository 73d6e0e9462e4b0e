#version 450
#include "stage/render/stage_types.glsl"
layout(push_constant) uniform Constants { MeshDrawConstants draw_constants; };
layout(std430, binding = 0) restrict readonly buffer Vertices { StageVertex vertices[]; };
layout(location = 0) flat out vec4 triangle; // its number in base 1024, since a half float holds such digits exactly

void main() {
    triangle = vec4(uvec3(gl_VertexIndex / 3) >> uvec3(0, 10, 20) & 1023u, 0.0);
    gl_Position = draw_constants.clip_from_mesh * vec4(vertices[gl_VertexIndex].position.xyz, 1.0);
}
