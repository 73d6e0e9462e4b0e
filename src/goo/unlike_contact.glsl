// Contact between bodies whose cells differ in size. Compiles as GLSL and as C++.
// Grid units. Each node of the finer body treats the coarser body as a moving collider, and gives it the opposite
// impulse. Needs contact.glsl, the array `bodies`, and these functions of a node's index: node_in(body, cell), which is
// -1 where there is no node; flow_at(node, body), the (velocity, mass); slope_at(node); and kick(node, momentum).

SHARED bool is_coarser_neighbour(int body, int other) {
    return bodies[other].island == bodies[body].island && bodies[other].cell_size > bodies[body].cell_size &&
           may_meet(bodies[body], bodies[other]);
}

// The position of a cell of `body`, in the cells of `other` and relative to the anchor of `other`.
SHARED vec3 place_among(int body, ivec3 cell, int other) {
    vec3 metres = vec3(cell - bodies[body].anchor) * bodies[body].cell_size + bodies[body].anchor_in_island;
    return (metres - bodies[other].anchor_in_island) / bodies[other].cell_size;
}

SHARED void meet_coarser(int body, int node, ivec3 cell, int other) {
    vec4 own = flow_at(node, body);
    float scale = bodies[body].cell_size / bodies[other].cell_size;
    vec3 position = place_among(body, cell, other);
    vec3 f = position - floor(position);
    int nodes[8];
    float masses[8];
    vec4 sum = vec4(0.0f);
    vec3 slope = vec3(0.0f);
    FOR_UNROLLED (corner, 8) {
        nodes[corner] = node_in(other, bodies[other].anchor + ivec3(floor(position)) + tile_corner(corner));
        masses[corner] = 0.0f;
        if (nodes[corner] < 0) continue;
        vec3 along = 1.0f - abs(f - vec3(tile_corner(corner)));
        vec4 flow = flow_at(nodes[corner], other);
        masses[corner] = flow.w * along.x * along.y * along.z;
        sum += vec4(vec3(flow), 1.0f) * masses[corner];
        slope += unpack_direction(slope_at(nodes[corner])) * (along.x * along.y * along.z);
    }
    // The product of the two fills, which is a quarter where the surfaces just touch.
    float overlap = own.w * sum.w / (kParticlesPerCell * kParticlesPerCell);
    vec3 normal = normalize_or(unpack_direction(slope_at(node)) - slope, vec3(0.0f));
    // The two grids do not constrain each other exactly, so any overlap is pushed out slowly.
    vec3 relative = vec3(own) - vec3(sum) / (max(sum.w, 1e-9f) * scale) - normal * (0.03f * max(overlap - 0.35f, 0.0f));
    if (overlap < 0.16f || dot(relative, normal) >= 0.0f) return;

    float heavier = bodies[other].density / bodies[body].density;
    vec3 momentum = (slide(relative, normal, kGooFriction, 0.0f) - relative) *
                    (own.w * sum.w * heavier / (own.w + sum.w * heavier));
    kick(node, momentum);
    vec3 reaction = momentum * (-scale * scale * scale * scale / (heavier * sum.w));
    FOR_UNROLLED (corner, 8) {
        if (masses[corner] > 0.0f) kick(nodes[corner], reaction * masses[corner]);
    }
}
