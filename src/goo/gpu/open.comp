#version 450
// Opens a run. One group loads one job's particles into `state`, and scatters them to grid 0. CPU twin: kernels.cpp.
#include "goo/gpu/buffers.glsl"

#include "goo/gpu/tile.glsl"

#include "goo/gpu/scatter.glsl"
layout(local_size_x = kGroupSize) in;

const int kBanks = 32;
shared int on_bank[kBanks];

// Particles are dealt out one from each bank of shared memory in turn, so that neighbouring invocations rarely clash.
int dealt_place(int bank, int rank) {
    int place = 0;
    for (int other = 0; other < kBanks; ++other) place += min(on_bank[other], rank + int(other < bank));
    return place;
}

void main() {
    int t = int(gl_LocalInvocationIndex);
    FOR_JOBS (job) {
        int first = jobs[job].first;
        bool has_particle = t < jobs[job].count;
        BodyParams body = bodies[jobs[job].key.w];
        int index = has_particle ? order[first + t] : 0;
        Particle particle = particles[index];
        clear_tile();
        if (t < kBanks) on_bank[t] = 0;
        barrier();

        Stencil stencil = stencil_at(particle.position);
        Strain strain = make_strain(particle.volume, particle.stretch, particle.shear);
        vec3 pull = particle.pull * body.dt * body.dt;
        int bank = tile_index(stencil.base) % kBanks, rank = 0;
        if (has_particle) {
            rank = atomicAdd(on_bank[bank], 1);
            Flow flow = stored_flow(index, body.dt);
            flow[3] += pull;
            scatter(stencil, momentum_of(flow, stress_of(strain, body.material), stencil.offset));
        }
        memoryBarrierBuffer();
        barrier();

        if (has_particle) {
            int slot = first + dealt_place(bank, rank);
            order[slot] = index;
            store3(kPosition, slot, particle.position);
            store_strain(slot, strain);
            store3(kPull, slot, pull);
        }
        flush_tile(job, 0);
        barrier();
    }
}
