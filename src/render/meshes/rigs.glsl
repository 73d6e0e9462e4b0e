// The soft bodies' points, and the rigs that bind their models to the points.
layout(std430) restrict readonly buffer DeformedMeshes { DeformedMesh deformed_meshes[]; };
layout(std430) restrict readonly buffer Rigs { vec4 rigs[]; };
layout(std430) restrict readonly buffer SoftPoints { float points[]; };

#define known_transform transform_at
#include "soft/skin.glsl"
