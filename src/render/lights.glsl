// The host's lights and their shadow maps, and how a wet surface answers light.
#ifndef OOZE_RENDER_LIGHTS_GLSL
#define OOZE_RENDER_LIGHTS_GLSL
#include "render/view.glsl"

layout(std430, binding = kLightsSlot) restrict readonly buffer Lights { Light lights[]; };
layout(std430, binding = kShadowViewsSlot) restrict readonly buffer ShadowViews { ShadowView shadow_views[]; };
layout(binding = kShadowMapSlot) uniform sampler2D shadow_map;

// The exact reflectance for unpolarised light. `ratio` is the index that it comes from over that it goes to.
float fresnel(float cosine, float ratio) {
    float k = 1.0 - ratio * ratio * (1.0 - cosine * cosine);
    if (k <= 0.0) return 1.0;
    float root = sqrt(k);
    vec2 amplitude =
        vec2(ratio * cosine - root, cosine - ratio * root) / vec2(ratio * cosine + root, cosine + ratio * root);
    return 0.5 * dot(amplitude, amplitude);
}

// Texture coordinates in the shadow map, and then clip depth. False if none of the light's views holds the place.
bool find_in_shadow_map(Light light, vec3 place, out vec3 found) {
    found = vec3(0.0);
    for (int i = light.first_shadow; i < light.end_shadow; ++i) {
        vec4 clip = shadow_views[i].clip_from_eye * vec4(place, 1.0), area = shadow_views[i].area;
        if (max(abs(clip.x), abs(clip.y)) >= clip.w) continue;
        vec2 margin = 1.0 / textureSize(shadow_map, 0);
        found = to_screen(clip);
        found = vec3(area.xy + clamp(found.xy * area.zw, margin, area.zw - margin), clamp(found.z, 0.0, 1.0));
        return true;
    }
    return false;
}

// The share that the host's things let through, filtered over four texels.
float unshadowed(Light light, vec3 place) {
    vec3 at;
    if (!find_in_shadow_map(light, place, at)) return 1.0;
    vec2 size = textureSize(shadow_map, 0), corner = round(at.xy * size), f = at.xy * size - corner + 0.5;
    vec4 depths = textureGather(shadow_map, corner / size);
    vec4 lit = view.near_depth == 0.0 ? step(at.z, depths) : step(depths, vec4(at.z));
    return mix(mix(lit.w, lit.z, f.x), mix(lit.x, lit.y, f.x), f.y);
}

struct Beam {
    vec3 toward; // the light
    vec3 irradiance;
    float distance;
};

// `bias` is metres toward the light, for the shadow map.
Beam beam_at(Light light, vec3 place, float bias) {
    Beam beam = Beam(-light.direction, light.intensity, 1e30);
    if (light.is_sun == 0) {
        beam.distance = max(distance(light.position, place), bias);
        beam.toward = direction_or(light.position - place, -light.direction);
        float far = beam.distance * light.inverse_range, window = max(1.0 - far * far * far * far, 0.0);
        beam.irradiance *= window * window *
                           smoothstep(light.cone.x, light.cone.y, -dot(beam.toward, light.direction)) /
                           (beam.distance * beam.distance);
    }
    if (max_of(beam.irradiance) > 0.0) beam.irradiance *= unshadowed(light, place + beam.toward * bias);
    return beam;
}

// Henyey and Greenstein's.
float phase(float cosine) {
    const float kForward = 0.55;
    float spread = 1.0 + kForward * kForward - 2.0 * kForward * cosine;
    return (1.0 - kForward * kForward) / (4.0 * kPi * spread * sqrt(spread));
}

const float kWettest = 0.03 * 0.03; // the least roughness, squared: lights are not points

// A light in a wet surface: a GGX lobe (Walter et al. 2007). `slopes` is its roughness squared.
vec3 highlight(Beam beam, vec3 direction, vec3 normal, float ratio, float slopes) {
    vec3 halfway = direction_or(beam.toward - direction, normal), off_axis = cross(normal, halfway);
    float lit = max(dot(normal, beam.toward), 0.0), seen = max(dot(normal, -direction), 0.0);
    float spread = dot(off_axis, off_axis) * (1.0 - slopes) + slopes;
    float visibility = 0.5 / max(mix(2.0 * lit * seen, lit + seen, sqrt(slopes)), 1e-4);
    return beam.irradiance * (slopes / (kPi * spread * spread) * visibility * lit *
                              fresnel(clamp(dot(halfway, beam.toward), 0.0, 1.0), ratio));
}

#endif
