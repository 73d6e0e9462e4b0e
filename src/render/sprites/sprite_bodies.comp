#version 450
// With less to do, it takes fewer registers.
const bool kHasExtras = false;
#include "render/sprites/sprite_shade.glsl"
