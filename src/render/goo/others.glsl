// The other bodies that a patch's rays may meet. Include after march.glsl, patches.glsl and eyes.glsl.

#ifdef HAS_NO_OTHERS
int other_count() { return 0; }
#else
int other_count() { return patches[patch_number].other_count; }
#endif
// -1 is the patch's own body.
int other_body(int i) { return i < 0 ? patches[patch_number].scene_index : patches[patch_number].others[i]; }

// Chooses another body, and returns a point of the last one in the new one's cells.
vec3 change_body(int number, vec3 point) {
    if (number == chosen_body) return point;
    vec3 position = from_cells(point);
    choose_body(number);
    return to_cells(position);
}

// Another body that has goo just beyond a point of the chosen one, or -1. Bodies that touch have no air between them.
int body_beyond(vec3 point, vec3 direction) {
    int own = chosen_body, found = -1;
    vec3 position = from_cells(point + kContactGap * direction);
    for (int i = -1; i < other_count(); ++i) {
        if (other_body(i) == own) continue;
        choose_body(other_body(i));
        vec3 here = to_cells(position);
        if (here == clamp(here, body.low, body.high) && fill_value(here) >= kSurfaceLevel) found = chosen_body;
    }
    if (chosen_body != own) choose_body(own);
    return found;
}

// The fraction of a light that the other bodies let through to a position. Clear goo focuses most of its light
// elsewhere.
vec3 light_past_others(vec3 position, LightSample light_sample) {
    const int kSamples = 8;
    int own = chosen_body;
    vec3 passed = vec3(1.0);
    for (int i = -1; i < other_count(); ++i) {
        if (other_body(i) == own) continue;
        choose_body(other_body(i));
        vec3 origin = to_cells(position);
        vec2 span = clip_to_body(origin, light_sample.toward);
        span.y = min(span.y, light_sample.distance / body.cell_size);
        if (span.x >= span.y) continue;
        float stride = (span.y - span.x) / kSamples, chord = 0.0;
        FOR_ROLLED (k, kSamples)
            chord +=
                stride * smoothstep(0.3, 0.7, fill_value(origin + light_sample.toward * (span.x + (k + 0.5) * stride)));
        passed *= exp(-(body.absorption + 0.5 * body.scattering) * chord) *
                  (1.0 - 0.6 * smoothstep(0.0, 0.3 * body.radius, chord));
    }
    if (chosen_body != own) choose_body(own);
    return passed;
}
