#version 450
// Adds large billboards that have no texture. A software driver would pay for the other forms even unused.
const bool kIsRoundGlow = true;
#include "render/particles/large_particles.glsl"
