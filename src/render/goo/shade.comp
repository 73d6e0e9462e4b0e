#version 450
// Shades any goo.
const bool kIsClearAndMarched = false, kIsCoarse = false;
#include "render/goo/shade.glsl"
