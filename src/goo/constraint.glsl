// A one-sided constraint with Coulomb friction on a node, by a wall or by another body. Compiles as GLSL and as C++,
// as material.glsl does. Grid units.

struct Constraint {
    Real3 normal;
    Real3 velocity; // of the surface
    Real friction;
    Real grip; // the outward speed that adhesion can cancel in a substep
    Real gap;  // cells that the node may move toward the surface in the transfer
};

// Cells that are left of the gap, when the node has moved by `displacement` in `substeps`.
SHARED Real remaining_gap(Constraint c, Real3 displacement, float substeps) {
    return max(c.gap + dot(displacement - c.velocity * substeps, c.normal), Real(0.0f));
}

// The change of a node's velocity that keeps the node within the remaining `gap` for one more substep.
SHARED Real3 constraint_change(Constraint c, Real3 velocity, Real gap) {
    Real3 relative = velocity - c.velocity;
    Real outward = dot(relative, c.normal);
    // Adhesion holds the gap that the transfer began with.
    Real held = min(outward + gap, min(max(outward + max(gap - c.gap, Real(0.0f)), Real(0.0f)), c.grip));
    Real3 along = relative - c.normal * outward;
    Real stopped = min(c.friction * (c.grip - held) / max(length(along), Real(1e-12f)), Real(1.0f));
    return c.normal * -held - along * stopped;
}
