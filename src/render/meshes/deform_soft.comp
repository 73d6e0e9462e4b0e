#version 450
// One invocation moves some of one soft body's vertices, and finds their normals. CPU twin: soft/rig.cpp.
#include "render/meshes/mesh_common.glsl"

#include "render/meshes/rigs.glsl"
layout(std430) restrict readonly buffer Resting { Vertex resting[]; };
layout(std430) restrict writeonly buffer Moved { Vertex moved[]; };

void main() {
    DeformedMesh deformed_mesh = deformed_meshes[draw.first + gl_WorkGroupID.y];
    for (int i = int(gl_WorkGroupID.x * kTileSize + gl_LocalInvocationIndex); i < deformed_mesh.vertices;
         i += int(gl_NumWorkGroups.x) * kTileSize) {
        Vertex vertex = carried(deformed_mesh.rig.x, deformed_mesh.rig.y + 2 * i, deformed_mesh.first_point,
                                resting[deformed_mesh.first_resting + i]);
        vertex.position += deformed_mesh.offset;
        moved[deformed_mesh.first_moved + i] = vertex;
    }
}
