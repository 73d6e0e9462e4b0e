// Surface tension, one of the slow terms: the accelerations that are found once in a transfer and held for all of its
// substeps. Compiles as GLSL and as C++, as material.glsl does. Grid units.

// A field's values one node away along x, y and z.
struct Adjacent {
    Real3 below;
    Real3 above;
};

// The unit normal of the level sets of the blurred fill.
SHARED Real3 level_set_normal(Adjacent blurred) {
    Real3 slope = blurred.above - blurred.below;
    return slope * (1.0f / (length(slope) + 2e-6f));
}

// A continuum surface force (Brackbill et al. 1992), for a tension of 1. `normals` has the component of
// level_set_normal() along each axis.
SHARED Real3 tension_acceleration(Real fill, Adjacent blurred, Adjacent normals) {
    Real curvature = dot(normals.below - normals.above, Real3(0.5f));
    // The fill is saturated, so that noise inside the goo makes no force.
    Real3 slope = clamp(blurred.above, 0.25f, 0.75f) - clamp(blurred.below, 0.25f, 0.75f);
    // The lower limit on the fill keeps light nodes stable.
    Real3 acceleration = slope * (1.0f / max(fill, Real(0.25f)));
    // That leaves no force on the outermost nodes, so corners and rims would stay behind.
    Real near_goo = clamp(dot(blurred.above + blurred.below, Real3(2.0f)) - 0.2f, 0.0f, 1.0f);
    Real least = near_goo * clamp(2.0f - 8.0f * fill, 0.0f, 1.0f);
    acceleration += level_set_normal(blurred) * max(least - length(acceleration), Real(0.0f));
    // 1.03 makes up for the force that the limit on the fill loses.
    return acceleration * (1.03f * clamp(curvature, -1.0f, 1.0f));
}
