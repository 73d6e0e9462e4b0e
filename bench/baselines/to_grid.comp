#version 450
#include "bench/baselines/baseline_pass.glsl"

void main() {
    if (gl_GlobalInvocationID.x >= baseline.count) return;
    Strain strain = particle_to_grid(baseline, load_point());
    FIELD(15) = strain.volume;
    FIELD(16) = strain.b.xx;
    FIELD(17) = strain.b.yy;
    FIELD(18) = strain.b.zz;
    FIELD(19) = strain.b.xy;
    FIELD(20) = strain.b.xz;
    FIELD(21) = strain.b.yz;
}
