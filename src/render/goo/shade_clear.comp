#version 450
// Shades goo that scatters no light and is not splatted, which takes fewer registers.
const bool kIsClearAndMarched = true, kIsCoarse = false;
#define HAS_NO_OTHERS
#include "render/goo/shade.glsl"
