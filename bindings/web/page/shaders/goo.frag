#version 300 es
#include "frame.glsl"
#include "yard.glsl"

#include "../ooze/ooze_goo.glsl"
#include "goo_light.glsl"
const int kBubbles = 16;
const float kLeastPath = 0.07; // m, so that strings and films keep some colour
uniform vec4 look;             // the index of refraction, the scattering and the roughness
uniform vec4 bubbles[kBubbles];
centroid in vec3 position, rough_normal;
centroid in vec4 medium; // the absorption and the thickness
out vec4 color;

// A bubble's rim reflects totally.
vec3 with_bubbles(vec3 light, vec3 direction) {
    for (int i = 0; i < kBubbles; ++i) {
        vec3 toward = bubbles[i].xyz - position;
        float depth = dot(toward, direction);
        vec3 across = (direction * depth - toward) / max(bubbles[i].w, 1e-6);
        if (depth <= 0.0 || dot(across, across) >= 1.0) continue;
        vec3 rim = (0.35 + 0.9 * max(dot(across, to_sun.xyz), 0.0)) * exp(-medium.rgb * depth);
        light = mix(light, rim * 1.3, smoothstep(0.35, 0.95, dot(across, across)) * exp(-look.y * depth));
    }
    return light;
}

void main() {
    vec3 to_eye = normalize(view.eye.xyz - position), normal = normalize(rough_normal);
    normal = normalize(normal + to_eye * max(0.02 - dot(normal, to_eye), 0.0));
    vec3 inside = refract(-to_eye, normal, 1.0 / look.x), mirrored = reflect(-to_eye, normal);
    float path = ooze_path(normal, to_eye, medium.w, look.x), travelled = distance(view.eye.xyz, position);
    // The ray ends on what the goo wets, or else leaves the goo.
    Hit hit = trace(position, inside);
    bool is_wet = hit.distance < path;
    vec3 origin = is_wet ? position : position + inside * path, direction = is_wet ? inside : reflect(to_eye, inside);
    if (!is_wet) hit = trace(origin, direction);
    vec3 behind = radiance_of(hit, origin, direction, travelled);
    float is_lit = trace(position + 0.01 * normal, to_sun.xyz).distance < kFar ? 0.0 : 1.0;
    vec3 around = mean_sky.rgb * (0.65 + 0.25 * normal.y) +
                  sunlight.rgb * (is_lit * (0.4 + 0.35 * dot(normal, to_sun.xyz)) / kPi);
    vec3 light = ooze_inside(behind, around, max(is_wet ? max(hit.distance, 0.4 * path) : path, kLeastPath), medium.rgb,
                             look.y, vec3(0.0));
    vec3 reflected = mix(0.35 * around, sky_toward(mirrored), smoothstep(-0.1, 0.2, mirrored.y));
    light = mix(with_bubbles(light, inside), reflected, ooze_fresnel(dot(normal, to_eye), look.x));
    color = vec4(
        displayed(light + is_lit * sunlight.rgb * ooze_highlight(normal, to_eye, to_sun.xyz, look.z + 0.14, look.x)),
        1.0);
}
