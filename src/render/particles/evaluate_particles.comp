#version 450
// One invocation evaluates one particle. A small particle is splatted, and a large one is binned for
// large_particles.glsl.
#include "render/particles/particle_common.glsl"

#include "particles/noise.glsl"
#include "render/sky.glsl"
#include "render/texels.glsl"
layout(std430) restrict readonly buffer Seeds { SpawnPoint spawn_points[]; };
layout(std430) restrict readonly buffer Points { ivec4 points[]; };

#define emitter_state drawn_emitter.emitter_state
SpawnPoint spawn_point_at(int number) { return spawn_points[number]; }

vec3 anchor_at(int number) {
    int i = (drawn_emitter.first_key.w + number) * draw.point_stride;
    return drawn_emitter.corner +
           (intBitsToFloat(points[i].xyz) + vec3(first_cell(points[i + 1] - drawn_emitter.first_key))) *
               drawn_emitter.cell_size;
}

#include "particles/evaluate_particle.glsl"

const float kWidestSplat = 3.0; // radius in pixels

// A particle smaller than a pixel is spread over a few, with the same total light, so that it does not twinkle.
void splat(vec2 middle, float radius, float z, vec3 color) {
    const float kMinRadius = 1.25;
    float spread = max(radius, kMinRadius), fraction = radius * radius / (spread * spread);
    ivec2 first = max(ivec2(ceil(middle - spread - 0.5)), draw.first_pixel),
          last = min(ivec2(floor(middle + spread - 0.5)), draw.end_pixel - 1);
    for (int y = first.y; y <= last.y; ++y) {
        for (int x = first.x; x <= last.x; ++x) {
            vec2 off = (vec2(x, y) + 0.5 - middle) / spread;
            float weight = fraction * round_glow(dot(off, off));
            if (weight <= 0.0) continue;
            uvec3 light = to_glow(color * weight * visibility_at(z, z_of(texelFetch(scene_depth, ivec2(x, y), 0).x)));
            FOR_UNROLLED (i, 3) {
                if (light[i] != 0u) atomicAdd(glow[glow_at(ivec2(x, y)) + i], light[i]);
            }
        }
    }
}

// The rectangle that a particle may cover: the first pixel, and then the last.
vec4 bounds_of(vec3 center, float size, vec2 middle, float radius) {
    if (drawn_emitter.form == kBillboard) return vec4(middle - radius, middle + radius);
    vec4 bounds = vec4(middle, middle);
    for (int i = 0; i < 8; ++i) {
        vec4 clip = to_clip(
            center + (mat3x4(drawn_emitter.form_axes[0], drawn_emitter.form_axes[1], drawn_emitter.form_axes[2]) *
                      (tile_corner(i) - 0.5))
                             .xyz *
                         size);
        if (clip.w <= 0.0) return vec4(0.0, 0.0, view.size);
        vec2 at = to_screen(clip).xy * view.size;
        bounds = vec4(min(bounds.xy, at), max(bounds.zw, at));
    }
    return bounds;
}

void main() {
    int rank = draw.first + group_number() * kParticleGroupSize + int(gl_LocalInvocationIndex);
    if (rank >= draw.end) return;
    EmittedParticle particle = particle_at(rank);
    vec3 center = drawn_emitter.origin + particle.position;
    float z = dot(center, view.forward), near = z_of(view.near_depth);
    if (particle.size <= 0.0 || z <= max(drawn_emitter.z_range.x, near) || z > drawn_emitter.z_range.y) return;
    // A particle fades as it nears the near plane, so that it does not pop.
    float faded = view.pixel_size.y > 0.0 ? min((z - near) / particle.size, 1.0) : 1.0;
    vec3 color = particle.color.rgb * (particle.color.a * faded * fog_transmittance_at(center));
    vec2 middle = to_screen(to_clip(center)).xy * view.size;
    float radius = 0.5 * particle.size / pixel_size_at(center);
    vec4 bounds = bounds_of(center, particle.size, middle, max(radius, 1.25));
    if (max_of(color) == 0.0 || any(lessThan(bounds.zw, draw.first_pixel)) ||
        any(greaterThanEqual(bounds.xy, draw.end_pixel)))
        return;

    bool is_round = drawn_emitter.form == kBillboard && drawn_emitter.image.levels == 0;
    if (radius <= (is_round ? kWidestSplat : 1.0)) {
        // A tiny particle of any other form gets its mean colour, over the square that it would fill.
        vec4 paint = paint_at(drawn_emitter.image, vec2(0.5), vec2(1.0));
        if (!is_round)
            color *= paint.rgb * paint.a * (16.0 / kPi) *
                     (drawn_emitter.form == kBillboard  ? 1.0
                      : drawn_emitter.image.levels == 0 ? 1.2
                                                        : 2.5);
        splat(middle, radius, z, color);
        return;
    }
    ivec2 first = ivec2(max(bounds.xy, draw.first_pixel)) - draw.first_pixel,
          last = ivec2(min(bounds.zw, draw.end_pixel - 1)) - draw.first_pixel;
    int grid = findMSB(max(last.x - first.x, last.y - first.y) / kParticleTileSide) + 1;
    ivec2 position = first / kParticleTileSide >> grid;
    int cell = drawn_emitter.layouts[grid].x + position.y * drawn_emitter.layouts[grid].y + position.x;
    large_particles[atomicAdd(large_particle_count, 1)] =
        LargeParticle(center, particle.size, pack_color(vec4(color, 0.0)),
                      uvec2(first.x | first.y << 16, last.x | last.y << 16), cell, atomicAdd(cells[cell], 1), middle);
}
