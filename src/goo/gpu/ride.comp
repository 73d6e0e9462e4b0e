#version 450
// One invocation offers one particle to its body's sockets, or brings it home. Expects frame.comp. CPU twin:
// characters.cpp.
#include "goo/gpu/buffers.glsl"

#include "goo/gpu/character_buffers.glsl"
layout(local_size_x = kGroupSize) in;

shared vec3 probes[kSockets];
shared uint picks[kSockets];

void main() {
    int t = int(gl_LocalInvocationIndex), b = chunks[gl_WorkGroupID.x].body, index = particle_of_invocation();
    BodyParams body = bodies[b];
    Character character = states[b].character;
    int sockets = directions[b].intent.socket_count;
    if (t < sockets) {
        SocketPose place = socket_in_world(directions[b].sockets[t], character, directions[b].intent, body.up);
        probes[t] = probe_of(place, states[b].sockets[t]);
        picks[t] = kNoPick;
    }
    barrier();
    if (index >= 0) {
        int number = index - body.first_particle;
        vec3 offset = offset_of(particles[index], character);
        for (int s = 0; s < sockets; ++s) {
            uint pick = pick_of(offset - probes[s], number, states[b].sockets[s].rider, body.number_bits);
            atomicMin(picks[s], pick);
        }
        int host = respawn_target(offset, number, body.particles, character, body.reach);
        if (host >= 0 && is_within_reach(offset_of(particles[body.first_particle + host], character), body.reach))
            particles[index] = respawned_beside(particles[body.first_particle + host], number);
    }
    barrier();
    if (t < sockets) atomicMin(states[b].sockets[t].pick, picks[t]);
}
