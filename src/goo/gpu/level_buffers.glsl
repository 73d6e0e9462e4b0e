// The level, as the GPU solver queries it. Follows common.glsl.
#include "level/level_types.glsl"

layout(std430) restrict readonly buffer Colliders { PlacedCollider colliders[]; };
layout(std430) restrict readonly buffer BvhNodes { BvhNode bvh_nodes[]; };
layout(std430) restrict readonly buffer Triangles { Triangle triangles[]; };

#include "level/query.glsl"

#include "goo/contact.glsl"
