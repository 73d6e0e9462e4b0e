#version 450
// One invocation deforms some of one crawler's vertices. CPU twin: crawl/deform_kernels.cpp.
#include "render/meshes/mesh_common.glsl"
layout(std430) restrict readonly buffer DeformedMeshes { DeformedMesh deformed_meshes[]; };
layout(std430) restrict readonly buffer Ground { vec2 ground[]; };
layout(std430) restrict readonly buffer Resting { Vertex resting[]; };
layout(std430) restrict writeonly buffer Moved { Vertex moved[]; };

#define Real float
#define Real3 vec3
vec3 ground_node(float node) { return vec3(ground[int(gl_WorkGroupID.y) * kDrapeNodes + int(node)], 0.0); }
bool is_ground_level() { return false; }
#include "crawl/deform.glsl"

void main() {
    DeformedMesh deformed_mesh = deformed_meshes[gl_WorkGroupID.y];
    for (int i = int(gl_WorkGroupID.x * kTileSize + gl_LocalInvocationIndex); i < deformed_mesh.vertices;
         i += int(gl_NumWorkGroups.x) * kTileSize) {
        Vertex vertex = resting[deformed_mesh.first_resting + i];
        vec3 position = placed(deformed_mesh.pose, vertex.position);
        vertex.position = deformed(deformed_mesh.pose, position) + deformed_mesh.offset;
        vertex.normal = deformed_normal(deformed_mesh.pose, position, vertex.normal);
        moved[deformed_mesh.first_moved + i] = vertex;
    }
}
