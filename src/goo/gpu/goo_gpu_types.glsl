// What the GPU solver's kernels and their host agree on. Compiles as GLSL and as C++.
#ifndef OOZE_GOO_GPU_LAYOUT_GLSL
#define OOZE_GOO_GPU_LAYOUT_GLSL
#include "core/shared.glsl"

CONSTANT int kGroupSize = 256;
CONSTANT int kSmallJob = 192, kLargestJob = 3 * kGroupSize; // the first cuts a full bin in three
CONSTANT int kTallyGroupSize = 128;
CONSTANT int kSteerGroupSize = 32;
CONSTANT int kBatchSize = 32;
CONSTANT int kWordsPerMoment = 3;
// What one count is worth in each word of a moment. No word carries, so each has room for 2^17 blocks' sums.
CONSTANT vec3 kMomentWordValues = vec3(65536.0f, 4.0f, 1.0f / 4096.0f);

// The push constants. Every body's step is cut into the same number of runs, each between two binnings.
struct Run {
    int index;
    int count;
    int substep;         // of this dispatch, within the run
    int fewest_substeps; // that any body has in the run
    int refresh_interval;
    uint table_mask;
    int block_capacity;
    int particle_count;
    int body_count;
    int job_size;   // at most
    int is_closing; // nonzero when each body is at its own last substep of the run
    int zero;       // which the compiler cannot know
};

SHARED int first_substep(int substeps, int run, int runs) { return substeps * run / runs; }

// Particles during a run. A driver checks each access against its buffer, so there are as few as possible.
struct StateBatch {
    vec4 position_volume[kBatchSize];
    vec4 stretch_xy[kBatchSize];
    vec4 xz_yz_pull[kBatchSize];
    float pull_z[kBatchSize];
};

// Particles of one bin: the work of one group.
struct Job {
    ivec4 key;
    int first;
    int count;
    int blocks[8]; // of its tile
    int owns;      // a bit for each of them whose pushes this job sums; a block has one owner
    int unused;
};

// Up to kChunkSize neighbouring particles of a body that is awake.
struct Chunk {
    int first;
    int count;
    int body;
};

// A body's share of the grid.
struct Workload {
    int blocks;
    int jobs;
};

struct ParticleMove {
    int from;
    int to;
    int count;
    int bodies_removed; // before these particles' bodies
};

// The push constants of sample.comp: evenly spaced particles.
struct ParticleSampling {
    int first;
    int stride;
    int count;
    int unused;
};

#endif
