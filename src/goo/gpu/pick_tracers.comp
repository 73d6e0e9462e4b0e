#version 450
// One invocation offers one particle to its body's sockets, or brings it home. Expects frame.comp. CPU twin:
// characters.cpp.
#define PARTICLES_ACCESS
#define STATES_ACCESS
#include "goo/gpu/common.glsl"

#include "goo/gpu/character_buffers.glsl"
#include "goo/gpu/particles.glsl"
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
        vec3 offset = offset_of(load_particle(index), character);
        for (int s = 0; s < sockets; ++s) {
            uint pick = pick_of(offset - probes[s], number, states[b].sockets[s].tracer, body.number_bits);
            atomicMin(picks[s], pick);
        }
        int host = respawn_target(number, body.particles, character);
        if (may_respawn(number, character) && host >= 0 && is_stray(load_particle(index), character, body)) {
            Particle p = load_particle(body.first_particle + host);
            bool has_home = is_home(p, character, body);
            p = respawned_beside(p, number, load_particle(index).dye);
            if (has_home) STORE_PARTICLE(index, p);
        }
    }
    barrier();
    if (t < sockets) atomicMin(states[b].sockets[t].pick, picks[t]);
}
