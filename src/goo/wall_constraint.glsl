// Turns one of a node's walls into a constraint. Compiles as GLSL and as C++. Needs constraint.glsl, with `Real` a
// float.

SHARED Constraint wall_constraint(uvec4 walls, int wall, WallSurface surface, float fill, float packing_rate) {
    vec2 friction_and_adhesion = unpackHalf2x16(surface.friction_and_adhesion);
    Constraint c;
    c.normal = normalize(unpack_direction(wall == 0 ? walls.x : walls.y));
    c.gap = gap_of(walls.w, wall);
    // The stencil reaches a wall before the goo does, so a wall yields slowly while there is air between the two.
    float give = packing_rate * max(0.95f - fill - solid_of(walls.w), 0.0f);
    c.velocity = surface.velocity - c.normal * (collider_of(walls, wall) < kFirstGrip ? give : 0.0f);
    // The nodes behind a wall are too light to hold goo that is pulled hard, so the next ones help where the wall is
    // wet.
    float hold = c.gap > 0.0f ? 0.5f * step(c.gap, kBondGap) * smoothstep(0.5f, 0.8f, fill + solid_of(walls.w)) : 1.0f;
    c.grip = hold * friction_and_adhesion.y / (1024.0f * max(fill, 0.25f));
    c.friction = c.gap > 0.0f && c.grip > 0.0f ? 0.0f : friction_and_adhesion.x;
    return c;
}

// Whether a node rests on a wall at the end of a transfer.
SHARED bool is_touching(Constraint c, vec3 displacement, int substeps) {
    return remaining_gap(c, displacement, float(substeps)) < (c.gap > 0.0f ? 0.5f / kWallDistanceSteps : 0.25f);
}
