#version 450
const bool kHasExtras = true;
#include "render/sprites/sprite_shade.glsl"
