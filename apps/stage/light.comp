#version 450
// One invocation lights one pixel of the level by sun and sky.
#include "stage/screen.glsl"
#include "stage/sky.glsl"
layout(binding = 2) uniform sampler2D surfaces;
layout(binding = 3) uniform sampler2D shadow_map;
layout(binding = 4) uniform sampler2D through_slime;
layout(binding = 5, rgba16f) restrict writeonly uniform image2D lit;

const float kPi = 3.14159265;
const int kTaps = 6;

// Points of a sunflower spiral in the unit disc; the samples of a picture share one spiral between them.
vec2 spiral(int tap, float turn) {
    float index = float(tap * pass.sample_count + pass.sample_index);
    float angle = 2.39996323 * (tap + pass.sample_index * kTaps) + turn;
    return sqrt((index + 0.5) / float(kTaps * pass.sample_count)) * vec2(cos(angle), sin(angle));
}

float sunlit(vec3 point, vec3 normal, vec2 offset) {
    const float kSoftness = 2.5; // texels
    vec3 across = normalize(cross(normal, abs(normal.y) < 0.9 ? vec3(0.0, 1.0, 0.0) : vec3(1.0, 0.0, 0.0)));
    point += frame.to_sun.w * (1.5 * normal + kSoftness * (across * offset.x + cross(normal, across) * offset.y));
    vec3 clip = (frame.shadow_from_eye * vec4(point, 1.0)).xyz;
    return float(max(abs(clip.x), abs(clip.y)) > 1.0 ||
                 textureLod(shadow_map, clip.xy * 0.5 + 0.5, 0.0).x <= max(clip.z, 0.0));
}

// How much a nearby surface in the picture shuts out the sky (McGuire et al. 2011).
float occlusion(vec3 point, vec3 normal, vec2 uv, vec2 offset, float aspect) {
    float radius = 0.14 * frame.forward.w;
    vec2 size = textureSize(depth_image, 0);
    vec2 other =
        (floor(clamp(uv + 0.06 * offset * length(offset) * vec2(1.0, aspect), 0.0, 0.9999) * size) + 0.5) / size;
    float depth = textureLod(depth_image, other, 0.0).x;
    vec3 toward = from_screen(other, max(depth, 1e-7)) - point;
    float span = length(toward) + 1e-3 * radius;
    return max(dot(toward, normal) / span - 0.1, 0.0) * (1.0 - smoothstep(0.0, 2.0 * radius, span));
}

vec3 sky_light(vec3 n) {
    vec4 sum = frame.sky_light[0] + frame.sky_light[1] * n.y + frame.sky_light[2] * n.z + frame.sky_light[3] * n.x +
               frame.sky_light[4] * n.x * n.y + frame.sky_light[5] * n.y * n.z +
               frame.sky_light[6] * (3.0 * n.z * n.z - 1.0) + frame.sky_light[7] * n.x * n.z +
               frame.sky_light[8] * (n.x * n.x - n.y * n.y);
    return max(sum.rgb, 0.0);
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy), size = imageSize(lit);
    if (any(greaterThanEqual(pixel, size))) return;
    vec2 uv = (pixel + 0.5) / size;
    vec3 direction = normalize(from_screen(uv, 0.01) - from_screen(uv, 1.0));
    vec3 color = sky_radiance(direction, frame.sky_color, frame.to_sun.xyz);
    float depth = texelFetch(depth_image, pixel, 0).x;
    if (depth > 0.0) {
        vec4 surface = texelFetch(surfaces, pixel, 0);
        vec3 point = from_screen(uv, depth), normal = faceforward(normalize(surface.xyz), direction, surface.xyz);
        vec3 albedo = unpackUnorm4x8(uint(surface.w)).rgb;
        float turn = 2.0 * kPi * fract(52.9829189 * fract(dot(vec2(pixel), vec2(0.06711056, 0.00583715))));
        float sun = 0.0, shut = 0.0;
        for (int tap = 0; tap < kTaps; ++tap) {
            vec2 offset = spiral(tap, turn);
            sun += sunlit(point, normal, offset) / kTaps;
            shut += occlusion(point, normal, uv, offset, float(size.x) / size.y) / kTaps;
        }
        vec3 light = sky_light(normal) * max(1.0 - 1.6 * shut, 0.2) +
                     frame.sun_irradiance.rgb * texelFetch(through_slime, pixel, 0).rgb * sun *
                         max(dot(normal, frame.to_sun.xyz), 0.0) / kPi;
        // Far ground fades into a daylight sky, so that the horizon is soft.
        float haze = (1.0 - frame.sky_color.w) * smoothstep(8.0, 150.0, length(point) / frame.forward.w);
        color = mix(albedo * albedo * light, color, haze);
    }
    imageStore(lit, pixel, vec4(color, 1.0));
}
