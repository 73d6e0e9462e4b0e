#version 450
// Before binning, clears the block table and the spray's counts. A dispatch, unlike a clear command, lets the runner
// replay a whole step from one recording.
#include "goo/gpu/common.glsl"
layout(local_size_x = kGroupSize) in;
layout(std430) restrict buffer Table { int words[]; };
layout(std430) restrict writeonly buffer SprayCounts { int spray_counts[]; };

void main() {
    int first = int(gl_GlobalInvocationID.x), stride = int(gl_NumWorkGroups.x) * kGroupSize;
    int table_words = 4 + 4 * int(pass.table_mask + 1u) + 2 * pass.body_count; // see blocks.glsl
    // An overflow lasts until the grid is rebuilt, so that the host hears of one in the middle of a step.
    bool keeps_overflow = first == 0 && pass.substep != 0 && words[0] > pass.block_capacity;
    for (int i = first; i < table_words; i += stride) words[i] = i == 0 && keeps_overflow ? pass.block_capacity + 1 : 0;
    if (pass.transfer != kBetweenSteps) return;
    for (int i = first; i <= int(pass.spray_mask); i += stride) spray_counts[i] = 0;
}
