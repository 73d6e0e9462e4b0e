#version 450
// One invocation finds the first hit of one pixel's ray on its patch's body, and writes the hit's motion vector.
#include "render/goo/march.glsl"
#include "render/goo/patches.glsl"

#define TILES_ACCESS
#include "render/goo/balls.glsl"
#include "render/goo/eyes.glsl"
#include "render/goo/flows.glsl"
#include "render/goo/points.glsl"
#include "render/goo/rings.glsl"
#include "render/goo/tiles.glsl"
layout(std430) restrict buffer Splats { uint splats[]; };
layout(std430) restrict buffer Hits { uvec2 hits[]; };
layout(std430) restrict readonly buffer Bubbles { vec4 bubbles[]; };
layout(rgba16f) restrict writeonly uniform image2D out_motion;

const GooHit kNoHit = GooHit(kNothing, kNever, vec3(0.0, 0.0, 1.0));

void keep_ball(ivec2 pixel, float chord, float coverage) {
    splats[scratch_at(index_of(pixel))] = packHalf2x16(vec2(chord, coverage));
}

GooHit hit_drop(Ray ray, ivec2 pixel, uint drop) {
    if (drop == 0u) return kNoHit;
    vec3 point = rewound(particle_at(int(drop & number_mask()) - 1)), position = from_cells(point);
    float cells = drop_radius(point), radius = drawn_radius(cells, position);
    float middle = dot(position - ray.origin, ray.direction);
    vec3 across = limit_length((ray.origin + ray.direction * middle - position) / radius, 0.995);
    float cosine = sqrt(1.0 - dot(across, across)), fraction = min(cells * body.cell_size / radius, 1.0);
    keep_ball(pixel, 2.0 * cells * cosine, fraction * fraction);
    return GooHit(kBall, middle - radius * cosine, across - ray.direction * cosine);
}

// The position of the splat at a pixel, or a very distant position if there is none.
vec3 splat_at(ivec2 pixel) {
    uint nearness = is_in_patch(pixel) ? splats[nearness_at(index_of(pixel))] : 0u;
    Ray ray = ray_through(pixel);
    float z = nearness == 0u ? kSkyZ : from_nearness(nearness);
    return ray.origin + ray.direction * ((z - dot(ray.origin, view.forward)) / dot(ray.direction, view.forward));
}

// A unit vector along the splats' surface. Beside a jump in depth, the difference is one-sided.
vec3 tangent(ivec2 pixel, vec3 position, ivec2 step) {
    vec3 ahead = splat_at(pixel + step) - position, behind = position - splat_at(pixel - step);
    vec2 rise = abs(vec2(dot(ahead, view.forward), dot(behind, view.forward)));
    if (max(rise.x, rise.y) < 4.0 * pixel_size_at(position))
        return normalize_or((ahead + behind) / body.cell_size, vec3(0.0));
    return normalize_or(rise.x < rise.y ? ahead / max(rise.x, 1e-9) : behind / max(rise.y, 1e-9), vec3(0.0));
}

GooHit hit_splat(Ray ray, ivec2 pixel) {
    if (splats[nearness_at(index_of(pixel))] == 0u) return kNoHit;
    vec3 position = splat_at(pixel);
    vec3 normal = cross(tangent(pixel, position, ivec2(1, 0)), tangent(pixel, position, ivec2(0, 1)));
    float thickness = 0.0;
    FOR_UNROLLED (corner, 4) {
        float weight;
        int node = thickness_node(pixel + 0.5, corner, weight);
        if (node >= 0) thickness += weight * kThicknessUnit * splats[node];
    }
    keep_ball(pixel, max(thickness, kDropRadius), 1.0);
    normal = normalize_or(faceforward(normal, ray.direction, normal), -ray.direction);
    // Toward the outline the filter has few pixels and leaves streaks, so the fill's gradient takes over there.
    vec3 slope = linear_fill(to_cells(position)).xyz, outward = normalize_or(-slope, normal);
    normal = mix(normal, outward,
                 smoothstep(0.03, 0.12, length(slope)) * smoothstep(-0.85, -0.6, dot(outward, ray.direction)));
    return GooHit(kBall, distance(ray.origin, position), facing(normal, ray.direction));
}

