#version 450
// Adds large billboards that have no texture. A separate kernel, since a software driver pays even for unused forms.
const bool kIsRoundGlow = true;
#include "render/particles/large_particles.glsl"
