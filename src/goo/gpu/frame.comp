#version 450
// The body frame, second pass. One group sums up one body's chunks. CPU twin: characters.cpp.
#include "goo/gpu/buffers.glsl"

#include "goo/gpu/character_buffers.glsl"

#include "goo/gpu/reduce.glsl"

void main() {
    int b = int(gl_WorkGroupID.x), t = int(gl_LocalInvocationIndex);
    BodyParams body = bodies[b];
    if (body.island < 0) return;
    MotionSums own = empty_motion_sums();
    for (int i = t; i * kChunkSize < body.particles; i += kTallyGroupSize)
        own = combined(own, tallies[body.first_chunk + i]);
    own = reduced(own);
    if (t == 0 && block_count() > 0)
        states[b].character = observed(states[b].character, own, directions[b].intent, body);
    if (t == 0 && block_count() == 0) states[b].character.predicted_velocity = states[b].character.velocity;
    if (t < kSockets) states[b].sockets[t].pick = kNoPick;
}
