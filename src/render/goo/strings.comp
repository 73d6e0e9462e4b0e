#version 450
// kStringSlices groups draw the part of a string between two rings. Each pixel keeps the nearness and the number of its
// nearest.
#include "render/goo/march.glsl"
#include "render/goo/patches.glsl"

#include "render/goo/balls.glsl"

#include "render/goo/rings.glsl"
layout(std430) restrict buffer Splats { uint splats[]; };

void main() {
    int number = draw.first + group_number() / kStringSlices;
    if (number >= draw.end || rings[number].patch_number < 0) return;
    DrawnRing first = rings[number], second = rings[number + 1];
    area = patches[first.patch_number];
    vec2 ends[2];
    float pixels = 0.0;
    FOR_UNROLLED (end, 2) {
        vec3 center = end == 0 ? first.center : second.center;
        float radius = 1.5 * max(widened(first), widened(second));
        if (dot(center, view.forward) - radius <= z_of(view.near_depth)) return;
        ends[end] = clamp(to_screen(to_clip(center)).xy * view.size, -1e6, 1e6);
        pixels = max(pixels, radius / pixel_size_at(center));
    }
    ivec2 first_pixel = max(ivec2(max(min(ends[0], ends[1]) - pixels, -1.0)), area.first_pixel);
    ivec2 last_pixel =
        min(ivec2(min(max(ends[0], ends[1]) + pixels, 1e6)), area.first_pixel + kTileSide * area.tiles - 1);
    vec2 along = ends[1] - ends[0];
    along.y = abs(along.y) < 1e-3 ? 1e-3 : along.y;
    int first_row = first_pixel.y + group_number() % kStringSlices * kTileSide + int(gl_LocalInvocationID.y);
    for (int y = first_row; y <= last_pixel.y; y += kStringSlices * kTileSide) {
        // Only the pixels near the line between the ends are tried.
        vec2 xs = ends[0].x + along.x * clamp((y + 0.5 + vec2(-pixels, pixels) - ends[0].y) / along.y, 0.0, 1.0);
        int last_x = min(int(min(max(xs.x, xs.y) + pixels, 1e6)), last_pixel.x);
        for (int x = max(int(max(min(xs.x, xs.y) - pixels, -1.0)), first_pixel.x) + int(gl_LocalInvocationID.x);
             x <= last_x; x += kTileSide) {
            Ray ray = ray_through(ivec2(x, y));
            float distance = hit_tube(ray, first, second).distance;
            if (distance == kNever) continue;
            float z = dot(ray.origin + ray.direction * distance, view.forward);
            float nearness = clamp((area.ring_depths.y - z) / (area.ring_depths.y - area.ring_depths.x), 0.0, 0.9999);
            int index = index_of(ivec2(x, y));
            atomicMax(splats[string_at(index)],
                      uint(nearness * (1 << (32 - kRingBits))) << kRingBits | uint(number - area.first_ring + 1));
            if (!draws_splats()) splats[has_drops_at(index)] = 1u;
        }
    }
}
