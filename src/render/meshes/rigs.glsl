// The soft bodies' points, and how they carry their models.
layout(std430, binding = kSkinsSlot) restrict readonly buffer Skins { Skin skins[]; };
layout(std430, binding = kRigsSlot) restrict readonly buffer Rigs { vec4 rigs[]; };
layout(std430, binding = kSoftPointsSlot) restrict readonly buffer Points { float points[]; };

#include "soft/skin.glsl"
