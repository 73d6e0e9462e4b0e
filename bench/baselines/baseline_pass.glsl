// What the GPU baseline's three kernels share. Particles are stored a field at a time, so that loads coalesce.
#define Real float
#define Real3 vec3
#include "goo/goo_types.glsl"
#include "goo/material.glsl"
layout(local_size_x = 128) in;
layout(std430, binding = 0) restrict buffer Fields { float fields[]; };
layout(std430, binding = 1) restrict buffer Sums { ivec4 sums[]; };
layout(std430, binding = 2) restrict buffer Velocities { vec4 velocities[]; };

const float kFixedOne = 16777216.0;

void add_to_node(int index, vec4 value) {
    ivec4 fixed_point = ivec4(roundEven(value * kFixedOne));
    FOR_UNROLLED (word, 4) atomicAdd(sums[index][word], fixed_point[word]);
}

#include "bench/baselines/baseline.glsl"
layout(push_constant) uniform Constants { Baseline baseline; };

#define FIELD(field) fields[(field)*baseline.count + int(gl_GlobalInvocationID.x)]
#define FIELD3(field) vec3(FIELD(field), FIELD(field + 1), FIELD(field + 2))

BaselineParticle load_point() {
    return BaselineParticle(
        FIELD3(0), FIELD3(3), mat3(FIELD3(6), FIELD3(9), FIELD3(12)),
        Strain(FIELD(15), Symmetric(FIELD(16), FIELD(17), FIELD(18), FIELD(19), FIELD(20), FIELD(21))));
}
