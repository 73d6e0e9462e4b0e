#version 450
// After an edit, one group moves a body's particles to the wanted position and velocity, and measures the body's state.
#define PARTICLES_ACCESS
#include "goo/gpu/common.glsl"

#include "goo/character/frame.glsl"
#include "goo/gpu/particles.glsl"

#include "goo/gpu/reduce.glsl"
layout(std430) restrict readonly buffer Edit { ParticleEdit edit; };
layout(std430) restrict buffer States { BodyState states[]; };

shared vec3 shift, added_velocity;

MotionSums sums_of(Particle p, ivec3 anchor) {
    return motion_sums_of(1.0, vec3(first_cell(p.bin) - anchor) + p.position, velocity_of(p), p.fill);
}

void main() {
    int t = int(gl_LocalInvocationIndex);
    bool teleports = edit.kind == kEditTeleports;
    ivec3 anchor = first_cell(bin_of(edit.first + edit.count / 2));
    MotionSums sums = empty_motion_sums();
    for (int i = t; i < edit.count; i += kTallyGroupSize)
        sums = combined(sums, sums_of(load_particle(edit.first + i), anchor));
    sums = reduced(sums);
    if (t == 0) {
        shift = edit.to_fraction - (teleports ? sums.moments[0].xyz / edit.count : vec3(0.0));
        added_velocity = edit.velocity + (edit.particles_weight - 1.0) * sums.moments[2].xyz / edit.count;
        FOR_UNROLLED (i, 2) added_velocity += states[edit.sources[i]].character.velocity * edit.source_weights[i];
    }
    barrier();

    ivec3 cells = edit.to_cell - (teleports ? anchor : ivec3(0));
    sums = empty_motion_sums();
    for (int i = t; i < edit.count; i += kTallyGroupSize) {
        Particle p = load_particle(edit.first + i);
        p.bin.xyz += cells >> 2;
        p.position += vec3(cells & 3) + shift;
        FOR_UNROLLED (axis, 3) p.motion[axis].w += added_velocity[axis];
        p = rebinned(p);
        STORE_PARTICLE(edit.first + i, p);
        sums = combined(sums, sums_of(p, anchor + cells));
    }
    sums = reduced(sums);
    if (t != 0) return;
    Character c = in_other_cells(states[edit.sources[0]].character, edit.scale);
    if (teleports) c = in_the_air(c);
    if (edit.kind == kEditEndsJump) c.jump_speed = 0.0;
    states[edit.body].character = restarted(c, sums, anchor + cells);
}
