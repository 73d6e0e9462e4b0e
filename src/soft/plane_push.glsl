// Compiles as C++, for one point or for a point in each SIMD lane.

// The displacement that takes a point `depth` out of a plane, with Coulomb friction against its `slip` in the substep.
SHARED Real3 plane_push(Real3 normal, Real friction, Real depth, Real3 slip) {
    slip = slip - normal * dot(slip, normal);
    return normal * depth - slip * min(friction * depth / sqrt(dot(slip, slip) + 1e-30f), 1.0f);
}
