#version 450
// One invocation deforms some of one crawler's vertices. CPU twin: crawl/cpu_deform.cpp.
#include "render/meshes/mesh_common.glsl"
layout(std430) restrict readonly buffer DeformedMeshes { DeformedMesh deformed_meshes[]; };
layout(std430) restrict readonly buffer Ground { vec2 ground[]; };
layout(std430) restrict readonly buffer Resting { Vertex resting[]; };
layout(std430) restrict writeonly buffer Moved { Vertex moved[]; };

#include "crawl/deform.glsl"

void main() {
    DeformedMesh deformed_mesh = deformed_meshes[gl_WorkGroupID.y];
    for (int i = int(gl_WorkGroupID.x * kTileSize + gl_LocalInvocationIndex); i < deformed_mesh.vertices;
         i += int(gl_NumWorkGroups.x) * kTileSize) {
        Vertex vertex =
            deformed(deformed_mesh.pose, int(gl_WorkGroupID.y) * kDrapeNodes, resting[deformed_mesh.first_resting + i]);
        vertex.position += deformed_mesh.offset;
        moved[deformed_mesh.first_moved + i] = vertex;
    }
}
