// Spray, which needs no grid. Compiles as GLSL and as C++. Needs character/character_types.glsl.

// Whether a bin's particles are too few and too sparse to act on each other. Such free particles fly and slide on their
// own for a step.
CONSTANT int kMinBinParticles = 48;
CONSTANT float kMinBinFill = 0.06f;

SHARED bool is_free_bin(int particles, float max_fill) {
    return particles < kMinBinParticles && max_fill < kMinBinFill;
}

// Moves a free particle through a step, as if nothing were in its way. Far from a mold, its pull is toward its centre.
// Within a radius of the centre the pull turns round, or a drop would hover in the hole of a ring.
SHARED Particle in_free_flight(Particle p, BodyParams body, ShapingField shaping) {
    float substeps = float(body.substeps);
    vec3 offset = vec3(first_cell(p.bin) - body.anchor) + p.position - shaping.center;
    vec3 outward = normalize_or(offset, vec3(0.0f)) * clamp(length(offset) - 0.8f * shaping.radius, -1.0f, 1.0f);
    vec3 change = (body.gravity - outward * shaping.fetch) * (substeps / body.dt) -
                  (velocity_of(p) - body.velocity / body.dt) * min(shaping.drag * substeps, 1.0f);
    p.position += (velocity_of(p) + 0.5f * change) * (substeps * body.dt);
    FOR_UNROLLED (axis, 3) p.motion[axis].w += change[axis];
    return p;
}
