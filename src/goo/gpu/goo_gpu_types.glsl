// What the GPU solver's kernels and their host agree on. Compiles as GLSL and as C++.
#ifndef OOZE_GOO_GPU_LAYOUT_GLSL
#define OOZE_GOO_GPU_LAYOUT_GLSL
#include "core/shared.glsl"

CONSTANT int kGroupSize = 256;
CONSTANT int kSmallJob = kGroupSize, kLargestJob = 3 * kGroupSize;
CONSTANT int kTallyGroupSize = 128;
CONSTANT int kSteerGroupSize = 32;
CONSTANT int kWordsPerMoment = 3;
// What one count is worth in each word of a moment. No word carries, so each has room for 2^17 blocks' sums.
CONSTANT vec3 kMomentWordValues = vec3(65536.0f, 4.0f, 1.0f / 4096.0f);

// The buffer `sums` holds a mat4 of each of these kinds for each body, and then one for each watch.
CONSTANT int kSlowSums = 0;   // moments_of() the slow terms
CONSTANT int kDriftSums = 1;  // drift_moments_of()
CONSTANT int kGroundSums = 2; // ground_sums_of()
CONSTANT int kBodySums = 3;
CONSTANT int kSumWords = 16 * kWordsPerMoment;

// Each block lists its neighbours, with -1 where there is none, and then its substeps in this transfer, which are 0
// if none of its nodes has mass.
CONSTANT int kSubstepsLink = 27;
CONSTANT int kLinks = 28;
CONSTANT int kContactsPerNode = 2;

// The particles are three streams in one buffer, each with room for `particle_capacity`. These are their sizes in
// vec4s.
CONSTANT int kLocationSize = 2; // Particle's position, volume and bin
CONSTANT int kMotionSize = 3;
CONSTANT int kStrainSize = 2;

// Values of PassConstants::transfer: no body has so many transfers.
CONSTANT int kBetweenSteps = 1 << 20;

// The push constants. In round `transfer` of a step, every body that has so many transfers takes that one.
struct PassConstants {
    int transfer;
    int substep; // of this dispatch, within the transfer
    uint table_mask;
    int block_capacity;
    int particle_capacity;
    int body_count;
    int job_size;      // at most
    int has_contacts;  // nonzero if any bodies may touch
    int samples_level; // zero if the nodes' walls from the end of the last step still hold
    uint spray_mask;   // one less than the length of the buffer `spray_counts`
    int zero;          // which the compiler cannot know
    int unused;
};

// Particles of one bin: the work of one group.
struct Job {
    ivec4 key;
    int first;
    int count;
    int blocks[8]; // of its tile
    int unused0, unused1;
};

// Up to kChunkSize neighbouring particles of a body that is awake.
struct Chunk {
    int first;
    int count;
    int body;
};

// What a node's walls do to it in a transfer.
struct NodeWalls {
    uvec4 samples; // see goo_types.glsl; a normal is zero for no wall
    WallSurface surfaces[2];
    vec4 pushes[2]; // the change of the node's velocity by each wall; w is nonzero if the node may reach the wall
};

// What a node holds through the substeps of a transfer. finish_substeps.comp then leaves (velocity, fill) in
// `acceleration` and `fill`, for particles to gather.
struct NodeMotion {
    vec3 displacement;
    uint tag; // the last word of the node's walls; from the slow terms to the last substep, the blurred fill's packed
              // slope
    vec3 acceleration;
    float fill;
};

// An entry of the list of a transfer's contacts.
struct ListedContact {
    NodeContact contact;
    int node;
};

// A body's share of the grid.
struct Workload {
    int blocks;
    int jobs;
};

// One particle of an edited body.
struct ParticlePick {
    vec3 offset; // new cells, from the particle that is copied
    int source;  // that particle's index in its body
};

// Values of ParticleEdit::kind. The last is for pick_particles.comp, and the others for restart.comp.
CONSTANT int kEditKeepsState = 0;
CONSTANT int kEditTeleports = 1; // the shift takes the centre to `to_cell` and `to_fraction`
CONSTANT int kEditEndsJump = 2;
CONSTANT int kEditBringsIntoSight = 3;

// The parameters of the kernels that edit a body: partition.comp, pick_particles.comp and restart.comp.
struct ParticleEdit {
    ivec3 from_cell; // a cell near the particles, which maps to `to_cell` and `to_fraction`
    int first;       // the range of the particles that are read
    ivec3 to_cell;
    int count;
    vec3 to_fraction;
    float scale;    // the old cell size over the new
    vec3 normal;    // of the partition's plane; or the point to bring particles into sight of, from `to_cell`
    int first_pick; // for a partition, the number of particles that go behind the plane
    // The new velocity is this, plus the weighted velocities of the particles and of the sources' old states.
    vec3 velocity;
    float particles_weight;
    ivec2 sources;
    vec2 source_weights;
    int body;
    int kind;
    uint layers, mask;
    int colliders;
    int unused0, unused1, unused2;
};

// The push constants of recolor.comp.
struct ParticleRecoloring {
    Recoloring change;
    int first, count;
    int capacity;
    int unused;
};

// The push constants of copy_particles.comp.
struct ParticleCopy {
    int from;
    int stride; // between the particles that are read
    int source_capacity;
    int count;
    int to;
    int target_capacity;
    int body; // the number that the copies get
    int unused;
};

#endif
