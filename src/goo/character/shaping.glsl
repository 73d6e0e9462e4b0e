// The acceleration of a node by a body's mold and by a poke, which is one of the slow terms. Compiles as GLSL and as
// C++, as material.glsl does. Grid units. Needs slow_terms.glsl.

// `energy` and `distance` are from potential_at(). `position` is relative to the anchor, and `flow` to the body's
// velocity and its pose's. The result is applied for `substeps`.
SHARED Real3 shaping_acceleration(ShapingField s, Adjacent blurred, Adjacent energy, Real distance, Real3 position,
                                  Real3 flow, int substeps) {
    // Density control (Thuerey et al. 2006) moves goo from overfull to empty regions, and cancels the well when the
    // shape is right. Deep in the goo it would resonate with sound waves, so the packing term does the work there.
    // Outside the mold it fades, or it would hold wisps and lumps off the surface and blow drops into mist.
    Real3 crowding = (min(blurred.above, kFullFill) - min(blurred.below, kFullFill)) *
                     ((0.66f * s.well / kFullFill) * clamp(1.0f - 0.6f * distance, 0.0f, 1.0f));
    // An acceleration held constant while the goo moves would feed a wobble across the mold's surface. `brake`
    // compensates.
    Real3 downhill = 0.5f * (energy.below - energy.above);
    Real3 wobble = flow - cross(Real3(s.spin), position - s.center);
    Real brake = (0.6f * float(substeps)) * dot(wobble, downhill) / (length(downhill) + 1e-12f);
    // The stirring is a columnar vortex, which winds colours into a spiral on the surface and in depth alike.
    Real3 around = cross(Real3(s.stir), position - s.center);
    Real3 stirring =
        around *
        max(1.0f - dot(around, around) * (1.0f / (s.radius * s.radius * dot(s.stir, s.stir) + 1e-30f)), Real(0.0f));
    return downhill * (1.0f - clamp(brake, -1.0f, 1.0f)) - crowding - wobble * s.drag + stirring;
}
