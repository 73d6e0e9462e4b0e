#version 450
// Blends large untextured billboards additively into the picture, each as a round glow. This is large_particles.glsl
// without the code for textures, cubes and models, which slows a software driver even when it is not executed.
const bool kIsUntexturedBillboard = true;
#include "render/particles/large_particles.glsl"
