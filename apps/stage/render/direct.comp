#version 450
// One invocation computes one light's contribution to one pixel of the level, ignoring the slime.
#include "stage/render/surfaces.glsl"
struct ShadowView { // OozeShadowView
    mat4 clip_from_eye;
    vec4 area;
};
layout(push_constant) uniform Constants { LightConstants light_constants; };
layout(binding = 3) uniform sampler2D shadow_map;
layout(std430, binding = 4) restrict readonly buffer Shadows { ShadowView shadows[]; };
layout(binding = 5, rgba16f) restrict writeonly uniform image2D direct;

float shadow_visibility(GBufferSurface surface, ivec2 pixel, float texel) {
    const float kSoftness = 2.5; // texels
    vec3 normal = surface.normal, biased = surface.point + 2.0 * texel * normal;
    vec3 across = normalize(cross(normal, abs(normal.y) < 0.9 ? vec3(0.0, 1.0, 0.0) : vec3(1.0, 0.0, 0.0)));
    for (int i = light_constants.first_shadow; i < light_constants.end_shadow; ++i) {
        ShadowView view = shadows[i];
        vec4 center = view.clip_from_eye * vec4(biased, 1.0);
        if (max(abs(center.x), abs(center.y)) > 0.97 * center.w) continue;
        mat2x4 steps =
            view.clip_from_eye * mat2x4(vec4(across, 0.0), vec4(cross(normal, across), 0.0)) * (kSoftness * texel);
        float lit = 0.0;
        for (int tap = 0; tap < frame.taps; ++tap) {
            vec4 clip = center + steps * spiral(pixel, tap);
            vec2 uv = view.area.xy + view.area.zw * (0.5 * clip.xy / clip.w + 0.5);
            lit += float(textureLod(shadow_map, uv, 0.0).x <= max(clip.z / clip.w, 0.0));
        }
        return lit / frame.taps;
    }
    return 1.0;
}

vec3 light_on(GBufferSurface surface, ivec2 pixel) {
    vec3 toward = -light_constants.direction;
    float distance = 1.0, attenuation = 1.0;
    if (light_constants.is_sun == 0) {
        distance = max(length(light_constants.position - surface.point), 1e-6);
        toward = (light_constants.position - surface.point) / distance;
        float window = max(1.0 - pow(distance * light_constants.inverse_range, 4.0), 0.0);
        attenuation =
            window * window *
            smoothstep(light_constants.cone.x, light_constants.cone.y, -dot(toward, light_constants.direction)) /
            (distance * distance);
    }
    attenuation *= max(dot(surface.normal, toward), 0.0);
    if (attenuation > 0.0) attenuation *= shadow_visibility(surface, pixel, light_constants.texel * distance);
    return surface.albedo * light_constants.intensity * (attenuation / kPi);
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy), size = imageSize(direct);
    if (any(greaterThanEqual(pixel, size))) return;
    float depth = texelFetch(depth_image, pixel, 0).x;
    vec3 light = depth > 0.0 ? light_on(surface_at(pixel, (pixel + 0.5) / size, depth), pixel) : vec3(0.0);
    imageStore(direct, pixel, vec4(min(light, 6e4), 0.0));
}
