#version 450
#include "stage/render/stage_types.glsl"
layout(push_constant) uniform Constants { MeshDrawConstants draw_constants; };
layout(std430, binding = 0) restrict readonly buffer Vertices { StageVertex vertices[]; };
layout(location = 0) out vec3 mesh_position;
layout(location = 1) out vec3 mesh_normal;
layout(location = 2) out vec3 uv_and_material;

void main() {
    mesh_position = vertices[gl_VertexIndex].position.xyz;
    mesh_normal = vertices[gl_VertexIndex].normal.xyz;
    uv_and_material = vertices[gl_VertexIndex].uv_and_material.xyz;
    gl_Position = draw_constants.clip_from_mesh * vec4(mesh_position, 1.0);
}
