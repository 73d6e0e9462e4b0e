// The soft bodies' points, and the rigs that bind their models to the points.
layout(std430, binding = kDeformedMeshesSlot) restrict readonly buffer DeformedMeshes {
    DeformedMesh deformed_meshes[];
};
layout(std430, binding = kRigsSlot) restrict readonly buffer Rigs { vec4 rigs[]; };
layout(std430, binding = kSoftPointsSlot) restrict readonly buffer Points { float points[]; };

#include "soft/skin.glsl"
