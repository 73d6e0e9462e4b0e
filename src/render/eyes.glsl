// A body's eyes: glossy ellipsoids, half sunk into the goo at its first two sockets. Points are in cells from its
// corner.
#include "goo/character/layout.glsl"

layout(std430, binding = kStatesSlot) restrict readonly buffer States { BodyState states[]; };

struct EyeHit {
    float distance; // kNoEye for a miss
    vec3 normal;
    vec2 on_face; // right and up, from -1 to 1 over the open eye
    vec2 pupil;   // where it looks, in the same terms
    bool is_front;
};

const float kNoEye = 1e30;

EyeHit hit_eyes(DrawnBody body, vec3 origin, vec3 direction) {
    EyeHit hit = EyeHit(kNoEye, vec3(0.0), vec2(0.0), vec2(0.0), false);
    if (body.eye_radius <= 0.0) return hit;
    int b = body.first_key.w;
    vec3 center = vec3(states[b].character.anchor - first_cell(body.first_key)) + states[b].character.center;
    float squash = exp(0.7 * states[b].character.squash), open = mix(1.0, 0.1, body.blink);
    vec3 radii = body.eye_radius * vec3(1.0 / sqrt(squash), 1.25 * squash * open, 0.62);
    for (int eye = 0; eye < 2; ++eye) {
        vec3 outward = states[b].sockets[eye].normal;
        if (outward == vec3(0.0)) continue;
        // Turned a little to the front, so that the two look the same way.
        vec3 ahead = normalize(outward + 0.35 * states[b].character.front);
        vec3 right = normalize(cross(states[b].character.top, ahead) + 1e-6);
        mat3 axes = mat3(right, cross(ahead, right), ahead);
        vec3 from =
            (origin - center - states[b].sockets[eye].offset + outward * (0.15 * body.eye_radius)) * axes / radii;
        vec3 along = direction * axes / radii;
        float middle = -dot(from, along) / dot(along, along);
        vec3 nearest = from + along * middle;
        float distance = middle - sqrt(max(1.0 - dot(nearest, nearest), 0.0) / dot(along, along));
        if (dot(nearest, nearest) >= 1.0 || distance <= 0.0 || distance >= hit.distance) continue;
        vec3 on_ball = from + along * distance;
        vec2 gaze = (states[b].character.gaze * axes).xy;
        hit = EyeHit(distance, normalize(axes * (on_ball / radii)), on_ball.xy * vec2(1.0, open), 0.4 * gaze,
                     on_ball.z > 0.0);
    }
    return hit;
}

vec3 shade_eye(DrawnBody body, EyeHit hit, vec3 direction) {
    const float kWet = 1.38;
    vec3 light = mix(0.282095 * view.sky[0].rgb, sky_radiance(hit.normal), 0.6) +
                 view.sun_irradiance.rgb * max(0.55 * dot(hit.normal, view.to_sun) + 0.45, 0.15) / kPi;
    vec2 from_pupil = hit.on_face - hit.pupil;
    float ring = hit.is_front ? length(from_pupil) : 1.0;
    // The iris takes the goo's own hue, and glows at its foot, where light has crossed it.
    vec3 tint =
        exp(-body.absorption * (2.5 / max(max(body.absorption.x, body.absorption.y), max(body.absorption.z, 1e-6))));
    vec3 iris = tint * mix(0.015, 0.3, smoothstep(0.3, 0.62, ring) * smoothstep(0.3, -0.5, from_pupil.y));
    vec3 albedo = mix(iris, vec3(0.92), smoothstep(0.63, 0.67, ring));
    albedo = mix(albedo, 0.03 * tint, smoothstep(0.55, 0.9, body.blink));
    // A painted glint keeps the eye alive in any light.
    float glint = smoothstep(0.19, 0.15, distance(from_pupil, vec2(-0.2, 0.24))) +
                  0.6 * smoothstep(0.09, 0.06, distance(from_pupil, vec2(0.24, -0.2)));
    albedo += hit.is_front ? 1.6 * glint * (1.0 - body.blink) : 0.0;
    float reflected = fresnel(max(-dot(direction, hit.normal), 0.0), 1.0 / kWet);
    return mix(albedo * light, sky_radiance(reflect(direction, hit.normal)), reflected) +
           sun_highlight(direction, hit.normal, kWet);
}
