#version 450
// Closes a run. One group takes its job's particles through their last gather, keeps them out of the level, and stores
// them. Expects update_nodes.comp. CPU twins: kernels.cpp and island.cpp.
#include "goo/gpu/buffers.glsl"

#include "goo/gpu/tile.glsl"

#include "goo/gpu/gather.glsl"

uvec4 walls_at(int job, ivec3 node) {
    return walls[jobs[job].blocks[corner_of(node)] * kBlockNodes + index_in_block(node)];
}

void add_push(int job, vec3 position, vec3 push) {
    int grip = -1;
    float best = 0.0;
    FOR_ROLLED (i, 16) {
        ivec3 at = node_around(position, i / 2);
        float faced = facing(walls_at(job, at), i % 2, push);
        if (faced > best) {
            best = faced;
            grip = 2 * (jobs[job].blocks[corner_of(at)] * kBlockNodes + index_in_block(at)) + i % 2;
        }
    }
    if (grip >= 0)
        FOR_UNROLLED (axis, 3) atomicAdd(pushes[3 * grip + axis], int(roundEven(push[axis] * kFixedPush)));
}

void main() {
    FOR_JOBS (job) {
        ivec4 bin = jobs[job].key;
        BodyParams body = bodies[bin.w];
        int start = run_start(body.substeps), substeps = run_length(body.substeps);
        load_tile(job, body, substeps - 1);
        barrier();
        FOR_PARTICLES (i, jobs[job].count) {
            int slot = jobs[job].first + i, index = order[slot];
            Particle p;
            p.position = particles[index].position;
            p.bin = bin;
            float clearance = clearance_of(walls_at(job, nearest_node(p.position)));

            Running running = load_running(slot);
            vec3 position = running.position;
            Flow flow =
                is_in_tile(position) ? gather(position) : gather_outside_tile(position, slot, bin, body, substeps - 1);
            position += flow[3];
            Strain strain = deform(running.strain, gradient_of(flow), body.material).strain;
            p.volume = strain.volume;
            FOR_UNROLLED (axis, 3) p.motion[axis] = transpose(flow)[axis] / body.dt;
            p.stretch = vec3(strain.b.xx, strain.b.yy, strain.b.zz);
            p.shear = vec3(strain.b.xy, strain.b.xz, strain.b.yz);
            p.pull = running.pull / (body.dt * body.dt);
            p = with_ground(p, walls_at(job, node_underfoot(position, body)), body, (start + substeps) * body.dt);
            Particle ended = finish_run(p, position, clearance, body, start * body.dt, (start + substeps) * body.dt);
            particles[index] = ended;
            if (velocity_of(ended) != velocity_of(p))
                add_push(job, position, (velocity_of(ended) - velocity_of(p)) * body.dt);
        }
        barrier();
    }
}
