#version 450
// Opens a step. One invocation steers one body, and completes its parameters. CPU twin: characters.cpp.
#define BODIES_ACCESS
#define STATES_ACCESS
#include "goo/gpu/common.glsl"

#include "goo/gpu/character_buffers.glsl"
layout(local_size_x = kSteerGroupSize) in;

void main() {
    int b = int(gl_GlobalInvocationID.x);
    if (b >= pass.body_count || bodies[b].island < 0) return;
    Intent intent = directions[b].intent;
    Character character = next_character(states[b].character, intent, bodies[b].up);
    BodyParams body = steered(bodies[b], character, intent);
    bodies[b] = body;
    states[b].character = character;
    states[b].shaping = shaping_of(body, character, intent);
}
