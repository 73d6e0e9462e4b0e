// The host's lights and shadow maps, and the reflectance of a wet surface.
#ifndef OOZE_RENDER_LIGHTS_GLSL
#define OOZE_RENDER_LIGHTS_GLSL
#include "render/view.glsl"

layout(std430) restrict readonly buffer Lights { LightRow light_rows[]; };
uniform sampler2D shadow_map;

// The exact reflectance for unpolarised light. `eta` is the refractive index before the interface over the index
// after.
float fresnel(float cosine, float eta) {
    float k = 1.0 - eta * eta * (1.0 - cosine * cosine);
    if (k <= 0.0) return 1.0;
    float root = sqrt(k);
    vec2 amplitude = vec2(eta * cosine - root, cosine - eta * root) / vec2(eta * cosine + root, cosine + eta * root);
    return 0.5 * dot(amplitude, amplitude);
}

// Sets `found` to texture coordinates in the shadow map, and clip depth. Returns false if none of the light's views
// contains the position.
bool find_in_shadow_map(Light light, vec3 position, out vec3 found) {
    found = vec3(0.0);
    for (int i = light.first_shadow; i < light.end_shadow; ++i) {
        vec4 clip = light_rows[i].shadow_view.clip_from_eye * vec4(position, 1.0);
        vec4 rect = light_rows[i].shadow_view.area;
        if (max(abs(clip.x), abs(clip.y)) >= clip.w) continue;
        vec2 margin = 1.0 / textureSize(shadow_map, 0);
        found = to_screen(clip);
        found = vec3(rect.xy + clamp(found.xy * rect.zw, margin, rect.zw - margin), clamp(found.z, 0.0, 1.0));
        return true;
    }
    return false;
}

// The fraction of the light that the host's shadow map lets through, filtered over four texels.
float shadow_visibility(Light light, vec3 position) {
    vec3 at;
    if (!find_in_shadow_map(light, position, at)) return 1.0;
    vec2 size = textureSize(shadow_map, 0), corner = round(at.xy * size), f = at.xy * size - corner + 0.5;
    vec4 depths = textureGather(shadow_map, corner / size);
    vec4 is_lit = view.near_depth == 0.0 ? step(at.z, depths) : step(depths, vec4(at.z));
    return mix(mix(is_lit.w, is_lit.z, f.x), mix(is_lit.x, is_lit.y, f.x), f.y);
}

struct LightSample {
    vec3 toward; // unit vector toward the light
    vec3 irradiance;
    float distance;
};

// The light that arrives at a position. `bias` is the shadow map's offset toward the light, in metres.
LightSample sample_light(Light light, vec3 position, float bias) {
    LightSample light_sample = LightSample(-light.direction, light.intensity, 1e30);
    if (light.is_sun == 0) {
        light_sample.distance = max(distance(light.position, position), bias);
        light_sample.toward = normalize_or(light.position - position, -light.direction);
        // Inverse-square falloff, windowed so that it reaches zero at the light's range (Karis 2013).
        float range_fraction = light_sample.distance * light.inverse_range;
        float window = max(1.0 - range_fraction * range_fraction * range_fraction * range_fraction, 0.0);
        light_sample.irradiance *= window * window *
                                   smoothstep(light.cone.x, light.cone.y, -dot(light_sample.toward, light.direction)) /
                                   (light_sample.distance * light_sample.distance);
    }
    if (max_of(light_sample.irradiance) > 0.0)
        light_sample.irradiance *= shadow_visibility(light, position + light_sample.toward * bias);
    return light_sample;
}

const float kAnisotropy = 0.55; // g, the mean cosine of the angle by which goo scatters light

// The Henyey-Greenstein phase function.
float henyey_greenstein(float cosine) {
    float denominator = 1.0 + kAnisotropy * kAnisotropy - 2.0 * kAnisotropy * cosine;
    return (1.0 - kAnisotropy * kAnisotropy) / (4.0 * kPi * denominator * sqrt(denominator));
}

// Real lights have a size, so even a smooth surface shows a highlight of some width.
const float kMinRoughnessSquared = 0.03 * 0.03;

// A light's specular reflection in a wet surface: a GGX lobe (Walter et al. 2007). `alpha_squared` is the square of the
// GGX roughness, and `eta` is as for fresnel().
vec3 ggx_specular(LightSample light_sample, vec3 direction, vec3 normal, float eta, float alpha_squared) {
    vec3 halfway = normalize_or(light_sample.toward - direction, normal), off_axis = cross(normal, halfway);
    float n_dot_l = max(dot(normal, light_sample.toward), 0.0), n_dot_v = max(dot(normal, -direction), 0.0);
    float denominator = dot(off_axis, off_axis) * (1.0 - alpha_squared) + alpha_squared;
    float visibility = 0.5 / max(mix(2.0 * n_dot_l * n_dot_v, n_dot_l + n_dot_v, sqrt(alpha_squared)), 1e-4);
    return light_sample.irradiance * (alpha_squared / (kPi * denominator * denominator) * visibility * n_dot_l *
                                      fresnel(clamp(dot(halfway, light_sample.toward), 0.0, 1.0), eta));
}

// The mirror image of a light's disc, blurred by `slopes`: the variance of the normal across the pixel. Roughness adds
// GGX's long tail.
vec3 highlight_of(LightSample light_sample, vec3 direction, vec3 normal, float eta, float roughness, float slopes) {
    const float kLightRadius = 0.02; // radians
    float alpha_squared = min(kLightRadius * kLightRadius / 6.0 + slopes + roughness * roughness, 1.0);
    vec3 halfway = normalize_or(light_sample.toward - direction, normal), off_axis = cross(normal, halfway);
    // Beckmann's distribution over GGX's, for small angles.
    float x = dot(off_axis, off_axis) / alpha_squared, sharp = exp(-x) * (1.0 + x) * (1.0 + x);
    return ggx_specular(light_sample, direction, normal, eta, alpha_squared) *
           mix(sharp, 1.0, roughness * roughness / alpha_squared);
}

#endif
