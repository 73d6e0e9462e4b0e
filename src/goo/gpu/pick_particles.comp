#version 450
// One invocation makes one particle of an edited body, as a copy of an old particle in the new cells.
#include "goo/gpu/common.glsl"

#include "goo/gpu/level_buffers.glsl"
#include "goo/gpu/particles.glsl"
layout(local_size_x = kGroupSize) in;
layout(std430) restrict readonly buffer Edit { ParticleEdit edit; };
layout(std430) restrict readonly buffer Picks { ParticlePick picks[]; };
layout(std430) restrict writeonly buffer CopiedParticles { Particle staged[]; };

void main() {
    int i = edit.first_pick + int(gl_GlobalInvocationID.x);
    if (i >= edit.first_pick + edit.count) return;
    bool brings_into_sight = edit.kind == kEditBringsIntoSight;
    Particle p = load_particle(edit.first + (brings_into_sight ? i : picks[i].source));
    vec3 position = edit.to_fraction + (vec3(first_cell(p.bin) - edit.from_cell) + p.position) * edit.scale;
    // The old particle may have come up to a wall since the host saw it.
    vec3 offset = brings_into_sight ? vec3(0.0) : picks[i].offset;
    LevelFrame frame = LevelFrame(edit.to_cell, 0, edit.colliders, edit.layers, edit.mask);
    if (brings_into_sight)
        position = in_sight_of(frame, edit.normal, position);
    else if (first_contact(frame, position, 0.0, position + 1.2 * offset, 0.0).collider >= 0)
        offset = limit_length(offset, 0.5 * kSkin);
    p.bin = ivec4(edit.to_cell >> 2, 0);
    p.position = vec3(edit.to_cell & 3) + position + offset;
    FOR_UNROLLED (axis, 3) p.motion[axis].w *= edit.scale;
    staged[i] = rebinned(p);
}