GooHit first_hit(Ray ray, ivec2 pixel, float clear, uint drop) {
    vec3 start = to_cells(ray.origin);
    vec2 span = clip_to_body(start, ray.direction);
    if (span.x >= span.y) return kNoHit;
    float to_scene = distance_to_scene(ray, pixel);
    span.y = min(span.y, to_scene / body.cell_size);
    if (span.x >= span.y) return kNoHit;
    if (span.x == 0.0 && view.debug != kShowParticles && linear_fill(start).w >= kSurfaceLevel)
        return GooHit(kInside, 0.0, -ray.direction);

    GooHit hit = draws_splats() ? hit_splat(ray, pixel) : hit_drop(ray, pixel, drop);
    if (view.debug == kShowParticles) return hit.distance < to_scene ? hit : kNoHit;
    // Start at the body's box, since a float would be too coarse from a distant eye.
    start += ray.direction * span.x;
    EyeHit eye = hit_eyes(start, ray.direction);
    if (span.x + eye.distance < hit.distance / body.cell_size && eye.distance < kNever)
        hit = GooHit(kEye, (span.x + eye.distance) * body.cell_size, eye.normal);
    if (!draws_splats()) {
        vec3 normal;
        float cells =
            find_surface(start, ray.direction,
                         vec2(max(clear, span.x), min(span.y, hit.distance / body.cell_size)) - span.x, normal);
        if (cells < kNever) hit = GooHit(kSurface, (span.x + cells) * body.cell_size, normal);
    }
    return hit.distance < to_scene ? hit : kNoHit;
}

vec3 string_velocity; // metres per step

// The string that strings.comp found at a pixel, if that is nearer than `hit` and the scene.
GooHit nearer_string(GooHit hit, Ray ray, ivec2 pixel, uint found) {
    if (found == 0u) return hit;
    int number = area.first_ring + int(found & ((1u << kRingBits) - 1u)) - 1;
    DrawnRing first = rings[number], second = rings[number + 1];
    TubeHit tube = hit_tube(ray, first, second);
    if (tube.distance >= min(hit.distance, distance_to_scene(ray, pixel))) return hit;
    vec3 position = ray.origin + ray.direction * tube.distance;
    vec3 axis = normalize_or(mix(first.axis, second.axis, tube.along), first.axis);
    vec3 across = project_on_plane(position - mix(first.center, second.center, tube.along), axis) / body.cell_size;
    vec3 normal = normalize_or(normalize_or(across, -ray.direction) - axis * mix(first.slope, second.slope, tube.along),
                               -ray.direction);
    // At its root, a string takes on the body's normal.
    vec4 fill = linear_fill(to_cells(position));
    normal = facing(mix(normal, normalize_or(-fill.xyz, normal), smoothstep(0.3, 0.5, fill.w)), ray.direction);
    float radius = mix(first.radius, second.radius, tube.along), rise = dot(axis, ray.direction);
    float chord = -2.0 * radius * dot(normal, ray.direction) / max(1.0 - rise * rise, 0.4) / body.cell_size;
    keep_ball(pixel, chord, radius / max(mix(widened(first), widened(second), tube.along), 1e-12));
    string_velocity = mix(first.velocity, second.velocity, tube.along);
    return GooHit(kString, tube.distance, normal);
}

void write_motion(ivec2 pixel, Ray ray, GooHit hit) {
    // What is seen through goo does not move with its surface, and nor does a pupil.
    float clearness = exp(-(body.scattering - max_of(-body.absorption)) * body.radius);
    float reactivity = hit.kind == kEye ? mix(0.4, 1.0, body.blink) : hit.kind == kInside ? 0.6 : 0.4 * clearness;
    vec3 position = ray.origin + ray.direction * hit.distance;
    vec3 velocity = hit.kind == kString ? string_velocity : velocity_at(to_cells(position)) * body.cell_size;
    vec4 motion = motion_at(pixel, position, velocity * view.steps, reactivity);
    if (hit.kind == kInside) motion.xy = vec2(0.0);
    if (area.overlaps == 0)
        imageStore(out_motion, pixel, motion);
    else
        hits[shaded_at(index_of(pixel))] = uvec2(packHalf2x16(motion.xy), packHalf2x16(motion.zw));
}

