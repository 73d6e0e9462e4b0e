// Grid to particle: turns a substep's sums into node velocities, and gathers them (APIC, Jiang et al. 2015).

shared float tile_velocity[3 * kTileSize];

vec3 meet_partners(vec4 own, int node, int grid) {
    int block = node / kBlockNodes;
    vec3 impulse = vec3(0.0);
    float total = own.w * bodies[keys[block].w].density;
    [[dont_unroll]] for (int other = links[block * kLinks + kPartnerLink]; other != block;
                         other = links[other * kLinks + kPartnerLink]) {
        if (!may_meet(bodies[keys[block].w], bodies[keys[other].w])) continue;
        int other_node = node + (other - block) * kBlockNodes;
        vec4 theirs = free_velocity(grids[grid + other_node], bodies[keys[other].w].gravity);
        float mass = theirs.w * bodies[keys[other].w].density;
        impulse += mass * contact_change(own, slopes[node], theirs, slopes[other_node]);
        total += mass;
    }
    return clamp(own.xyz + impulse / total, -kMaxNodeSpeed, kMaxNodeSpeed);
}

vec3 node_velocity(ivec4 sums, uvec4 held_by, int node, bool touches, bool is_owned, BodyParams body, int substep) {
    vec4 own = free_velocity(sums, body.gravity);
    if (sums.w == 0) return vec3(0.0);
    if (touches) own.xyz = meet_partners(own, node, grid_start(substep));
    if (held_by.x == 0u) return own.xyz;
    [[dont_unroll]] for (int wall = 0; wall < (held_by.y != 0u ? 2 : 1); ++wall) {
        vec3 held = obey_wall(own.xyz, own.w / kParticlesPerCell, held_by, wall, grips[2 * node + wall],
                              body.material.packing_rate);
        // Only its owner adds to it, but an atomic does not wait for the old value.
        ivec3 push = ivec3(roundEven((held - own.xyz) * (own.w * kFixedPush)));
        if (is_owned)
            FOR_UNROLLED (axis, 3) atomicAdd(pushes[3 * (2 * node + wall) + axis], push[axis]);
        own.xyz = held;
    }
    return clamp(own.xyz, -kMaxNodeSpeed, kMaxNodeSpeed);
}

void load_tile(int job, BodyParams body, int substep) {
    // All loads come first, so that they wait together.
    int nodes[512 / kGroupSize];
    ivec4 sums[512 / kGroupSize];
    uvec4 held_by[512 / kGroupSize];
    bool touches = jobs[job].touches != 0;
    int owns = jobs[job].owns;
    FOR_TILE_NODES (i) {
        nodes[part] = node_of_job(job, i);
        sums[part] = grids[grid_start(substep) + nodes[part]];
        held_by[part] = walls[nodes[part]];
    }
    FOR_TILE_NODES (i) {
        vec3 velocity =
            node_velocity(sums[part], held_by[part], nodes[part], touches, (owns >> (i >> 6) & 1) != 0, body, substep);
        FOR_UNROLLED (axis, 3) tile_velocity[axis * kTileSize + tile_index(tile_node(i))] = velocity[axis];
    }
}

Flow gather_outside_tile(Stencil stencil, int slot, ivec4 bin, BodyParams body, int substep) {
    Flow flow = Flow(0.0);
    if (!has_blocks(bin, stencil.base)) {
        flow = stored_flow(order[slot], body.dt);
        return Flow(vec3(0.0), vec3(0.0), vec3(0.0), clamp(flow[3] + body.gravity, -kMaxNodeSpeed, kMaxNodeSpeed));
    }
    [[dont_unroll]] for (int i = 0; i < 27; ++i) {
        ivec3 at = stencil.base + stencil_step(i);
        int node = find_node(bin, at);
        vec3 velocity = node_velocity(grids[grid_start(substep) + node], walls[node], node, true, false, body, substep);
        flow += outerProduct(velocity * stencil_weight(stencil, stencil_step(i)),
                             vec4(4.0 * (stencil_step(i) - stencil.offset), 1.0));
    }
    return flow;
}

// Expects load_tile() and a barrier.
Flow gather(vec3 position, int slot, ivec4 bin, BodyParams body, int substep) {
    Stencil stencil = stencil_at(position);
    if (!is_in_tile(position)) return gather_outside_tile(stencil, slot, bin, body, substep);

    // Sums an axis at a time; the first three columns weight each node by its index along x, y and z.
    int first = tile_index(stencil.base);
    Flow flow = Flow(0.0);
    FOR_UNROLLED (z, 3) {
        vec3 plane = vec3(0.0), plane_by_x = vec3(0.0), plane_by_y = vec3(0.0);
        FOR_UNROLLED (y, 3) {
            vec3 row[3];
            FOR_UNROLLED (x, 3)
                FOR_UNROLLED (axis, 3)
                    row[x][axis] = tile_velocity[axis * kTileSize + first + tile_index(ivec3(x, y, z))];
            vec3 last = row[2] * stencil.weights[2].x, later = row[1] * stencil.weights[1].x + last;
            vec3 whole = row[0] * stencil.weights[0].x + later;
            plane += whole * stencil.weights[y].y;
            plane_by_x += (later + last) * stencil.weights[y].y;
            if (y > 0) plane_by_y += whole * (y * stencil.weights[y].y);
        }
        flow[0] += plane_by_x * stencil.weights[z].z;
        flow[1] += plane_by_y * stencil.weights[z].z;
        if (z > 0) flow[2] += plane * (z * stencil.weights[z].z);
        flow[3] += plane * stencil.weights[z].z;
    }
    FOR_UNROLLED (axis, 3) flow[axis] = 4.0 * (flow[axis] - flow[3] * stencil.offset[axis]);
    return flow;
}
