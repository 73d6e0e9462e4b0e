// The buffers and functions of the kernels that deal with bodies as characters. Follows common.glsl.
#ifndef STATES_ACCESS
#define STATES_ACCESS readonly
#endif
layout(std430) restrict STATES_ACCESS buffer States { BodyState states[]; };
layout(std430) restrict readonly buffer Directions { CharacterInput directions[]; };

#include "goo/character/frame.glsl"

#include "goo/character/jiggle.glsl"

#include "goo/character/steering.glsl"

#include "goo/character/particle_picks.glsl"
