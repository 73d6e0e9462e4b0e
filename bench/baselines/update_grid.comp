#version 450
#include "bench/baselines/baseline_pass.glsl"

void main() {
    int i = int(gl_GlobalInvocationID.x);
    velocities[i] = vec4(update_node(baseline, vec4(sums[i]) / kFixedOne, i / baseline.side % baseline.side), 0.0);
    sums[i] = ivec4(0);
}
