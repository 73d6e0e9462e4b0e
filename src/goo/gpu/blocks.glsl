// The sparse grid's blocks, and the particles' order by bin. Follows common.glsl.
#ifndef BINS_ACCESS
#define BINS_ACCESS readonly
#endif
#ifndef TABLE_ACCESS
#define TABLE_ACCESS BINS_ACCESS
#endif
#ifndef LINKS_ACCESS
#define LINKS_ACCESS BINS_ACCESS
#endif

// Four arrays of a word for each slot: that of find_block.glsl, and the three below. Then each body's Workload.
layout(std430) restrict TABLE_ACCESS buffer Table {
    GridCounts counts;
    int table[];
};
uint claim_word(uint slot) { return slot + (pass.table_mask + 1u); }
uint count_word(uint slot) { return slot + 2u * (pass.table_mask + 1u); }
uint first_word(uint slot) { return slot + 3u * (pass.table_mask + 1u); }
uint workload_word(int body) { return 2 * body + 4u * (pass.table_mask + 1u); }

layout(std430) restrict BINS_ACCESS buffer Keys { ivec4 keys[]; };
layout(std430) restrict LINKS_ACCESS buffer Links { int links[]; };
layout(std430) restrict BINS_ACCESS buffer Jobs { Job jobs[]; };
layout(std430) restrict BINS_ACCESS buffer Order { int order[]; }; // the particles, listed by bin

#include "goo/find_block.glsl"

// A grid that does not fit has no blocks, so the transfer changes nothing.
int block_count() { return counts.blocks <= pass.block_capacity ? counts.blocks : 0; }
int substeps_in(int block) { return links[block * kLinks + kSubstepsLink]; }
bool has_mass(int block) { return substeps_in(block) != 0; }

#define FOR_BLOCKS(block) \
    for (int block = int(gl_WorkGroupID.x); block < block_count(); block += int(gl_NumWorkGroups.x))
#define FOR_JOBS(job) for (int job = int(gl_WorkGroupID.x); job < counts.jobs; job += int(gl_NumWorkGroups.x))

// The index of a node near a block, which may lie up to 4 outside it; -1 if its block does not exist.
int node_near(int block, ivec3 node) {
    int neighbour = links[block * kLinks + link_to(node >> 2)];
    return neighbour < 0 ? -1 : neighbour * kBlockNodes + index_in_block(node);
}

int node_in(int body, ivec3 cell) {
    int block = find_block(ivec4(cell >> 2, body), pass.table_mask);
    return block < 0 ? -1 : block * kBlockNodes + index_in_block(cell);
}

// The i-th point of a cube, x fastest.
ivec3 point_in_cube(int i, int side) { return ivec3(i % side, i / side % side, i / (side * side)); }
int index_in_cube(ivec3 point, int side) { return (point.z * side + point.y) * side + point.x; }

// The index of a node or a cell that a job's particles reach, which is counted from number 1 of the tile.
int node_of_job(int job, ivec3 point) {
    return jobs[job].blocks[corner_of(point + 1)] * kBlockNodes + index_in_block(point + 1);
}
