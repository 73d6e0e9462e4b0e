#version 450
// Binning, first pass. One invocation counts one particle into its bin; the first to arrive makes the tile's blocks.
// Expects a cleared table. Block numbers and ranks depend on timing, and nothing that is computed depends on them.
#define BINS_ACCESS
#include "goo/gpu/common.glsl"

#include "goo/gpu/blocks.glsl"
#include "goo/gpu/particles.glsl"
#include "goo/gpu/spray_counts.glsl"
layout(local_size_x = kGroupSize) in;
layout(std430) restrict buffer Places { ivec2 places[]; }; // table slot, and rank in the bin
layout(std430) restrict readonly buffer SprayCounts { int spray_counts[]; };

// A key does not fit an atomic, so a slot is claimed with a name for it: a particle, and a corner of its tile.
ivec4 key_named(int name) { return bin_of(name >> 3) + ivec4(tile_corner(name & 7), 0); }

// -1 if the grid does not fit.
int claim_slot(int name) {
    ivec4 key = key_named(name);
    uint slot = hash_of(key) & pass.table_mask;
    for (int probes = 0; probes < 16 || atomicOr(counts.blocks, 0) <= pass.block_capacity; ++probes) {
        int owner = table[claim_word(slot)];
        if (owner == 0) owner = atomicCompSwap(table[claim_word(slot)], 0, name + 1);
        if (owner == 0) {
            int block = atomicAdd(counts.blocks, 1);
            if (block >= pass.block_capacity) return -1;
            keys[block] = key;
            table[slot] = block + 1;
        }
        if (owner == 0 || key_named(owner - 1) == key) return int(slot);
        slot = (slot + 1u) & pass.table_mask;
    }
    return -1;
}

// A particle stays free, or on the grid, for a whole step.
bool is_free(int particle) {
    if (pass.transfer != kBetweenSteps) return places[particle].x == kFreePlace;
    bool is_spray = is_free_bin(spray_counts[spray_slot(bin_of(particle))], 0.0);
    places[particle].x = is_spray ? kFreePlace : 0;
    return is_spray;
}

shared int founder_count, founders[kGroupSize]; // the particles that came first to their bins

void main() {
    if (!takes_part(chunks[gl_WorkGroupID.x].body)) return;
    int t = int(gl_LocalInvocationIndex), particle = particle_of_invocation();
    if (t == 0) founder_count = 0;
    barrier();
    int slot = particle < 0 || is_free(particle) ? -1 : claim_slot(particle * 8);
    if (slot >= 0) {
        int rank = atomicAdd(table[count_word(slot)], 1);
        places[particle] = ivec2(slot, rank);
        if (rank == 0) founders[atomicAdd(founder_count, 1)] = particle;
    }
    barrier();
    for (int i = t; i < 7 * founder_count; i += kGroupSize) claim_slot(founders[i / 7] * 8 + 1 + i % 7);
}
