#version 450
// One group takes one step of one sprite's waves. Each invocation holds a run of cells up a column.
#include "sprite/wave.glsl"

const int kRun = 16, kGroupSize = kWaveCells / kRun;
layout(local_size_x = kGroupSize) in;
layout(push_constant) uniform Constants { ivec4 unused; };
layout(std430) restrict readonly buffer Jobs { WaveJob jobs[]; };
layout(std430) restrict readonly buffer Sources { WaveSource sources[]; };
layout(std430) restrict readonly buffer Links { uint all_links[]; };
layout(std430) restrict buffer States { vec2 all_states[]; };
layout(std430) restrict writeonly buffer Shown { uvec2 shown[]; };

shared float heights[kWaveCells];

// No link leads off the square, so the wrapped values read at its edges have no weight.
vec4 neighbour_heights(int cell) {
    const int kLast = kWaveCells - 1;
    return vec4(heights[cell + 1 & kLast], heights[cell - 1 & kLast], heights[cell + kWaveSide & kLast],
                heights[cell - kWaveSide & kLast]);
}

void main() {
    WaveJob job = jobs[gl_WorkGroupID.x];
    int lane = int(gl_LocalInvocationIndex);
    ivec2 foot = ivec2(lane % kWaveSide, lane / kWaveSide * kRun);
    int first = foot.y * kWaveSide + foot.x;

    vec2 states[kRun];
    uint links[kRun];
    float forces[kRun];
    FOR_UNROLLED (i, kRun) {
        links[i] = all_links[job.first_link + first + i * kWaveSide];
        states[i] = job.is_new != 0 ? vec2(0.0) : all_states[job.slot * kWaveCells + first + i * kWaveSide];
        forces[i] = shake_on(job, foot + ivec2(0, i));
    }
    for (int number = job.first_source; number < job.end_source; ++number) {
        WaveSource source = sources[number];
        if (uint(foot.x - source.corner.x) > 7u) continue;
        FOR_UNROLLED (i, kRun) forces[i] += force_of(source, foot + ivec2(0, i));
    }
    for (int substep = 0; substep < job.substeps; ++substep) {
        FOR_UNROLLED (i, kRun) heights[first + i * kWaveSide] = viscous_height(states[i]);
        barrier();
        FOR_UNROLLED (i, kRun)
            states[i] =
                advanced(job, states[i], unpackUnorm4x8(links[i]), neighbour_heights(first + i * kWaveSide), forces[i]);
        barrier();
    }

    const float kDead = 1e30;
    FOR_UNROLLED (i, kRun) heights[first + i * kWaveSide] = links[i] != 0u ? states[i].x : kDead;
    barrier();
    FOR_UNROLLED (i, kRun) {
        int cell = first + i * kWaveSide;
        all_states[job.slot * kWaveCells + cell] = states[i];
        shown[job.slot * kWaveDisplaySize + cell] =
            display_texel_of(states[i].x, unpackUnorm4x8(links[i]), neighbour_heights(cell));
    }
    for (int number = lane; number < kMeshVertices; number += kGroupSize) {
        ivec2 vertex = ivec2(number % kMeshSide, number / kMeshSide);
        ivec2 low = max((vertex - 1) * kCellsInQuad, 0), end = min((vertex + 1) * kCellsInQuad, kWaveSide);
        vec2 sum = vec2(0.0);
        for (int y = low.y; y < end.y; ++y) {
            for (int x = low.x; x < end.x; ++x) {
                float height = heights[y * kWaveSide + x];
                if (height != kDead) sum += weight_in(vertex, ivec2(x, y)) * vec2(height, 1.0);
            }
        }
        shown[job.slot * kWaveDisplaySize + kWaveCells + number] = vertex_shift_of(job, vertex, sum);
    }
}
