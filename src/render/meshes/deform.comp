#version 450
// One invocation deforms some of one skin's vertices. CPU twin: crawl/skin.cpp.
#include "render/meshes/common.glsl"
layout(std430, binding = kSkinsSlot) restrict readonly buffer Skins { Skin skins[]; };
layout(std430, binding = kGroundSlot) restrict readonly buffer Ground { vec2 ground[]; };
layout(std430, binding = kRestingSlot) restrict readonly buffer Resting { Vertex resting[]; };
layout(std430, binding = kMovedSlot) restrict writeonly buffer Moved { Vertex moved[]; };

#include "crawl/deform.glsl"

void main() {
    Skin skin = skins[gl_WorkGroupID.y];
    for (int i = int(gl_WorkGroupID.x * kTileSize + gl_LocalInvocationIndex); i < skin.vertices;
         i += int(gl_NumWorkGroups.x) * kTileSize) {
        Vertex vertex = deformed(skin.pose, int(gl_WorkGroupID.y) * kDrapeNodes, resting[skin.first_resting + i]);
        vertex.position += skin.offset;
        moved[skin.first_moved + i] = vertex;
    }
}
