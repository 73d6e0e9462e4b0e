#version 450
// One invocation moves some of one soft body's vertices, and finds their normals. CPU twin: soft/rig.cpp.
#include "render/meshes/common.glsl"

#include "render/meshes/rigs.glsl"
layout(std430, binding = kRestingSlot) restrict readonly buffer Resting { Vertex resting[]; };
layout(std430, binding = kMovedSlot) restrict writeonly buffer Moved { Vertex moved[]; };

void main() {
    Skin skin = skins[draw.first + gl_WorkGroupID.y];
    for (int i = int(gl_WorkGroupID.x * kTileSize + gl_LocalInvocationIndex); i < skin.vertices;
         i += int(gl_NumWorkGroups.x) * kTileSize) {
        Vertex vertex = carried(skin.rig.x, skin.rig.y + 2 * i, skin.first_point, resting[skin.first_resting + i]);
        vertex.position += skin.offset;
        moved[skin.first_moved + i] = vertex;
    }
}
