// The particles of the GPU solver, which never change places in a step. Follows common.glsl.
#include "goo/gpu/particle_streams.glsl"

#ifndef PARTICLES_ACCESS
#define PARTICLES_ACCESS readonly
#endif
layout(std430) restrict PARTICLES_ACCESS buffer Particles { ivec4 particles[]; };
layout(std430) restrict readonly buffer Chunks { Chunk chunks[]; };

#define PARTICLE_PART(particle, part) particles[stream_index(particle, part, pass.particle_capacity)]

ivec4 bin_of(int particle) { return PARTICLE_PART(particle, 1); }

// The compiler drops the loads of the fields that are not used.
Particle load_particle(int particle) {
    vec4 location = intBitsToFloat(PARTICLE_PART(particle, 0));
    vec4 stretch = intBitsToFloat(PARTICLE_PART(particle, 5));
    Particle p;
    p.position = location.xyz;
    p.volume = location.w;
    p.bin = bin_of(particle);
    FOR_UNROLLED (row, 3) p.motion[row] = intBitsToFloat(PARTICLE_PART(particle, 2 + row));
    p.stretch = stretch.xyz;
    p.fill = stretch.w;
    p.shear = intBitsToFloat(PARTICLE_PART(particle, 6).xyz);
    p.dye = uint(PARTICLE_PART(particle, 6).w);
    return p;
}

// A macro, since only the kernels that write particles may compile it.
#define STORE_PARTICLE(particle, p)                                                             \
    {                                                                                           \
        PARTICLE_PART(particle, 0) = floatBitsToInt(vec4(p.position, p.volume));                \
        PARTICLE_PART(particle, 1) = p.bin;                                                     \
        FOR_UNROLLED (row, 3) PARTICLE_PART(particle, 2 + row) = floatBitsToInt(p.motion[row]); \
        PARTICLE_PART(particle, 5) = floatBitsToInt(vec4(p.stretch, p.fill));                   \
        PARTICLE_PART(particle, 6) = ivec4(floatBitsToInt(p.shear), p.dye);                     \
    }

MaterialPoint material_point_of(Particle p) {
    return MaterialPoint(
        p.position, velocity_of(p), Matrix(p.motion[0].xyz, p.motion[1].xyz, p.motion[2].xyz),
        Strain(p.volume, Symmetric(p.stretch.x, p.stretch.y, p.stretch.z, p.shear.x, p.shear.y, p.shear.z)), p.fill);
}

Particle with_material_point(Particle p, MaterialPoint point) {
    Symmetric b = point.strain.b;
    p.position = point.position;
    p.volume = point.strain.volume;
    p.motion[0] = vec4(point.gradient.x, point.velocity.x);
    p.motion[1] = vec4(point.gradient.y, point.velocity.y);
    p.motion[2] = vec4(point.gradient.z, point.velocity.z);
    p.stretch = vec3(b.xx, b.yy, b.zz);
    p.fill = point.fill;
    p.shear = vec3(b.xy, b.xz, b.yz);
    return p;
}

// For a dispatch of kGroupSize invocations a group, with the chunks along x and their parts along y. -1 past the end.
int particle_of_invocation() {
    int i = int(gl_WorkGroupID.y) * kGroupSize + int(gl_LocalInvocationIndex);
    return i < chunks[gl_WorkGroupID.x].count ? chunks[gl_WorkGroupID.x].first + i : -1;
}
