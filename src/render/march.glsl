// Finds one body's surface along a ray. Points and distances are in cells from the body's corner.
#ifndef OOZE_RENDER_MARCH_GLSL
#define OOZE_RENDER_MARCH_GLSL
#include "render/constants.glsl"

#ifndef ENTRIES_ACCESS
#define ENTRIES_ACCESS readonly
#endif
layout(std430, binding = kEntriesSlot) restrict ENTRIES_ACCESS buffer Entries { uvec4 entries[]; };
layout(std430, binding = kBodiesSlot) restrict readonly buffer Bodies { DrawnBody bodies[]; };
layout(binding = kAtlasSlot) uniform sampler3D atlas;

const float kNever = 1e30;

DrawnBody body;
vec3 atlas_texel;
// The block that was last looked up.
vec3 seen_at;
uint seen_brick, seen_bubbles;
// Of every block that march() has passed.
uint bubbles_met;

void choose_body(int number) {
    body = bodies[number];
    atlas_texel = 1.0 / vec3(textureSize(atlas, 0));
    seen_at = vec3(kNever);
    seen_brick = seen_bubbles = bubbles_met = 0u;
}

vec3 to_cells(vec3 place) { return (place - body.corner) / body.cell_size; }
vec3 from_cells(vec3 point) { return body.corner + point * body.cell_size; }

// The block's entry and its slot, or an empty one.
uvec4 find_entry(ivec3 block, out uint slot) {
    ivec4 key = body.first_key + ivec4(block, 0);
    uvec2 wanted = pack_key(key);
    slot = hash_of(key) & draw.table_mask;
    uvec4 entry = entries[slot];
    while (entry.z != 0u && entry.xy != wanted) entry = entries[slot = (slot + 1u) & draw.table_mask];
    return entry;
}

// Looks up the point's block, and returns the point in that block's own cells.
vec3 seek(vec3 point) {
    vec3 block = floor(0.25 * point);
    if (block != seen_at) {
        uint slot;
        uvec4 entry = find_entry(ivec3(block), slot);
        seen_at = block, seen_brick = entry.z, seen_bubbles = entry.w;
    }
    return point - 4.0 * block;
}

vec3 in_atlas(vec3 in_block) {
    return kBrickSide * place_in_atlas(block_of(seen_brick)) + in_block + (kBrickApron + 0.5);
}
vec4 atlas_at(vec3 texels) { return textureLod(atlas, texels * atlas_texel, 0.0); }

// The fill's gradient, then its value.
vec4 linear_fill(vec3 point) {
    vec3 in_block = seek(point);
    return seen_brick == 0u ? vec4(0.0) : atlas_at(in_atlas(in_block));
}

// The same through a cubic B-spline, from eight linear taps (Sigg and Hadwiger 2005). Refraction and highlights magnify
// the kinks that a linear filter has at every cell face.
vec4 cubic_fill(vec3 point) {
    vec3 in_block = min(seek(point), 3.9999), f = fract(in_block), g = 1.0 - f;
    vec3 first = g * g * g / 6.0, last = f * f * f / 6.0, upper = last + (4.0 + g * g * (3.0 * g - 6.0)) / 6.0;
    vec3 node = in_atlas(in_block - f), low = node - first / (1.0 - upper), high = node + 1.0 + last / upper;
    vec4 total = vec4(0.0);
    FOR_UNROLLED (corner, 8) {
        bvec3 side = bvec3(tile_corner(corner));
        vec3 weight = mix(1.0 - upper, upper, side);
        total += weight.x * weight.y * weight.z * atlas_at(mix(low, high, side));
    }
    return seen_brick == 0u ? vec4(0.0) : total;
}

// Where the ray enters and leaves a box; it misses if x > y.
vec2 clip_to_box(vec3 origin, vec3 direction, vec3 low, vec3 high) {
    vec3 per_cell = 1.0 / mix(direction, vec3(1e-9), lessThan(abs(direction), vec3(1e-9)));
    vec3 a = (low - origin) * per_cell, b = (high - origin) * per_cell;
    return vec2(max(max_of(min(a, b)), 0.0), -max_of(-max(a, b)));
}

