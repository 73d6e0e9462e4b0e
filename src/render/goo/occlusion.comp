#version 450
// kLanesInNode invocations trace rays from one node of a body's grid through the body. The node gets the body's vector
// irradiance (Arvo 1994), whose dot product with a normal is the fraction of the sky that the body covers, and the mean
// over all directions. A ray counts as covered by 1 - exp(-its length in goo / AmbientOccluder::depth).
#include "render/goo/march.glsl"
#include "render/lights.glsl"
#include "render/sky.glsl"

#include "render/goo/albedo.glsl"
#include "render/goo/occluders.glsl"
layout(rgba16f) restrict writeonly uniform image3D occlusion;
layout(std430) restrict writeonly buffer Exchanges { AmbientExchange exchanges[]; };

// The sky's light is bent on its way through, and other light is bent into its place. Some of that is the shaded
// ground's.
AmbientExchange exchange_of(AmbientOccluder occluder) {
    const float kFromSky = 0.9;
    float chord = 1.35 * body.radius, covered = 1.0 - exp(-chord / occluder.depth);
    vec3 extinction = body.absorption + body.scattering, passed = exp(-extinction * chord);
    vec3 scattered = (1.0 - passed) * ball_albedo(body.absorption, body.radius), lit = vec3(0.0);
    for (int i = 0; i < view.light_count && body.scattering > 0.0; ++i)
        lit += sample_light(light_rows[i].light, from_cells(body.center), body_radius()).irradiance / (4.0 * kPi);
    vec3 glow = body.emission *
                mix((1.0 - passed) / max(extinction, 1e-20), vec3(chord), lessThan(extinction * chord, vec3(1e-3)));
    return AmbientExchange(vec4((1.0 - kFromSky * passed - scattered) / covered, 0.0),
                           vec4((glow + 0.7 * scattered * lit) / covered, 0.0));
}

// This invocation's share of a node's sums.
vec4 trace_node(AmbientOccluder occluder, ivec3 node) {
    int side = occluder.side;
    GridWarp warp = warp_of_body();
    vec3 u = vec3(node) * (2.0 / (side - 1)) - 1.0, point = warp.center + warp.a * u / (1.0 - warp.c * abs(u));

    // The rays fill the cone that holds the body, on a Fibonacci spiral.
    float bound = length(0.5 * (body.high - body.low) - body.margin) * 0.8 + 1.0, away = distance(point, warp.center);
    float cap = away > bound ? 1.0 - sqrt(1.0 - bound * bound / (away * away))
                             : mix(2.0, 1.0, smoothstep(0.7, 1.0, away / bound));
    vec3 axis = normalize_or(warp.center - point, body.up), right = normalize_or(cross(axis, body.up), axis.yzx);
    mat3 frame = mat3(right, cross(axis, right), axis);
    const int kSamples = 8;
    int rays = side >= 16 ? 24 : 16;
    vec4 sum = vec4(0.0);
    for (int ray = int(gl_LocalInvocationID.x); ray < rays; ray += kLanesInNode) {
        float cosine = 1.0 - cap * (ray + 0.5) / rays, angle = 2.39996323 * ray, chord = 0.0;
        vec3 direction = frame * vec3(sqrt(1.0 - cosine * cosine) * vec2(cos(angle), sin(angle)), cosine);
        vec2 span = clip_to_box(point, direction, body.low + 0.5 * body.margin, body.high - 0.5 * body.margin);
        float stride = (span.y - span.x) / kSamples;
        if (stride <= 0.0) continue;
        FOR_UNROLLED (i, kSamples)
            chord += smoothstep(0.25, 0.85, fill_value(point + direction * (span.x + (i + 0.5) * stride)));
        sum += (1.0 - exp(-chord * stride / occluder.depth)) * vec4(direction, 0.25);
    }
    return sum * (2.0 * cap / rays);
}

shared vec4 shares[kTileSize];

void main() {
    AmbientOccluder occluder = occluders[gl_WorkGroupID.y];
    choose_body(occluder.scene_index);
    // The first group is for the exchange alone.
    int lane = int(gl_LocalInvocationIndex), side = occluder.side;
    int number = (int(gl_WorkGroupID.x) - 1) * (kTileSize / kLanesInNode) + int(gl_LocalInvocationID.y);
    if (gl_WorkGroupID.x == 0u && lane == 0) exchanges[gl_WorkGroupID.y] = exchange_of(occluder);
    bool has_node = occluder.is_kept == 0 && number >= 0 && number < side * side * side;
    ivec3 node = ivec3(number, number / side, number / (side * side)) % side;
    if (has_node) shares[lane] = trace_node(occluder, node);
    barrier();
    if (!has_node || gl_LocalInvocationID.x != 0u) return;
    vec4 sum = vec4(0.0);
    FOR_UNROLLED (i, kLanesInNode) sum += shares[lane + i];
    imageStore(occlusion, occluder.first_texel + node, sum);
}
