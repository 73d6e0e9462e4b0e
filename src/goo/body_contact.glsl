// Contact between two bodies of goo, after Bardenhagen et al. 2000. Compiles as GLSL and as C++. Grid units.
// A node of one body treats the other, whose cells are no smaller, as a moving collider, and gives it the opposite
// impulse. Needs constraint.glsl with `Real` a float, the array `bodies`, and these functions of a body's nodes:
// node_in(body, cell) and node_beside(body, node, step), which are -1 where there is no node; flow_at(body, node), the
// (velocity, mass); displacement_at(body, node); slope_at(body, node), of the blurred fill; and kick(body, node,
// change).

CONSTANT float kGooFriction = 0.2f;
CONSTANT float kSurfaceSlope = 0.55f; // the change of the fill over one cell, across a surface
// Surfaces this many cells apart are in contact. Bodies would overlap with less, and touch across a visible gap with
// more.
CONSTANT float kContactMargin = 0.36f;

// The position of a cell of `body`, in the cells of `other` and relative to the anchor of `other`.
SHARED vec3 position_among(int body, ivec3 cell, int other) {
    if (bodies[body].cell_size == bodies[other].cell_size) return vec3(cell - bodies[other].anchor);
    vec3 metres = vec3(cell - bodies[body].anchor) * bodies[body].cell_size + bodies[body].anchor_in_island;
    return (metres - bodies[other].anchor_in_island) / bodies[other].cell_size;
}

SHARED float corner_weight(vec3 fraction, int corner) {
    vec3 along = 1.0f - abs(fraction - vec3(tile_corner(corner)));
    return along.x * along.y * along.z;
}

// In bodies with equal cells, a node meets just one node.
SHARED int corner_count(NodeContact contact) { return contact.fraction == 0u ? 1 : 8; }

// The result has no normal if the node cannot touch `other` in this transfer.
SHARED NodeContact find_contact(int body, int node, ivec3 cell, int other) {
    vec3 position = position_among(body, cell, other);
    NodeContact contact;
    contact.node = node_in(other, bodies[other].anchor + ivec3(floor(position)));
    contact.fraction = pack_direction(position - floor(position));
    contact.normal = contact.body_and_gap = 0u;
    if (contact.node < 0) return contact;

    float fill = 0.0f;
    vec3 slope = vec3(0.0f);
    for (int corner = 0; corner < corner_count(contact); ++corner) {
        int near = node_beside(other, contact.node, tile_corner(corner));
        if (near < 0 || flow_at(other, near).w == 0.0f) continue;
        float weight = corner_weight(unpack_direction(contact.fraction), corner);
        fill += weight * flow_at(other, near).w / kParticlesPerCell;
        slope += weight * slope_at(other, near);
    }
    float ratio = bodies[other].cell_size / bodies[body].cell_size;
    float own_fill = flow_at(body, node).w / kParticlesPerCell;
    float gap = max(((0.5f - own_fill) + (0.5f - fill) * ratio) / kSurfaceSlope - kContactMargin, 0.0f);
    float travel = (bodies[body].travel + bodies[other].travel * ratio) / float(bodies[body].transfers);
    if (fill < 1e-4f || gap > 0.1f + travel) return contact;
    contact.normal = pack_direction(normalize_or(slope_at(body, node) - slope, vec3(0.0f)));
    contact.body_and_gap = uint(other) | packHalf2x16(vec2(0.0f, gap));
    return contact;
}

SHARED void resolve_contact(int body, int node, NodeContact contact) {
    int other = int(contact.body_and_gap & 0xffffu);
    vec3 fraction = unpack_direction(contact.fraction);
    float mass = 0.0f;
    vec3 momentum = vec3(0.0f);
    vec3 moment = vec3(0.0f);
    for (int corner = 0; corner < corner_count(contact); ++corner) {
        int near = node_beside(other, contact.node, tile_corner(corner));
        if (near < 0) continue;
        vec4 flow = flow_at(other, near);
        float weight = flow.w * corner_weight(fraction, corner);
        mass += weight;
        momentum += vec3(flow) * weight;
        moment += displacement_at(other, near) * weight;
    }
    vec4 own = flow_at(body, node);
    float scale = bodies[body].cell_size / bodies[other].cell_size;
    // The product of the two fills is a quarter where the surfaces just touch. Any overlap is pushed out slowly.
    float overlap = own.w * mass / (kParticlesPerCell * kParticlesPerCell);
    Constraint c;
    c.normal = normalize(unpack_direction(contact.normal));
    c.velocity = momentum / (mass * scale) + c.normal * (0.03f * max(overlap - 0.35f, 0.0f));
    c.friction = kGooFriction;
    c.gap = unpackHalf2x16(contact.body_and_gap).y;
    float stickiness = max(bodies[body].stickiness, bodies[other].stickiness);
    // A character's feet stay free on other goo too.
    if (bodies[body].reach + bodies[other].reach > 0.0f)
        stickiness *= 1.0f - smoothstep(0.3f, 0.5f, abs(dot(c.normal, bodies[body].up)));
    c.grip = c.gap > 0.0f ? 0.0f : stickiness * bodies[body].stress_unit;
    float gap = remaining_gap(c, displacement_at(body, node) - moment / (mass * scale), 0.0f);
    if (dot(vec3(own) - c.velocity, c.normal) + gap >= 0.0f && c.grip == 0.0f) return;

    float heavier = bodies[other].density / bodies[body].density;
    vec3 change = constraint_change(c, vec3(own), gap) / (own.w + mass * heavier);
    kick(body, node, change * (mass * heavier));
    vec3 reaction = change * (-own.w * scale * scale * scale * scale);
    for (int corner = 0; corner < corner_count(contact); ++corner) {
        int near = node_beside(other, contact.node, tile_corner(corner));
        if (near >= 0 && flow_at(other, near).w > 0.0f) kick(other, near, reaction * corner_weight(fraction, corner));
    }
}
