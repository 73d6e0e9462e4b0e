#version 450
// Adds large particles that have a texture or a solid form.
const bool kIsRoundGlow = false;
#include "render/particles/large_particles.glsl"
