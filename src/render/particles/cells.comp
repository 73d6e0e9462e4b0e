#version 450
// One group turns the cells' counts into the starts of their lists. Each invocation takes a run of them.
#include "render/particles/swarm.glsl"

shared int sums[kBlotGroup];

void main() {
    if (blot_count == 0) return;
    int lane = int(gl_LocalInvocationIndex), run = swarm.end_cell / kBlotGroup + 1;
    int first = lane * run, end = min(first + run, swarm.end_cell + 1), sum = 0;
    for (int i = first; i < end; ++i) sum += cells[i];
    sums[lane] = sum;
    barrier();
    sum = 0;
    for (int i = 0; i < lane; ++i) sum += sums[i];
    for (int i = first; i < end; ++i) {
        int count = cells[i];
        cells[i] = sum;
        sum += count;
    }
}
