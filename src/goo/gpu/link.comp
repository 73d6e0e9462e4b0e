#version 450
// Binning, second pass. One group clears one block, links it to its neighbours, and cuts its bin into jobs.
#include "goo/gpu/buffers.glsl"
layout(local_size_x = kBlockNodes) in;

shared int neighbours[kPartnerLink];
shared bool owned[8];
shared bool is_bin[kPartnerLink]; // that neighbour has particles

// The ring of goo_types.glsl, for the block with this key.
int partner_of(ivec4 key) {
    int partner = -1;
    uint nearest = 0xffffffffu;
    for (uint slot = hash_of(key) & run.table_mask; table[slot] != 0; slot = (slot + 1u) & run.table_mask) {
        ivec4 other = keys[table[slot] - 1];
        uint turn = uint(other.w - key.w - 1);
        if (other.xyz != key.xyz || turn > nearest || !share_nodes(bodies[other.w], bodies[key.w])) continue;
        nearest = turn;
        partner = table[slot] - 1;
    }
    return partner;
}

// Of the bins whose tiles hold a block, its owner is the one that has it at the lowest corner.
bool owns(int corner) {
    for (int lower = 0; lower < corner; ++lower) {
        if (is_bin[link_to(tile_corner(corner) - tile_corner(lower))]) return false;
    }
    return true;
}

void make_jobs(ivec4 key) {
    uint slot = find_slot(key, run.table_mask);
    int count = table[count_word(slot)];
    atomicAdd(table[workload_word(key.w)], 1);
    if (count == 0) return;
    int job_count = (count + run.job_size - 1) / run.job_size;
    int first = atomicAdd(counts.particles, count);
    int first_job = atomicAdd(counts.jobs, job_count);
    atomicAdd(table[workload_word(key.w) + 1u], job_count);
    table[first_word(slot)] = first;
    Job job;
    job.key = key;
    job.owns = job.unused = 0;
    FOR_UNROLLED (corner, 8) {
        job.blocks[corner] = neighbours[link_to(tile_corner(corner))];
        job.owns |= int(owned[corner]) << corner;
    }
    int share = (count + job_count - 1) / job_count;
    for (int i = 0; i < job_count; ++i) {
        job.first = first + i * share;
        job.count = clamp(count - i * share, 0, share);
        jobs[first_job + i] = job;
        job.owns = 0;
    }
}

void main() {
    int t = int(gl_LocalInvocationIndex);
    for (uint i = gl_GlobalInvocationID.x; i < moments_start(1, 0); i += gl_NumWorkGroups.x * kBlockNodes)
        moments[i] = 0;

    for (int block = int(gl_WorkGroupID.x); block < block_count(); block += int(gl_NumWorkGroups.x)) {
        ivec4 key = keys[block];
        int node = block * kBlockNodes + t;
        grids[grid_start(0) + node] = grids[grid_start(1) + node] = ivec4(0);
        witnesses[node] = kNoWitness;
        if (t < kPartnerLink) {
            uint slot = find_slot(key + ivec4(step_of_link(t), 0), run.table_mask);
            links[block * kLinks + t] = neighbours[t] = table[slot] - 1;
            is_bin[t] = table[count_word(slot)] > 0;
        } else if (t == 32) {
            links[block * kLinks + kPartnerLink] = partner_of(key);
        }
        barrier();
        if (t < 8) owned[t] = owns(t);
        barrier();
        if (t == 0) make_jobs(key);
        barrier();
    }
}
