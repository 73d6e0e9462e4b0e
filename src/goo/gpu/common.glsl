// What every kernel of the GPU solver starts with. A kernel binds only the buffers that it uses, and defines a buffer's
// access as empty if it writes that buffer.
#include "core/vectors.glsl"
#include "goo/character/character_types.glsl"
#include "goo/goo_types.glsl"
#include "goo/gpu/goo_gpu_types.glsl"

#define Real float
#define Real3 vec3
#define Real4 vec4
#define Real4x4 mat4
#include "goo/constraint.glsl"
#include "goo/material.glsl"
#include "goo/moments.glsl"
#include "goo/rigid_motion.glsl"
#include "goo/transfer.glsl"

#include "goo/substep.glsl"
#include "goo/wall_constraint.glsl"

layout(push_constant) uniform Constants { PassConstants pass; };

#ifndef BODIES_ACCESS
#define BODIES_ACCESS readonly
#endif
layout(std430) restrict BODIES_ACCESS buffer Bodies { BodyParams bodies[]; };

// Between steps every body that is awake is binned.
bool takes_part(int body) { return pass.transfer == kBetweenSteps || pass.transfer < bodies[body].transfers; }
SubstepRange substeps_of(int body) { return substeps_of_transfer(bodies[body], pass.transfer); }
