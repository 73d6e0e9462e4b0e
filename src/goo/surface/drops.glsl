// Which particles are drops. Compiles as GLSL and as C++. Needs surface_rules.glsl, and vec4 linear_fill(vec3 point).

// A particle's radius as a drop, in cells. Drops shrink to nothing near a surface, or the corners that the blur rounds
// off would be covered with beads.
SHARED float drop_radius_at(vec3 point) {
    vec4 fill = linear_fill(point);
    float maximum = fill.w;
    for (int i = 0; i < 3 && maximum < 0.6f; ++i) {
        point += 0.7f * normalize_or(vec3(fill), vec3(0.0f));
        fill = linear_fill(point);
        maximum = max(maximum, fill.w);
    }
    return kDropRadius * sqrt(1.0f - smoothstep(0.5f, 0.6f, maximum));
}
