#version 450
#include "bench/baseline_pass.glsl"

void main() {
    if (gl_GlobalInvocationID.x >= baseline.count) return;
    Point p = grid_to_particle(baseline, load_point());
    UNROLL for (int i = 0; i < 3; ++i) FIELD(i) = p.position[i], FIELD(3 + i) = p.velocity[i];
    UNROLL for (int i = 0; i < 9; ++i) FIELD(6 + i) = p.gradient[i / 3][i % 3];
}
