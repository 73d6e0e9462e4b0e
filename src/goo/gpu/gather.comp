#version 450
// Grid to particle. One group moves and deforms one job's particles, and keeps them out of the level. Expects
// finish_substeps.comp. CPU twins: particle_kernels.cpp and island.cpp.
#define PARTICLES_ACCESS
#define WRITES_SUMS
#include "goo/gpu/common.glsl"

#include "goo/gpu/blocks.glsl"
#include "goo/gpu/level_buffers.glsl"
#include "goo/gpu/particles.glsl"
#include "goo/gpu/sums.glsl"

#include "goo/gpu/sweep.glsl"
layout(local_size_x = kGroupSize) in;
layout(std430) restrict readonly buffer Motions { NodeMotion motions[]; };

shared vec4 results[2 * kBinNodes]; // (velocity in cells per second, fill), then (displacement, packing)
shared float clearances[kBinNodes];

AffineField interpolated(int first_result, Stencil stencil, bool is_mls) {
    mat3 weights, slopes;
    FOR_UNROLLED (axis, 3) {
        weights[axis] = node_weights(stencil.t[axis], is_mls);
        slopes[axis] = gradient_weights(stencil.t[axis], is_mls);
    }
    int first = first_result + index_in_cube(clamp(ivec3(stencil.first), 0, 3), kBinNodeSide);
    AffineField field = AffineField(vec4(0.0), vec4(0.0), vec4(0.0), vec4(0.0));
    FOR_UNROLLED (z, 3) {
        vec4 layer = vec4(0.0), layer_x = vec4(0.0), layer_y = vec4(0.0);
        FOR_UNROLLED (y, 3) {
            int i = first + index_in_cube(ivec3(0, y, z), kBinNodeSide);
            mat3x4 row = mat3x4(results[i], results[i + 1], results[i + 2]);
            layer += row * weights[0] * weights[1][y];
            layer_x += row * slopes[0] * weights[1][y];
            layer_y += row * weights[0] * slopes[1][y];
        }
        field.value += layer * weights[2][z];
        field.along_x += layer_x * weights[2][z];
        field.along_y += layer_y * weights[2][z];
        field.along_z += layer * slopes[2][z];
    }
    return field;
}

void load_results(int job, ivec4 key) {
    int t = int(gl_LocalInvocationIndex);
    ivec3 at = point_in_cube(t, kBinNodeSide);
    NodeMotion motion = motions[node_of_job(job, at)];
    RigidField spin = spurious_spin(load_sums(body_sums(key.w, kSlowSums)), load_sums(body_sums(key.w, kDriftSums)));
    vec3 arm = lever_arm(first_cell(key) + 1 - bodies[key.w].anchor) + at;
    results[t] = vec4((motion.acceleration - spin.linear - cross(spin.angular, arm)) / bodies[key.w].dt, motion.fill);
    results[kBinNodes + t] = vec4(motion.displacement, motion.fill + solid_of(motion.tag));
    clearances[t] = clearance_of(motion.tag);
}

void main() {
    int t = int(gl_LocalInvocationIndex);
    FOR_JOBS (job) {
        ivec4 key = jobs[job].key;
        if (t < kBinNodes) load_results(job, key);
        barrier();
        BodyParams body = bodies[key.w];
        SubstepRange substeps = substeps_of(key.w);
        bool is_mls = body.is_mls != 0;
        [[dont_unroll]] for (int i = t; i < jobs[job].count; i += kGroupSize) {
            int index = order[jobs[job].first + i];
            Particle p = load_particle(index);
            vec3 start = p.position;
            Stencil stencil = stencil_at(start);
            MaterialPoint moved =
                advected(material_point_of(p), interpolated(0, stencil, is_mls),
                         interpolated(kBinNodes, stencil, is_mls), substeps.count, is_mls, body.material);
            p = with_material_point(p, moved);
            float clearance = clearances[index_in_cube(clamp(ivec3(stencil.first), 0, 3) + 1, kBinNodeSide)];
            if (!is_path_clear(p.position - start, clearance, body, substeps.count * body.dt))
                p = swept(p, start, 0.0, body, substeps);
            p = rebinned(p);
            STORE_PARTICLE(index, p);
        }
        barrier();
    }
}
