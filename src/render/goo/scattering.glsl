// The light that goo and its eyes scatter. Include after march.glsl, lights.glsl, scene_trace.glsl and eyes.glsl.

#include "render/goo/coat.glsl"

// The light that milky goo would scatter toward the eye if it absorbed nothing, along `cells` of a ray that entered at
// `normal`. Light reaches three points of that path through the real thickness. The denser the goo, the more of the
// result is a diffuse term, which stands in for multiple scattering.
vec3 scattered_light(vec3 point, vec3 direction, float cells, vec3 normal) {
    const int kPoints = 3;
    vec3 light = ambient_light(normal), fading = body.absorption + 0.3 * body.scattering;
    float diffuse = 1.0 - exp(-body.scattering * cells / 12.0);
    float extinction = body.scattering - max_of(-body.absorption), met = 1.0 - exp(-extinction * cells);
    for (int i = 0; i < view.light_count * kPoints; ++i) {
        float depth = met > 1e-3 ? -log(1.0 - met * (i % kPoints + 0.5) / kPoints) / extinction : 0.5 * cells;
        vec3 here = point + direction * depth;
        LightSample light_sample = sample_light_at_cell(i / kPoints, here);
        if (max_of(light_sample.irradiance) <= 0.0) continue;
        float limit = min(light_sample.distance / body.cell_size, 4.0 * body.radius);
        float crossed = diffuse < 0.95 ? min(march(here, light_sample.toward, vec2(0.0, limit), true), limit) : limit;
        vec3 through = exp(-fading * crossed) * (0.5 / kPi + henyey_greenstein(dot(direction, light_sample.toward)));
        float wrapped = max(0.7 * dot(normal, light_sample.toward) + 0.3, 0.0) / kPi;
        light += light_sample.irradiance * mix(through, vec3(wrapped), diffuse) / kPoints;
    }
    return light;
}

vec3 shade_eye(EyeHit hit, vec3 point, vec3 direction) {
    const float kWet = 1.0 / 1.38;
    float ring = hit.is_front ? length(hit.from_pupil) : 1.0;
    // The iris takes the goo's hue, and glows at the bottom, where light has crossed the eye.
    vec3 tint = exp(-body.absorption * (2.5 / max(max_of(body.absorption), 1e-9)));
    float glow = 1.0 - smoothstep(-0.5, 0.3, hit.from_pupil.y);
    vec3 iris = body.iris_color.x < 0.0
                    ? tint * mix(0.015, 0.3, smoothstep(0.3, 0.62, ring) * glow)
                    : max(body.iris_color, 0.0) * mix(0.015, 0.6 + 0.4 * glow, smoothstep(0.3, 0.36, ring));
    vec3 albedo = mix(iris, body.eye_color, smoothstep(0.63, 0.67, ring));
    albedo = mix(albedo, 0.03 * tint, smoothstep(0.55, 0.9, body.blink));
    // A painted glint keeps the eye alive in any light.
    float glint = 1.6 - smoothstep(0.15, 0.19, distance(hit.from_pupil, vec2(-0.2, 0.24))) -
                  0.6 * smoothstep(0.06, 0.09, distance(hit.from_pupil, vec2(0.24, -0.2)));
    albedo += hit.is_front ? 1.6 * glint * (1.0 - body.blink) : 0.0;
    return shade_coated(albedo, point, hit.normal, direction, kWet, 0.0);
}
