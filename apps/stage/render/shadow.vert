#version 450
#include "stage/render/stage_types.glsl"
layout(push_constant) uniform Constants { MeshDrawConstants draw_constants; };
layout(std430, binding = 0) restrict readonly buffer Vertices { StageVertex vertices[]; };

void main() { gl_Position = draw_constants.clip_from_mesh * vec4(vertices[gl_VertexIndex].position.xyz, 1.0); }
