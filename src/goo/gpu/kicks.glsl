// Reads a node's velocity after contacts between bodies. Follows grid_layout.glsl, and needs the array `kicks`.

// `velocity` is what `substep` stored.
vec3 with_kick(vec3 velocity, int substep, int node) {
    if (pass.has_contacts == 0 || substep < 0) return velocity;
    int i = kick_index(substep, node);
    return velocity + vec3(kicks[i], kicks[i + 1], kicks[i + 2]) / kFixedOne;
}
