// The host's lights and shadow maps, and the reflectance of a wet surface.
#ifndef OOZE_RENDER_LIGHTS_GLSL
#define OOZE_RENDER_LIGHTS_GLSL
#include "render/view.glsl"

layout(std430) restrict readonly buffer Lights { Light lights[]; };
layout(std430) restrict readonly buffer ShadowViews { ShadowView shadow_views[]; };
uniform sampler2D shadow_map;

// The exact reflectance for unpolarised light. `ratio` is the refractive index before the interface over the index
// after.
float fresnel(float cosine, float ratio) {
    float k = 1.0 - ratio * ratio * (1.0 - cosine * cosine);
    if (k <= 0.0) return 1.0;
    float root = sqrt(k);
    vec2 amplitude =
        vec2(ratio * cosine - root, cosine - ratio * root) / vec2(ratio * cosine + root, cosine + ratio * root);
    return 0.5 * dot(amplitude, amplitude);
}

// Sets `found` to texture coordinates in the shadow map, and clip depth. Returns false if none of the light's views
// contains the position.
bool find_in_shadow_map(Light light, vec3 position, out vec3 found) {
    found = vec3(0.0);
    for (int i = light.first_shadow; i < light.end_shadow; ++i) {
        vec4 clip = shadow_views[i].clip_from_eye * vec4(position, 1.0), area = shadow_views[i].area;
        if (max(abs(clip.x), abs(clip.y)) >= clip.w) continue;
        vec2 margin = 1.0 / textureSize(shadow_map, 0);
        found = to_screen(clip);
        found = vec3(area.xy + clamp(found.xy * area.zw, margin, area.zw - margin), clamp(found.z, 0.0, 1.0));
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
    vec4 lit = view.near_depth == 0.0 ? step(at.z, depths) : step(depths, vec4(at.z));
    return mix(mix(lit.w, lit.z, f.x), mix(lit.x, lit.y, f.x), f.y);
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
        light_sample.toward = direction_or(light.position - position, -light.direction);
        float far = light_sample.distance * light.inverse_range, window = max(1.0 - far * far * far * far, 0.0);
        light_sample.irradiance *= window * window *
                                   smoothstep(light.cone.x, light.cone.y, -dot(light_sample.toward, light.direction)) /
                                   (light_sample.distance * light_sample.distance);
    }
    if (max_of(light_sample.irradiance) > 0.0)
        light_sample.irradiance *= shadow_visibility(light, position + light_sample.toward * bias);
    return light_sample;
}

// The Henyey-Greenstein phase function.
float phase(float cosine) {
    const float kForward = 0.55;
    float spread = 1.0 + kForward * kForward - 2.0 * kForward * cosine;
    return (1.0 - kForward * kForward) / (4.0 * kPi * spread * sqrt(spread));
}

const float kMinRoughnessSquared = 0.03 * 0.03; // lights are not points

// A light's reflection in a wet surface: a GGX lobe (Walter et al. 2007). `slopes` is the roughness squared.
vec3 highlight(LightSample light_sample, vec3 direction, vec3 normal, float ratio, float slopes) {
    vec3 halfway = direction_or(light_sample.toward - direction, normal), off_axis = cross(normal, halfway);
    float lit = max(dot(normal, light_sample.toward), 0.0), seen = max(dot(normal, -direction), 0.0);
    float spread = dot(off_axis, off_axis) * (1.0 - slopes) + slopes;
    float visibility = 0.5 / max(mix(2.0 * lit * seen, lit + seen, sqrt(slopes)), 1e-4);
    return light_sample.irradiance * (slopes / (kPi * spread * spread) * visibility * lit *
                                      fresnel(clamp(dot(halfway, light_sample.toward), 0.0, 1.0), ratio));
}

#endif
