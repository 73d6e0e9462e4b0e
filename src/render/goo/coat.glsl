// Lights what lies at the surface of goo. Include after march.glsl, patches.glsl, lights.glsl and scene_trace.glsl.

#include "render/goo/others.glsl"

LightSample sample_light_at_cell(int light, vec3 point) {
    vec3 position = from_cells(point);
    LightSample light_sample = sample_light(light_rows[light].light, position, 1.5 * body.cell_size);
    if (other_count() > 0 && max_of(light_sample.irradiance) > 0.0)
        light_sample.irradiance *= light_past_others(position, light_sample);
    return light_sample;
}

// A diffuse colour under a wet coat. `eta` is 1 over the coat's index of refraction. The diffuse term wraps round,
// since the goo behind passes light on.
vec3 shade_coated(vec3 albedo, vec3 point, vec3 normal, vec3 direction, float eta, float roughness) {
    vec3 light = ambient_light(normal) + 0.5 * body.emission * body.radius, gloss = vec3(0.0);
    for (int i = 0; i < view.light_count; ++i) {
        LightSample light_sample = sample_light_at_cell(i, point);
        light += light_sample.irradiance * max(0.55 * dot(normal, light_sample.toward) + 0.45, 0.15) / kPi;
        gloss += ggx_specular(light_sample, direction, normal, eta, 2.0 * kMinRoughnessSquared + roughness * roughness);
    }
    float reflected = fresnel(max(-dot(direction, normal), 0.0), eta);
    return mix(albedo * light, sky_radiance(reflect(direction, normal), roughness), reflected) + gloss;
}