vec2 clip_to_body(vec3 origin, vec3 direction) { return clip_to_box(origin, direction, body.low, body.high); }

float distance_out_of_block(vec3 in_block, vec3 direction) {
    return -max_of(-mix(in_block, 4.0 - in_block, greaterThanEqual(direction, vec3(0.0))) / max(abs(direction), 1e-9));
}

// The first distance within `span` at which the ray stops being inside, or starts to be; kNever if there is none.
float march(vec3 origin, vec3 direction, vec2 span, bool inside) {
    float side = inside ? -1.0 : 1.0, before = span.x, at = span.x;
    float excess = -1.0, excess_before = -1.0; // of the fill, toward the side that is sought
    for (int steps = 0; steps < 4096 && before < span.y && excess < 0.0; ++steps) {
        vec3 in_block = seek(origin + direction * at);
        bubbles_met |= seen_bubbles;
        if (inside ? seen_brick != 0u && (seen_brick & kHasAir) == 0u : (seen_brick & kHasGoo) == 0u) {
            before = at + distance_out_of_block(in_block, direction);
            at = before + 0.01;
        } else {
            excess = side * ((seen_brick == 0u ? 0.0 : atlas_at(in_atlas(in_block)).w) - kSurfaceLevel);
            // The fill is no distance, but its slope is bounded.
            if (excess < 0.0) before = at, excess_before = excess, at = min(at + 0.4 - 1.8 * excess, span.y);
        }
    }
    if (excess < 0.0) return kNever;
    // The bracket is cut where a straight line crosses, which closes in faster than halving it.
    float middle = mix(before, at, excess_before / (excess_before - excess));
    float found = side * (linear_fill(origin + direction * middle).w - kSurfaceLevel);
    return found < 0.0 ? mix(middle, at, found / (found - excess))
                       : mix(before, middle, excess_before / (excess_before - found));
}

// The same from a point on the surface, whose normal faced the ray that came there, to the next.
float march_on(vec3 point, vec3 direction, vec3 normal, bool inside) {
    // Lifted clear, or a ray that leaves at a glance would seem to enter again.
    return march(inside ? point : point - 0.15 * normal, direction,
                 inside ? vec2(0.3, kNever) : vec2(1.5, clip_to_body(point, direction).y), inside);
}

// Turns a normal, if need be, so that it meets the ray head on or at a glance.
vec3 facing(vec3 normal, vec3 direction) {
    normal *= inversesqrt(max(dot(normal, normal), 1e-20));
    return normalize(normal - direction * max(dot(normal, direction) + 0.02, 0.0));
}

// At a point that march() found, and on the ray's side. A fine one also moves the point onto the cubic surface.
vec3 normal_at(inout vec3 point, vec3 direction, bool inside, bool fine) {
    vec4 fill;
    if (fine) {
        fill = cubic_fill(point);
        float along = dot(fill.xyz, direction);
        point += direction * clamp((kSurfaceLevel - fill.w) * along / (along * along + 1e-4), -0.25, 0.25);
    } else {
        fill = linear_fill(point);
    }
    return facing(inside ? fill.xyz : -fill.xyz, direction);
}

// Where a ray from outside meets the cubic surface, or kNever. Rays that graze only the linear one pass on, so outlines
// have no facets.
float find_surface(vec3 origin, vec3 direction, vec2 span, out vec3 normal) {
    normal = -direction;
    float at = span.x;
    bool is_near = false;
    for (int tries = 0; tries < 16; ++tries) {
        if (!is_near) at = march(origin, direction, vec2(at, span.y), false);
        if (at >= span.y) return kNever;
        vec4 fill = cubic_fill(origin + direction * at);
        float along = dot(fill.xyz, direction), missing = kSurfaceLevel - fill.w;
        float newton = missing * along / (along * along + 1e-5);
        if (missing < 0.0 || (along > 0.0 && newton < 0.08)) {
            normal = facing(-fill.xyz, direction);
            return max(at + clamp(newton, -0.25, 0.08), span.x);
        }
        is_near = along > 0.0;
        at += is_near ? min(newton, 0.5) : 0.5;
    }
    return kNever;
}

#endif
