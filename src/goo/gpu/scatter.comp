#version 450
// Particle to grid. One group sums one job's particles in shared memory, in fixed point, and adds each node and cell to
// the grid once. CPU twin: particle_kernels.cpp.
#include "goo/gpu/common.glsl"

#include "goo/gpu/blocks.glsl"
#include "goo/gpu/grid_layout.glsl"
#include "goo/gpu/particles.glsl"
layout(local_size_x = kGroupSize) in;
layout(std430) restrict buffer Grid { int grid[]; };

shared int node_sums[4 * kBinNodes];
shared int cell_sums[8 * kBinCells];

// NVIDIA's compiler wraps an atomic whose result is unused in eight instructions, in case a whole warp has one address.
// So the results are returned, and seem to be used.
int scatter_momentum(AffineField momentum, Stencil stencil, bool is_mls) {
    vec3 wx = node_weights(stencil.t.x, is_mls), wy = node_weights(stencil.t.y, is_mls),
         wz = node_weights(stencil.t.z, is_mls) * kFixedOne;
    int first = index_in_cube(clamp(ivec3(stencil.first), 0, 3), kBinNodeSide), results = 0;
    FOR_UNROLLED (i, 27) {
        ivec3 at = point_in_cube(i, 3);
        vec4 value = momentum.value + momentum.along_z * at.z + momentum.along_y * at.y + momentum.along_x * at.x;
        ivec4 words = ivec4(roundEven(value * (wz[at.z] * wy[at.y] * wx[at.x])));
        FOR_UNROLLED (word, 4)
            results |= atomicAdd(node_sums[word * kBinNodes + first + index_in_cube(at, kBinNodeSide)], words[word]);
    }
    return results;
}

int scatter_strain(CellTerms terms, Stencil stencil) {
    int first = index_in_cube(clamp(ivec3(stencil.first), 0, 3), kBinCellSide), results = 0;
    FOR_UNROLLED (corner, 8) {
        vec3 along = mix(1.0 - stencil.t, stencil.t, equal(tile_corner(corner), ivec3(1)));
        float weight = along.x * along.y * along.z * kFixedStrain;
        int cell = first + index_in_cube(tile_corner(corner), kBinCellSide);
        FOR_UNROLLED (word, 8) {
            float term = word < 4 ? terms.first[word % 4] : terms.second[word % 4];
            results |= atomicAdd(cell_sums[word * kBinCells + cell], int(roundEven(term * weight)));
        }
    }
    return results;
}

void main() {
    int t = int(gl_LocalInvocationIndex);
    FOR_JOBS (job) {
        int body = jobs[job].key.w;
        bool is_mls = bodies[body].is_mls != 0;
        for (int i = t; i < node_sums.length(); i += kGroupSize) node_sums[i] = 0;
        for (int i = t; i < cell_sums.length(); i += kGroupSize) cell_sums[i] = 0;
        barrier();
        float dt = pass.substep == 0 ? bodies[body].scatter_dt : bodies[body].dt;
        [[dont_unroll]] for (int i = t; i < jobs[job].count; i += kGroupSize) {
            MaterialPoint p = material_point_of(load_particle(order[jobs[job].first + i]));
            // A collider may have left a particle faster than the sums can hold.
            p.velocity = clamp(p.velocity, -2.0 / dt, 2.0 / dt);
            Stencil stencil = stencil_at(p.position);
            int results = scatter_momentum(momentum_of(p, stencil, dt, is_mls, bodies[body].material), stencil, is_mls);
            if (!is_mls) results |= scatter_strain(strain_terms_of(p.strain), stencil);
            if (results == 1 && pass.zero != 0) atomicAdd(node_sums[0], 1);
        }
        barrier();
        if (t < kBinNodes && node_sums[3 * kBinNodes + t] != 0) {
            int node = node_of_job(job, point_in_cube(t, kBinNodeSide));
            FOR_UNROLLED (word, 4)
                atomicAdd(grid[4 * grid_index(kSumsHalf, kNodePlane, node) + word], node_sums[word * kBinNodes + t]);
        }
        if (t < kBinCells && cell_sums[7 * kBinCells + t] != 0) {
            int cell = node_of_job(job, point_in_cube(t, kBinCellSide));
            FOR_UNROLLED (word, 8) {
                atomicAdd(grid[4 * grid_index(kSumsHalf, kCellPlane + word / 4, cell) + word % 4],
                          cell_sums[word * kBinCells + t]);
            }
        }
        barrier();
    }
}
