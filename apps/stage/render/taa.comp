#version 450
// Temporal anti-aliasing (Karis 2014, Salvi 2016). One invocation blends one pixel with its reprojected history,
// clamped to the colours of the pixel's current neighbours.
#include "stage/render/color.glsl"
layout(local_size_x = 8, local_size_y = 8) in;
layout(push_constant) uniform Constants {
    vec2 jitter;              // pixels
    float min_current_weight; // minimum weight of the new picture; 1 if there is no history
};
layout(binding = 0) uniform sampler2D current;
layout(binding = 1) uniform sampler2D history;
layout(binding = 2) uniform sampler2D motion;
layout(binding = 3, rgba16f) restrict writeonly uniform image2D blended;

// Tone-compressed YCoCg, in which a stale colour falls outside the neighbours' box however much their brightness
// varies.
vec3 compressed(vec3 color) {
    return color * weight_of(color) * mat3(0.25, 0.5, 0.25, 0.5, 0.0, -0.5, -0.25, 0.5, -0.25);
}

vec3 expanded(vec3 c) {
    vec3 color = max(vec3(c.x + c.y - c.z, c.x + c.z, c.x - c.y - c.z), 0.0);
    return color / max(1.0 - peak_of(color), 1e-3);
}

// Catmull-Rom from five linear taps, which keeps a moving history sharp.
vec3 history_at(vec2 at, vec2 size) {
    vec2 node = floor(at - 0.5) + 0.5, f = at - node, g = 1.0 - f;
    vec2 before = -0.5 * f * g * g, after = -0.5 * f * f * g, between = 1.0 - before - after;
    vec2 middle = (node + f * (0.5 + f * (2.0 - 1.5 * f)) / between) / size, low = (node - 1.0) / size,
         high = (node + 2.0) / size;
    vec3 taps[5] = {vec3(middle, between.x * between.y), vec3(low.x, middle.y, before.x * between.y),
                    vec3(high.x, middle.y, after.x * between.y), vec3(middle.x, low.y, between.x * before.y),
                    vec3(middle.x, high.y, between.x * after.y)};
    vec4 sum = vec4(0.0);
    for (int i = 0; i < 5; ++i) sum += taps[i].z * vec4(compressed(textureLod(history, taps[i].xy, 0.0).rgb), 1.0);
    return sum.rgb / sum.w;
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy), size = imageSize(blended);
    if (any(greaterThanEqual(pixel, size))) return;
    vec3 mean = vec3(0.0), squares = vec3(0.0), box_min = vec3(1.0), box_max = vec3(-1.0);
    vec4 now = vec4(0.0);
    ivec2 nearest = pixel;
    float inverse_depth = -1.0;
    for (int i = 0; i < 9; ++i) {
        ivec2 step = ivec2(i % 3, i / 3) - 1, other = clamp(pixel + step, ivec2(0), size - 1);
        vec4 there = texelFetch(current, other, 0);
        vec3 color = compressed(there.rgb);
        mean += color / 9.0;
        squares += color * color / 9.0;
        box_min = min(box_min, color);
        box_max = max(box_max, color);
        now += vec4(color, 1.0) * exp(-5.0 * dot(step - jitter, step - jitter));
        if (there.a > inverse_depth) {
            inverse_depth = there.a;
            nearest = other;
        }
    }
    vec3 color = now.rgb / now.w;
    // Use the nearest neighbour's motion, since an outline moves with the foreground.
    vec3 moved = texelFetch(motion, nearest, 0).xyz;
    vec2 was_at = pixel + 0.5 - moved.xy;
    bool was_hidden = min_current_weight < 1.0 &&
                      texelFetch(history, clamp(ivec2(was_at), ivec2(0), size - 1), 0).a > 1.25 * inverse_depth + 0.01;
    if (min_current_weight < 1.0 && !was_hidden && was_at == clamp(was_at, vec2(0.0), vec2(size))) {
        vec3 spread = 1.25 * sqrt(max(squares - mean * mean, 0.0));
        vec3 before = clamp(history_at(was_at, size), min(max(mean - spread, box_min), color),
                            max(min(mean + spread, box_max), color));
        // A still pixel can converge slowly. A moving pixel keeps less history, since each resampling blurs the
        // history.
        float speed = length(moved.xy), rejection = moved.z * mix(moved.z, 1.0, min(speed, 1.0));
        color =
            mix(color, before, (1.0 - min_current_weight) * (1.0 - rejection) * (1.0 - 0.4 * min(speed / 6.0, 1.0)));
    }
    imageStore(blended, pixel, vec4(expanded(color), texelFetch(current, pixel, 0).a));
}
