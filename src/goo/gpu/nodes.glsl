// What the level does to a node's velocity. CPU twin: island.cpp.

// `own` is the velocity and the mass. One invocation in a substep sums a node's pushes.
vec3 held_by_walls(vec4 own, uvec4 held_by, int node, bool sums_pushes, float packing_rate) {
    if (held_by.x == 0u || own.w == 0.0) return own.xyz;
    [[dont_unroll]] for (int wall = 0; wall < (held_by.y != 0u ? 2 : 1); ++wall) {
        vec3 held = apply_wall_condition(own.xyz, own.w / kParticlesPerCell, held_by, wall, grips[2 * node + wall],
                                         packing_rate);
        // No other adds to it, but an atomic does not wait for the old value.
        ivec3 push = ivec3(roundEven((held - own.xyz) * (own.w * kFixedPush)));
        if (sums_pushes)
            FOR_UNROLLED (axis, 3) atomicAdd(pushes[3 * (2 * node + wall) + axis], push[axis]);
        own.xyz = held;
    }
    return clamp(own.xyz, -kMaxNodeSpeed, kMaxNodeSpeed);
}
