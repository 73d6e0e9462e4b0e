#version 450
// One group draws the part of a string between two rings. Each pixel keeps the nearness and the number of its nearest.
#include "render/goo/march.glsl"
#include "render/goo/patches.glsl"

#include "render/goo/balls.glsl"

#include "render/goo/rings.glsl"
layout(std430) restrict buffer Splats { uint splats[]; };

void main() {
    int number = draw.first + group_number();
    if (number >= draw.end || rings[number].patch_number < 0) return;
    DrawnRing first = rings[number], second = rings[number + 1];
    area = patches[first.patch_number];
    vec2 low = vec2(kNever), high = -low;
    FOR_UNROLLED (end, 2) {
        vec3 center = end == 0 ? first.center : second.center;
        float radius = 1.5 * max(widened(first), widened(second));
        if (dot(center, view.forward) - radius <= z_of(view.near_depth)) return;
        vec2 at = to_screen(to_clip(center)).xy * view.size;
        low = min(low, at - radius / pixel_size_at(center));
        high = max(high, at + radius / pixel_size_at(center));
    }
    ivec2 first_pixel = max(ivec2(clamp(low, -1.0, 1e6)), area.first_pixel);
    ivec2 last_pixel = min(ivec2(clamp(high, -1.0, 1e6)), area.first_pixel + kTileSide * area.tiles - 1);
    for (int y = first_pixel.y + int(gl_LocalInvocationID.y); y <= last_pixel.y; y += kTileSide) {
        for (int x = first_pixel.x + int(gl_LocalInvocationID.x); x <= last_pixel.x; x += kTileSide) {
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
