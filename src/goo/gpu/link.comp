#version 450
// Binning, second pass. One group clears one block, links it to its neighbours, and cuts its bin into jobs.
#define BINS_ACCESS
#define WRITES_SUMS
#include "goo/gpu/common.glsl"

#include "goo/gpu/blocks.glsl"
#include "goo/gpu/grid_layout.glsl"
#include "goo/gpu/sums.glsl"
layout(local_size_x = kBlockNodes) in;
layout(std430) restrict writeonly buffer Grid { ivec4 grid[]; };
layout(std430) restrict writeonly buffer Witnesses { uint witnesses[]; };

void make_jobs(ivec4 key) {
    uint slot = find_slot(key, pass.table_mask);
    int count = table[count_word(slot)];
    atomicAdd(table[workload_word(key.w)], 1);
    if (count == 0) return;
    int job_count = (count + pass.job_size - 1) / pass.job_size;
    int first = atomicAdd(counts.particles, count);
    int first_job = atomicAdd(counts.jobs, job_count);
    atomicAdd(table[workload_word(key.w) + 1u], job_count);
    table[first_word(slot)] = first;
    Job job;
    job.key = key;
    job.unused0 = job.unused1 = 0;
    FOR_UNROLLED (corner, 8) job.blocks[corner] = find_block(key + ivec4(tile_corner(corner), 0), pass.table_mask);
    int share = (count + job_count - 1) / job_count;
    for (int i = 0; i < job_count; ++i) {
        job.first = first + i * share;
        job.count = clamp(count - i * share, 0, share);
        jobs[first_job + i] = job;
    }
}

void main() {
    const int kTransferWords = kGroundSums * kSumWords; // of each body's sums, those that start afresh in each transfer
    int t = int(gl_LocalInvocationIndex);
    for (int i = int(gl_GlobalInvocationID.x); i < pass.body_count * kTransferWords;
         i += int(gl_NumWorkGroups.x) * kBlockNodes)
        sums[body_sums(i / kTransferWords, 0) + i % kTransferWords] = 0;

    FOR_BLOCKS(block) {
        ivec4 key = keys[block];
        int node = block * kBlockNodes + t;
        FOR_UNROLLED (plane, 3) grid[grid_index(kSumsHalf, plane, node)] = ivec4(0);
        witnesses[node] = kNoWitness;
        if (t < kNeighbours) links[block * kLinks + t] = find_block(key + ivec4(step_of_link(t), 0), pass.table_mask);
        if (t == kSubstepsLink) links[block * kLinks + t] = 0;
        if (t == kBlockNodes - 1) make_jobs(key);
    }
}
