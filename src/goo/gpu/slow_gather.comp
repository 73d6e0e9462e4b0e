#version 450
// One group hands the slow terms to one job's particles. Expects slow_field.comp. CPU twin: kernels.cpp.
// A particle that has left its tile keeps what it had until the next binning.
#include "goo/gpu/buffers.glsl"

#include "goo/gpu/tile.glsl"

shared float tile_terms[4 * kTileSize];
shared float sums[kMoments];

void main() {
    int t = int(gl_LocalInvocationIndex);
    int refresh = run.substep / run.refresh_interval;
    FOR_JOBS (job) {
        ivec4 bin = jobs[job].key;
        BodyParams body = bodies[bin.w];
        int covered = substeps_covered(body.substeps);
        if (covered <= 0) continue;
        int first_slot = jobs[job].first, count = jobs[job].count;
        FOR_TILE_NODES (i) {
            vec4 terms = slow_terms[node_of_job(job, i)];
            FOR_UNROLLED (word, 4) tile_terms[word * kTileSize + tile_index(tile_node(i))] = terms[word];
        }
        if (t < kMoments) {
            int first = moments_start(refresh, bin.w) + t * kWordsPerMoment;
            sums[t] = dot(vec3(moments[first], moments[first + 1], moments[first + 2]), kMomentWordValues);
        }
        barrier();

        FOR_PARTICLES (i, count) {
            int slot = first_slot + i;
            vec4 place = FIELD(position_volume, slot);
            vec3 position = place.xyz;
            if (!is_in_tile(position)) continue;
            Stencil stencil = stencil_at(position);
            vec4 value = vec4(0.0);
            vec3 slope = vec3(0.0);
            FOR_UNROLLED (z, 3)
                FOR_UNROLLED (y, 3)
                    FOR_UNROLLED (x, 3) {
                        vec4 terms;
                        FOR_UNROLLED (word, 4) {
                            terms[word] =
                                tile_terms[word * kTileSize + tile_index(stencil.base) + tile_index(ivec3(x, y, z))];
                        }
                        terms *= stencil.weights[x].x * stencil.weights[y].y * stencil.weights[z].z;
                        value += terms;
                        slope += terms.w * vec3(x, y, z);
                    }
            slope = 4.0 * (slope - value.w * stencil.offset);
            mat4 body_sums;
            FOR_UNROLLED (m, kMoments) body_sums[m / 4][m % 4] = sums[m];
            RigidAcceleration imbalance = rigid_acceleration_of(body_sums, stencil_spread(body), body.turning);
            vec3 rigid = imbalance.linear + cross(imbalance.angular, lever_arm(first_cell(bin), position, body.anchor));
            store_pull(slot, body.acceleration_unit * (value.xyz - rigid));
            FIELD(position_volume, slot).w =
                repacked_volume(place.w, value.w, Row(slope.x, slope.y, slope.z), body.material.packing_rate * covered);
        }
        barrier();
    }
    for (uint i = gl_GlobalInvocationID.x; i < moments_start(1, 0); i += gl_NumWorkGroups.x * kGroupSize) {
        moments[moments_start(refresh + 1, 0) + i] = 0;
    }
}
