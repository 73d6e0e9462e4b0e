#version 450
// Shades sprites with no drop shadows or strokes, which takes fewer registers.
const bool kHasExtras = false;
#include "render/sprites/sprite_shade.glsl"
