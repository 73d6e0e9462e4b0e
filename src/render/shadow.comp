#version 450
// One invocation finds the sunlight that reaches one pixel's surface through goo. The ray is not bent, so there are no
// caustics; the dark rim of a real lens's shadow is imitated from the angle at which the light enters.
#include "render/march.glsl"

#include "render/view.glsl"
layout(local_size_x = kPixelGroupSide, local_size_y = kPixelGroupSide) in;
layout(binding = kOutColorSlot, rgba16f) restrict writeonly uniform image2D out_color;

const int kMaxCrossings = 6;

vec3 transmittance(DrawnBody body, vec3 point) {
    vec3 start = (point - body.corner) / body.cell_size;
    vec2 span = clip_to_box(body, start, view.to_sun);
    float thickness = 0.0, left_at = -1.0;
    for (int crossing = 0; crossing < kMaxCrossings && span.x < span.y; ++crossing) {
        bool inside = crossing % 2 == 1;
        float at = march(body, start, view.to_sun, span, inside);
        if (at < 0.0) break;
        if (inside) thickness += at - span.x, left_at = at;
        span.x = at + 0.05;
    }
    if (left_at < 0.0) return vec3(1.0);
    vec3 entry = start + view.to_sun * left_at;
    float cosine = max(dot(settle(body, entry, view.to_sun), view.to_sun), 0.0);
    float rim = mix(1.0, mix(0.35, 1.0, smoothstep(0.35, 0.85, cosine)),
                    smoothstep(0.0, 4.0, thickness) * min(3.0 * (body.ior - 1.0), 1.0));
    // Most scattered light still goes forward.
    return rim * exp(-(body.absorption + 0.3 * body.scattering) * thickness * body.cell_size);
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy), size = imageSize(out_color);
    if (any(greaterThanEqual(pixel, size))) return;
    vec2 uv = (pixel + 0.5) / size;
    float depth = depth_at(uv);
    vec3 light = vec3(1.0);
    for (int i = 0; i < draw.body_count && block_count() > 0 && !is_sky(depth); ++i) {
        light *= transmittance(bodies[i], from_screen(vec3(uv, depth)));
    }
    imageStore(out_color, pixel, vec4(light, 1.0));
}
