#version 450
#include "bench/baselines/baseline_pass.glsl"

void main() {
    if (gl_GlobalInvocationID.x >= baseline.count) return;
    BaselineParticle p = grid_to_particle(baseline, load_point());
    FOR_UNROLLED (i, 3) {
        FIELD(i) = p.position[i];
        FIELD(3 + i) = p.velocity[i];
    }
    FOR_UNROLLED (i, 9) FIELD(6 + i) = p.gradient[i / 3][i % 3];
}
