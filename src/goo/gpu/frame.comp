#version 450
// The body frame, second pass. One group sums up one body's chunks. CPU twin: characters.cpp.
#define STATES_ACCESS
#include "goo/gpu/common.glsl"

#include "goo/gpu/blocks.glsl"
#include "goo/gpu/character_buffers.glsl"
#include "goo/gpu/sums.glsl"

#include "goo/gpu/reduce.glsl"
layout(std430) restrict readonly buffer Tallies { MotionSums tallies[]; };

void main() {
    int b = int(gl_WorkGroupID.x), t = int(gl_LocalInvocationIndex);
    BodyParams body = bodies[b];
    if (body.island < 0) return;
    MotionSums own = empty_motion_sums();
    for (int i = t; i * kChunkSize < body.particles; i += kTallyGroupSize)
        own = combined(own, tallies[body.first_chunk + i]);
    own = reduced(own);
    bool has_stalled = counts.blocks > pass.block_capacity;
    if (t == 0 && !has_stalled)
        states[b].character =
            observed(states[b].character, own, load_sums(body_sums(b, kGroundSums)), directions[b].intent, body);
    if (t == 0 && has_stalled) states[b].character.predicted_velocity = states[b].character.velocity;
    if (t < kSockets) states[b].sockets[t].pick = kNoPick;
}
