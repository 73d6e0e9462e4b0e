#version 450
// Blends large particles additively into the picture: textured billboards, cubes and models.
const bool kIsUntexturedBillboard = false;
#include "render/particles/large_particles.glsl"