const uint kHasWork = 1u, kIsSlow = 2u, kIsMixed = 4u;
shared uint found[kMaxTilesInGroup];

// A tile's flags for one ray. A ray is slow if it enters at a grazing angle and bounces, or meets a bubble. Each of a
// tile's rays tests one bubble.
uint work_flags_of(GooHit hit, Ray ray, int lane) {
    if (hit.kind == kNothing) return kIsMixed;
    bool is_slow = dot(hit.normal, ray.direction) > -0.6, has_bubble = false;
    if (lane < body.bubbles) {
        vec4 bubble = bubbles[body.first_bubble + lane];
        vec3 from = to_cells(ray.origin + ray.direction * hit.distance) - body.anchor;
        vec3 across = cross(bubble.xyz - from, refract(ray.direction, hit.normal, 1.0 / body.ior));
        has_bubble =
            length(across) < bubble.w + kTileSide * pixel_size_at(from_cells(from + body.anchor)) / body.cell_size;
    }
    bool is_mixed = has_bubble || hit.kind != kSurface || body.bubbles > kTileSize;
    return kHasWork | (is_slow || has_bubble ? kIsSlow : 0u) | (is_mixed ? kIsMixed : 0u);
}

void list_tile(TileCullResult cull_result, uint flags) {
    int place = atomicAdd(listed[2 * draw.parity + int((flags & kIsSlow) == 0u)], 1);
    tile_rows[(flags & kIsSlow) != 0u ? place : draw.tiles - 1 - place].listed =
        ivec2(cull_result.patch_number | ((flags & kIsMixed) == 0u ? kIsPlain : 0),
              cull_result.first_pixel.x | cull_result.first_pixel.y << 16);
}

void main() {
    int lane = int(gl_LocalInvocationIndex);
    if (lane < 2 && group_number() == 0) listed[2 * (draw.parity ^ 1) + lane] = 0;
    if (lane < kMaxTilesInGroup) found[lane] = 0u;
    barrier();
    for (int tile = group_number(), i = 0; tile < draw.tiles; tile += group_count(), ++i) {
        TileCullResult cull_result = tile_rows[tile].cull_result;
        int index = tile * kTileSize + lane;
        bool has_drops = splats[has_drops_at(index)] != 0u;
        if (cull_result.clear == kNever && !has_drops) continue;
        area = patches[patch_number = cull_result.patch_number];
        choose_body(area.scene_index);
        ivec2 pixel = cull_result.first_pixel + ivec2(gl_LocalInvocationID.xy);
        Ray ray = ray_through(pixel);
        GooHit hit = kNoHit;
        if (is_in_picture(pixel))
            hit = first_hit(ray, pixel, cull_result.clear, has_drops ? splats[nearness_at(index)] : 0u);
        if ((has_drops || draws_splats()) && area.end_ring > area.first_ring && is_in_picture(pixel))
            hit = nearer_string(hit, ray, pixel, splats[string_at(index)]);
        hits[index] = pack_hit(hit);
        if (hit.kind != kNothing && area.overlaps != 0) atomicMax(splats[rank_at(pixel)], rank_of(hit));
        if (hit.kind != kNothing && view.has_motion != 0) write_motion(pixel, ray, hit);
        // Whatever was splatted must be cleared, and a debug view draws around the goo as well.
        uint work_flags =
            work_flags_of(hit, ray, lane) | (has_drops || draws_splats() || view.debug != 0 ? kHasWork : 0u);
        if (work_flags != 0u) atomicOr(found[i], work_flags);
    }
    barrier();
    if (lane < kMaxTilesInGroup && (found[lane] & kHasWork) != 0u)
        list_tile(tile_rows[group_number() + lane * group_count()].cull_result, found[lane]);
}
