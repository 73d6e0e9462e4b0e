#version 450
// One invocation works out one particle. It splats a small one, and files a large one for blots.comp.
#include "render/particles/swarm.glsl"

#include "particles/noise.glsl"
#include "render/sky.glsl"
#include "render/texels.glsl"
layout(std430, binding = kSeedsSlot) restrict readonly buffer Seeds { Seed seeds[]; };
layout(std430, binding = kPointsSlot) restrict readonly buffer Points { ivec4 points[]; };

#define flock swarm.flock
Seed seed_at(int number) { return seeds[number]; }

vec3 anchor_at(int number) {
    int i = (swarm.first_key.w + number) * draw.point_stride;
    return swarm.corner +
           (intBitsToFloat(points[i].xyz) + vec3(first_cell(points[i + 1] - swarm.first_key))) * swarm.cell_size;
}

#include "particles/mote.glsl"

const float kWidestSplat = 3.0; // pixels of radius

// One that is smaller than a pixel is spread over a few, with the same light in all, so that it does not twinkle.
void splat(vec2 middle, float radius, float z, vec3 color) {
    const float kLeast = 1.25;
    float spread = max(radius, kLeast), share = radius * radius / (spread * spread);
    ivec2 first = max(ivec2(ceil(middle - spread - 0.5)), draw.first_pixel),
          last = min(ivec2(floor(middle + spread - 0.5)), draw.end_pixel - 1);
    for (int y = first.y; y <= last.y; ++y) {
        for (int x = first.x; x <= last.x; ++x) {
            vec2 off = (vec2(x, y) + 0.5 - middle) / spread;
            float weight = share * round_glow(dot(off, off));
            if (weight <= 0.0) continue;
            uvec3 light = to_glow(color * weight * unhidden(z, z_of(texelFetch(scene_depth, ivec2(x, y), 0).x)));
            FOR_UNROLLED (i, 3) {
                if (light[i] != 0u) atomicAdd(glow[glow_at(ivec2(x, y)) + i], light[i]);
            }
        }
    }
}

// The pixels that a form may cover: the first, and then the last.
vec4 bounds_of(vec3 center, float size, vec2 middle, float radius) {
    if (swarm.form == kBillboard) return vec4(middle - radius, middle + radius);
    vec4 bounds = vec4(middle, middle);
    for (int i = 0; i < 8; ++i) {
        vec4 clip = to_clip(
            center +
            (mat3x4(swarm.form_axes[0], swarm.form_axes[1], swarm.form_axes[2]) * (tile_corner(i) - 0.5)).xyz * size);
        if (clip.w <= 0.0) return vec4(0.0, 0.0, view.size);
        vec2 at = to_screen(clip).xy * view.size;
        bounds = vec4(min(bounds.xy, at), max(bounds.zw, at));
    }
    return bounds;
}

void main() {
    int rank = draw.first + group_number() * kBlotGroup + int(gl_LocalInvocationIndex);
    if (rank >= draw.end) return;
    Mote mote = mote_at(rank);
    vec3 center = swarm.origin + mote.position;
    float z = dot(center, view.forward), near = z_of(view.near_depth);
    if (mote.size <= 0.0 || z <= max(swarm.z_range.x, near) || z > swarm.z_range.y) return;
    // It fades as it nears the lens, rather than pop.
    float faded = view.pixel_size.y > 0.0 ? min((z - near) / mote.size, 1.0) : 1.0;
    vec3 color = mote.color.rgb * (mote.color.a * faded * unfogged_at(center));
    vec2 middle = to_screen(to_clip(center)).xy * view.size;
    float radius = 0.5 * mote.size / pixel_size_at(center);
    vec4 bounds = bounds_of(center, mote.size, middle, max(radius, 1.25));
    if (max_of(color) == 0.0 || any(lessThan(bounds.zw, draw.first_pixel)) ||
        any(greaterThanEqual(bounds.xy, draw.end_pixel)))
        return;

    bool is_round = swarm.form == kBillboard && swarm.image.levels == 0;
    if (radius <= (is_round ? kWidestSplat : 1.0)) {
        // A speck of any other form has its mean colour, over the square that it would fill.
        vec4 paint = paint_at(swarm.image, vec2(0.5), vec2(1.0));
        if (!is_round)
            color *= paint.rgb * paint.a * (16.0 / kPi) *
                     (swarm.form == kBillboard  ? 1.0
                      : swarm.image.levels == 0 ? 1.2
                                                : 2.5);
        splat(middle, radius, z, color);
        return;
    }
    ivec2 first = ivec2(max(bounds.xy, draw.first_pixel)) - draw.first_pixel,
          last = ivec2(min(bounds.zw, draw.end_pixel - 1)) - draw.first_pixel;
    int grid = findMSB(max(last.x - first.x, last.y - first.y) / kBlotTile) + 1;
    ivec2 place = first / kBlotTile >> grid;
    int cell = swarm.layouts[grid].x + place.y * swarm.layouts[grid].y + place.x;
    blots[atomicAdd(blot_count, 1)] =
        LargeParticle(center, mote.size, pack_color(vec4(color, 0.0)),
                      uvec2(first.x | first.y << 16, last.x | last.y << 16), cell, atomicAdd(cells[cell], 1), middle);
}
