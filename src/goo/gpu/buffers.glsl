// The buffers of the GPU solver. A kernel binds those that it uses.
#include "core/vectors.glsl"
#include "goo/goo_types.glsl"
#include "goo/gpu/goo_gpu_types.glsl"
#include "level/level_types.glsl"

layout(push_constant) uniform Constants { Run run; };

// Particles never change places here. `order` lists them by bin, and `state` holds them in that order during a run,
// in grid units.
layout(std430) restrict buffer Particles { Particle particles[]; };
layout(std430) restrict buffer Places { ivec2 places[]; }; // table slot, and rank in the bin
layout(std430) restrict buffer Order { int order[]; };
layout(std430) restrict buffer State { StateBatch state[]; };

layout(std430) restrict readonly buffer Chunks { Chunk chunks[]; };

#ifdef WRITES_BODIES
layout(std430) restrict buffer Bodies { BodyParams bodies[]; };
#else
layout(std430) restrict readonly buffer Bodies { BodyParams bodies[]; };
#endif
layout(std430) restrict readonly buffer Colliders { PlacedCollider colliders[]; };
layout(std430) restrict readonly buffer BvhNodes { BvhNode bvh_nodes[]; };
layout(std430) restrict readonly buffer Triangles { Triangle triangles[]; };

// Four arrays of a word for each slot: that of find_block.glsl, and the three below. Then each body's Workload.
layout(std430) restrict buffer Table {
    GridCounts counts;
    int table[];
};
uint claim_word(uint slot) { return slot + (run.table_mask + 1u); }
uint count_word(uint slot) { return slot + 2u * (run.table_mask + 1u); }
uint first_word(uint slot) { return slot + 3u * (run.table_mask + 1u); }
uint workload_word(int body) { return 2 * body + 4u * (run.table_mask + 1u); }

layout(std430) restrict buffer Keys { ivec4 keys[]; };
layout(std430) restrict buffer Links { int links[]; };
layout(std430) restrict buffer Jobs { Job jobs[]; };

// Three grids of fixed-point (momentum, mass) in rotation: a substep reads one and adds to the next. The third is
// cleared meanwhile, or else holds the first's velocities as floats; see update_nodes.comp.
layout(std430) restrict buffer Grids { ivec4 grids[]; };
layout(std430) restrict buffer Witnesses { uint witnesses[]; };
layout(std430) restrict buffer Walls { uvec4 walls[]; };
layout(std430) restrict buffer Grips { WallCondition grips[]; }; // two a node, where there are walls
layout(std430) restrict buffer SlowTerms { vec4 slow_terms[]; }; // pull, packing
layout(std430) restrict buffer Slopes { uint slopes[]; };        // of the fill, packed
layout(std430) restrict buffer Fill { uint fill[]; };            // see FillView
layout(std430) restrict buffer Kicks { int kicks[]; };           // fixed-point momentum; zero between uses

// For each grip, the fixed-point momentum that it has given its node in this run.
layout(std430) restrict buffer Pushes { int pushes[]; };
const float kFixedPush = 1048576.0;

// Each body's sums of slow_terms.glsl, twice over: one refresh adds to one set and clears the other.
layout(std430) restrict buffer Moments { int moments[]; };

#define Real float
#include "level/query.glsl"

#include "goo/contact.glsl"
#include "goo/find_block.glsl"
#include "goo/material.glsl"
#include "goo/slow_terms.glsl"

// Integer sums do not depend on the order of the atomics. With fewer bits, rounding acts as a drag.
const float kFixedOne = 16777216.0;

// A grid that does not fit has no blocks, so the run changes nothing.
int block_count() { return counts.blocks <= run.block_capacity ? counts.blocks : 0; }

int grid_start(int substep) { return substep % 3 * run.block_capacity * kBlockNodes; }
int velocities_start(int substep) { return grid_start(substep + 2); }
float mass_of(ivec4 sums) { return float(uint(sums.w)) / kFixedOne; }

vec4 free_velocity(ivec4 sums, vec3 gravity) {
    if (sums.w == 0) return vec4(0.0);
    return vec4(clamp(vec3(sums.xyz) / float(uint(sums.w)) + gravity, -kMaxNodeSpeed, kMaxNodeSpeed), mass_of(sums));
}

// For a dispatch of kGroupSize invocations a group, with the chunks along x and their parts along y. -1 past the end.
int particle_of_invocation() {
    int i = int(gl_WorkGroupID.y) * kGroupSize + int(gl_LocalInvocationIndex);
    return i < chunks[gl_WorkGroupID.x].count ? chunks[gl_WorkGroupID.x].first + i : -1;
}

int run_start(int substeps) { return first_substep(substeps, run.index, run.count); }
int run_length(int substeps) { return first_substep(substeps, run.index + 1, run.count) - run_start(substeps); }

// For how many of a body's substeps this refresh of the slow terms serves.
int substeps_covered(int substeps) { return min(run.refresh_interval, run_length(substeps) - run.substep); }

// The index of a node near a block, which may lie up to 4 outside it; -1 if its block does not exist.
int node_near(int block, ivec3 node) {
    int neighbour = links[block * kLinks + link_to(node >> 2)];
    return neighbour < 0 ? -1 : neighbour * kBlockNodes + index_in_block(node);
}

int node_in(int body, ivec3 cell) {
    int block = find_block(ivec4(cell >> 2, body), run.table_mask);
    return block < 0 ? -1 : block * kBlockNodes + index_in_block(cell);
}

int moments_start(int refresh, int body) {
    return ((refresh & 1) * run.body_count + body) * kMoments * kWordsPerMoment;
}

// The words that add a value to a moment.
ivec3 words_of_moment(float value) {
    vec3 words;
    FOR_UNROLLED (word, kWordsPerMoment) {
        words[word] = word == kWordsPerMoment - 1 ? roundEven(value / kMomentWordValues[word])
                                                  : trunc(value / kMomentWordValues[word]);
        value -= words[word] * kMomentWordValues[word];
    }
    return ivec3(words);
}
