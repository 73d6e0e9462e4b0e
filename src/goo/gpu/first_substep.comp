#version 450
// The first substep of a transfer, which also completes the slow terms and lists the halos.
#define IS_FIRST_SUBSTEP 1
#include "goo/gpu/block_substep.glsl"
