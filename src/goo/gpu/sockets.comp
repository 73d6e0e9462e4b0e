#version 450
// One group places one socket. Expects pick_tracers.comp, and keep_fill.comp. CPU twin: characters.cpp.
#define STATES_ACCESS
#include "goo/gpu/common.glsl"

#include "goo/gpu/blocks.glsl"
#include "goo/gpu/character_buffers.glsl"
#include "goo/gpu/particles.glsl"
layout(local_size_x = kGroupSize) in;
layout(std430) restrict readonly buffer Fill { uint fill[]; };

shared float nearby[512];
shared ivec3 window;

float nearby_fill(ivec3 node) { return nearby[node.z * 64 + node.y * 8 + node.x]; }

#include "goo/character/sockets.glsl"

void main() {
    int t = int(gl_LocalInvocationIndex), b = int(gl_WorkGroupID.x), s = int(gl_WorkGroupID.y);
    BodyParams body = bodies[b];
    if (body.island < 0 || s >= directions[b].intent.socket_count || block_count() == 0) return;
    Character character = states[b].character;
    SocketPose place;
    Socket socket;
    if (t == 0) {
        place = socket_in_world(directions[b].sockets[s], character, directions[b].intent, body.up);
        socket = states[b].sockets[s];
        socket.tracer = tracer_of(socket.pick, body.number_bits);
        socket = following(socket, place, offset_of(load_particle(body.first_particle + socket.tracer), character),
                           character);
        window = window_of(socket, character);
    }
    barrier();
    for (int i = t; i < nearby.length(); i += kGroupSize) {
        int node = node_in(b, window + ivec3(i & 7, (i >> 3) & 7, i >> 6));
        nearby[i] = node < 0 ? 0.0 : unpackHalf2x16(fill[node]).x;
    }
    barrier();
    if (t == 0) states[b].sockets[s] = snapped(socket, place, character);
}
