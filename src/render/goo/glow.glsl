// The light that goo and its eyes scatter. Include it after march.glsl, lights.glsl, surroundings.glsl and eyes.glsl.

Beam beam_of(int light, vec3 point) { return beam_at(lights[light], from_cells(point), 1.5 * body.cell_size); }

// What milky goo would turn toward the eye if it absorbed nothing, along `cells` of a ray that entered at `normal`.
// Light reaches three points of that path through the real thickness. The denser the goo, the more of it is a diffuse
// term instead, which stands in for light that is scattered many times.
vec3 scattered_light(vec3 point, vec3 direction, float cells, vec3 normal) {
    const int kPoints = 3;
    vec3 light = ambient_light(normal), fading = body.absorption + 0.3 * body.scattering;
    float diffuse = 1.0 - exp(-body.scattering * cells / 12.0);
    float extinction = body.scattering - max_of(-body.absorption), met = 1.0 - exp(-extinction * cells);
    for (int i = 0; i < view.light_count * kPoints; ++i) {
        float depth = met > 1e-3 ? -log(1.0 - met * (i % kPoints + 0.5) / kPoints) / extinction : 0.5 * cells;
        vec3 here = point + direction * depth;
        Beam beam = beam_of(i / kPoints, here);
        if (max_of(beam.irradiance) <= 0.0) continue;
        float limit = min(beam.distance / body.cell_size, 4.0 * body.radius);
        float crossed = diffuse < 0.95 ? min(march(here, beam.toward, vec2(0.0, limit), true), limit) : limit;
        vec3 through = exp(-fading * crossed) * (0.5 / kPi + phase(dot(direction, beam.toward)));
        float wrapped = max(0.7 * dot(normal, beam.toward) + 0.3, 0.0) / kPi;
        light += beam.irradiance * mix(through, vec3(wrapped), diffuse) / kPoints;
    }
    return light;
}

vec3 shade_eye(EyeHit hit, vec3 point, vec3 direction) {
    const float kWet = 1.0 / 1.38;
    vec3 light = ambient_light(hit.normal), gloss = vec3(0.0);
    for (int i = 0; i < view.light_count; ++i) {
        Beam beam = beam_of(i, point);
        light += beam.irradiance * max(0.55 * dot(hit.normal, beam.toward) + 0.45, 0.15) / kPi;
        gloss += highlight(beam, direction, hit.normal, kWet, 2.0 * kWettest);
    }
    light += 0.5 * body.emission * body.radius;
    float ring = hit.is_front ? length(hit.from_pupil) : 1.0;
    // The iris takes the goo's own hue, and glows at its foot, where light has crossed it.
    vec3 tint = exp(-body.absorption * (2.5 / max(max_of(body.absorption), 1e-9)));
    vec3 iris = tint * mix(0.015, 0.3, smoothstep(0.3, 0.62, ring) * (1.0 - smoothstep(-0.5, 0.3, hit.from_pupil.y)));
    vec3 albedo = mix(iris, vec3(0.92), smoothstep(0.63, 0.67, ring));
    albedo = mix(albedo, 0.03 * tint, smoothstep(0.55, 0.9, body.blink));
    // A painted glint keeps the eye alive in any light.
    float glint = 1.6 - smoothstep(0.15, 0.19, distance(hit.from_pupil, vec2(-0.2, 0.24))) -
                  0.6 * smoothstep(0.06, 0.09, distance(hit.from_pupil, vec2(0.24, -0.2)));
    albedo += hit.is_front ? 1.6 * glint * (1.0 - body.blink) : 0.0;
    float reflected = fresnel(max(-dot(direction, hit.normal), 0.0), kWet);
    return mix(albedo * light, sky_radiance(reflect(direction, hit.normal), 0.0), reflected) + gloss;
}
