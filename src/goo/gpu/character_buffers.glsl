// The buffers and functions of the kernels that deal with bodies as characters. Follows buffers.glsl.
#include "goo/character/character_types.glsl"

layout(std430) restrict buffer States { BodyState states[]; };
layout(std430) restrict readonly buffer Directions { CharacterInput directions[]; };
layout(std430) restrict readonly buffer Molds { float mold_values[]; };

#include "goo/character/frame.glsl"

#include "goo/character/steering.glsl"

#include "goo/character/mold.glsl"
#include "goo/character/riders.glsl"

layout(std430) restrict buffer Tallies { MotionSums tallies[]; }; // for each chunk
