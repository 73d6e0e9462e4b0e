#version 450
// Each later substep of a transfer. Its speed depends on how few registers it needs.
#define IS_FIRST_SUBSTEP 0
#include "goo/gpu/block_substep.glsl"
