// Waves and bulges on a body's mold. Compiles as GLSL and as C++, as material.glsl does.

// The fraction by which a swell moves the surface out, in a unit direction.
SHARED Real swell_height(Swell swell, Real3 direction) {
    Real u = dot(direction, Real3(swell.axis));
    Real p2 = 1.5f * u * u - 0.5f;
    Real p3 = u * ((5.0f / 3.0f) * p2 - 2.0f / 3.0f);
    Real p4 = 1.75f * u * p3 - 0.75f * p2;
    Real p5 = 1.8f * u * p4 - 0.8f * p3;
    return swell.modes.x * p2 + swell.modes.y * p3 + swell.modes.z * p4 + swell.modes.w * p5;
}

// The point of the mold at rest that an offset from the body's centre shows, in radii. Swells scale the mold along rays
// from its centre, so its thin parts survive.
SHARED Real3 in_mold(ShapingField s, Real3 offset) {
    Real3 point = Real3(vec3(s.to_mold[0])) * offset.x + Real3(vec3(s.to_mold[1])) * offset.y +
                  Real3(vec3(s.to_mold[2])) * offset.z;
    if (s.swell_count == 0) return point;
    Real3 direction = point * (1.0f / (length(point) + 1e-6f));
    Real height = Real(0.0f);
    FOR_UNROLLED (i, kSwells) {
        if (s.swells[i].modes != vec4(0.0f)) height += swell_height(s.swells[i], direction);
    }
    // The constant keeps the volume, to second order.
    return point * ((1.0f + s.swell_variance) / max(1.0f + height, Real(0.3f)));
}
