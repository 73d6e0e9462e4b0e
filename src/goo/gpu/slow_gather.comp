#version 450
// One group hands the slow terms to one job's particles. Expects slow_field.comp. CPU twin: kernels.cpp.
// A particle that has left its tile keeps what it had until the next binning.
#include "goo/gpu/buffers.glsl"

#include "goo/gpu/tile.glsl"
layout(local_size_x = kGroupSize) in;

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
        int slot = min(jobs[job].first + t, run.particle_count - 1);
        vec3 position = load3(kPosition, slot);
        float volume = FIELD(kVolume, slot);
        FOR_TILE_NODES (i) {
            vec4 terms = slow_terms[node_of_job(job, i)];
            FOR_UNROLLED (word, 4) tile_terms[word * kTileSize + tile_index(tile_node(i))] = terms[word];
        }
        if (t < kMoments) {
            int first = moments_start(refresh, bin.w) + t * kWordsPerMoment;
            sums[t] = dot(vec3(moments[first], moments[first + 1], moments[first + 2]), kMomentWordValues);
        }
        barrier();

        if (t < jobs[job].count && is_in_tile(position)) {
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
            Imbalance imbalance = imbalance_of(body_sums, stencil_spread(body), body.turning);
            vec3 rigid = imbalance.linear + cross(imbalance.angular, lever_arm(first_cell(bin), position, body.anchor));
            store3(kPull, slot, body.pull_unit * (value.xyz - rigid));
            FIELD(kVolume, slot) =
                repacked_volume(volume, value.w, Row(slope.x, slope.y, slope.z), body.material.packing_rate * covered);
        }
        barrier();
    }
    for (uint i = gl_GlobalInvocationID.x; i < moments_start(1, 0); i += gl_NumWorkGroups.x * kGroupSize) {
        moments[moments_start(refresh + 1, 0) + i] = 0;
    }
}
