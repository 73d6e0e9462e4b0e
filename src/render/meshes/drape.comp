#version 450
// One group finds the ground's height under one crawler, and blurs it. CPU twin: crawl/cpu_deform.cpp.
#define GROUP_SIDE 16
#include "level/level_types.glsl"
#include "render/meshes/mesh_common.glsl"
layout(std430) restrict readonly buffer DeformedMeshes { DeformedMesh deformed_meshes[]; };
layout(std430) restrict readonly buffer Colliders { PlacedCollider colliders[]; };
layout(std430) restrict readonly buffer BvhNodes { BvhNode bvh_nodes[]; };
layout(std430) restrict readonly buffer Triangles { Triangle triangles[]; };
layout(std430) restrict writeonly buffer Ground { vec2 found[]; };
shared vec2 ground[kDrapeNodes];

#include "crawl/drape_lattice.glsl"
#include "level/query.glsl"

#include "crawl/ground.glsl"

void main() {
    int node = int(gl_LocalInvocationIndex);
    ground[node].x =
        ground_height(deformed_meshes[gl_WorkGroupID.x].pose, node, deformed_meshes[gl_WorkGroupID.x].colliders.xy);
    barrier();
    found[gl_WorkGroupID.x * kDrapeNodes + node] = vec2(ground[node].x, blurred_ground(0, node));
}
