#version 450
// One group turns the cells' counts into the starts of their lists, by a prefix sum. Each invocation takes a run of
// cells.
#include "render/particles/particle_common.glsl"

shared int sums[kParticleGroupSize];

void main() {
    int lane = int(gl_LocalInvocationIndex),
        run = large_particle_count == 0 ? 0 : drawn_emitter.end_cell / kParticleGroupSize + 1;
    int first = lane * run, end = min(first + run, drawn_emitter.end_cell + 1), sum = 0;
    for (int i = first; i < end; ++i) sum += cells[i];
    sums[lane] = sum;
    barrier();
    sum = 0;
    for (int i = 0; i < lane && run > 0; ++i) sum += sums[i];
    for (int i = first; i < end; ++i) {
        int count = cells[i];
        cells[i] = sum;
        sum += count;
    }
}
