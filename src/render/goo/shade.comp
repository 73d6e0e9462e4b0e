#version 450
// Shades any goo.
const bool kIsClearAndMarched = false;
#include "render/goo/shade.glsl"
