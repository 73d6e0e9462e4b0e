#version 450
// One invocation finds one pixel's ambient light, depth and motion vector.
#include "stage/render/surfaces.glsl"
// For each part, and last for the sky: maps a current position to the previous picture's clip space.
layout(std430, binding = 4) restrict readonly buffer Reprojections { mat4 reprojections[]; };
layout(binding = 5, rgba16f) restrict writeonly uniform image2D out_ambient;
layout(binding = 6, r32f) restrict writeonly uniform image2D out_depth;
layout(binding = 7, rgba16f) restrict writeonly uniform image2D out_motion;

// How much a nearby surface in the picture shuts out the sky (McGuire et al. 2011).
float occlusion(GBufferSurface surface, vec2 uv, vec2 offset, vec2 size) {
    float radius = 0.14 * frame.view_radius;
    vec2 other = (floor(clamp(uv + 0.06 * offset * length(offset) * size.x / size, 0.0, 0.9999) * size) + 0.5) / size;
    vec3 toward = from_screen(other, max(textureLod(depth_image, other, 0.0).x, 1e-7)) - surface.point;
    float span = length(toward) + 1e-3 * radius;
    return max(dot(toward, surface.normal) / span - 0.1, 0.0) * (1.0 - smoothstep(0.0, 2.0 * radius, span));
}

vec3 sky_light(vec3 n) {
    vec4 sum = frame.sky_light[0] + frame.sky_light[1] * n.y + frame.sky_light[2] * n.z + frame.sky_light[3] * n.x +
               frame.sky_light[4] * n.x * n.y + frame.sky_light[5] * n.y * n.z +
               frame.sky_light[6] * (3.0 * n.z * n.z - 1.0) + frame.sky_light[7] * n.x * n.z +
               frame.sky_light[8] * (n.x * n.x - n.y * n.y);
    return max(sum.rgb, 0.0);
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy), size = imageSize(out_ambient);
    if (any(greaterThanEqual(pixel, size))) return;
    vec2 uv = (pixel + 0.5) / size;
    float depth = texelFetch(depth_image, pixel, 0).x;
    vec3 light = vec3(0.0);
    vec4 previous_clip;
    if (depth > 0.0) {
        GBufferSurface surface = surface_at(pixel, uv, depth);
        float occluded = 0.0;
        for (int tap = 0; tap < frame.taps; ++tap)
            occluded += occlusion(surface, uv, spiral(pixel, tap), size) / frame.taps;
        light = sky_light(surface.normal) * max(1.0 - 1.6 * occluded, 0.2);
        previous_clip = reprojections[surface.part] * vec4(surface.point, 1.0);
    } else {
        previous_clip =
            reprojections[reprojections.length() - 1] * (frame.eye_from_clip * vec4(uv * 2.0 - 1.0, 0.0, 1.0));
    }
    vec2 motion_vector = pixel + 0.5 - frame.jitter - (0.5 * previous_clip.xy / previous_clip.w + 0.5) * size;
    imageStore(out_ambient, pixel, vec4(min(light, 6e4), 1.0));
    imageStore(out_depth, pixel, vec4(depth));
    imageStore(out_motion, pixel,
               previous_clip.w > 0.0 ? vec4(clamp(motion_vector, -6e4, 6e4), 0.0, 0.0) : vec4(0.0, 0.0, 1.0, 0.0));
}
