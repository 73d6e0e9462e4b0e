// The light that goo and its eyes scatter. Include after march.glsl, lights.glsl, scene_trace.glsl and eyes.glsl.

#include "render/goo/albedo.glsl"
#include "render/goo/coat.glsl"

// The radiance of the light that milky goo scatters along `cells` of a ray that entered at `normal`. A ball of the
// goo's thickness there gives the mean over all directions. A light reaches three points of the ray through the real
// thickness, which tells how much brighter or darker than the mean they are. The denser the goo, the more it is lit
// like a matte surface instead.
vec3 scattered_light(vec3 point, vec3 direction, float cells, vec3 normal, vec3 absorption, float solidity) {
    const int kPoints = 3;
    const float kGroundLoss = 0.1; // of the light in a ball that rests on ground of ordinary brightness
    float radius = min(body.radius, max(0.75 * cells, 0.4 * body.radius)),
          depth = reduced_scattering() * radius * solidity;
    float matte = depth * depth / (depth * depth + 40.0);
    vec3 fading = (0.25 * sqrt(depth) + 0.1 * depth) / radius +
                  sqrt(absorption * (absorption + 0.5 * reduced_scattering())) * solidity;
    // The mean of exp(-fading * thickness) over a ball's surface, of which half is lit.
    vec3 across = 2.0 * fading * radius + 1e-3, mean = 0.5 * exp(-0.1 * across) + 0.5 * (1.0 - exp(-across)) / across;
    vec3 light = mix(ambient_light(vec3(0.0)), sky_harmonics(normal), 0.25 + 0.4 * matte);
    float extinction = body.scattering - max_of(-absorption), met = 1.0 - exp(-extinction * cells);
    int points = area.detail == kLowDetail ? 1 : kPoints;
    for (int i = 0; i < view.light_count * points; ++i) {
        float along = met > 1e-3 ? -log(1.0 - met * (i % points + 0.5) / points) / extinction : 0.5 * cells;
        vec3 here = point + direction * along;
        LightSample light_sample = sample_light_at_cell(i / points, here);
        if (max_of(light_sample.irradiance) <= 0.0) continue;
        float limit = min(light_sample.distance / body.cell_size, 4.0 * body.radius);
        float crossed = min(march(here, light_sample.toward, vec2(0.0, limit), true), limit);
        // Light that has been scattered only once still goes mostly forward.
        float once = 0.6 * exp(-reduced_scattering() * (crossed + along) * solidity);
        vec3 through = exp(-fading * crossed) / mean *
                       mix(1.0, 4.0 * kPi * henyey_greenstein(dot(direction, light_sample.toward)), once);
        float facing_light = dot(normal, light_sample.toward),
              wrapped = 0.75 * (facing_light + 1.0) * (facing_light + 1.0);
        light += light_sample.irradiance * mix(through, vec3(wrapped), matte) * (0.93 / (4.0 * kPi * points));
    }
    return light * ball_albedo(absorption, radius * solidity + 1e-3) * (1.0 - kGroundLoss * body.grip * (1.0 - matte));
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
