// Finds one body's surface along a ray. Points and distances are in cells from the body's corner.
#ifndef OOZE_RENDER_MARCH_GLSL
#define OOZE_RENDER_MARCH_GLSL
#include "render/goo/bricks.glsl"

uniform sampler3D slabs;

// The distances at which the ray enters (x) and leaves (y) a box. The ray misses if x > y.
vec2 clip_to_box(vec3 origin, vec3 direction, vec3 low, vec3 high) {
    vec3 per_cell = 1.0 / mix(direction, vec3(1e-9), lessThan(abs(direction), vec3(1e-9)));
    vec3 a = (low - origin) * per_cell, b = (high - origin) * per_cell;
    return vec2(max(max_of(min(a, b)), 0.0), -max_of(-max(a, b)));
}

vec2 clip_to_body(vec3 origin, vec3 direction) { return clip_to_box(origin, direction, body.low, body.high); }

float distance_out_of_block(vec3 in_block, vec3 direction) {
    return -max_of(-mix(in_block, 4.0 - in_block, greaterThanEqual(direction, vec3(0.0))) / max(abs(direction), 1e-9));
}

// A step in cells that cannot skip the surface. The fill is not a distance, but being blurred it bounds the distance.
// Thin sheets are blurred less. `excess` is the fill minus the surface level, signed to be negative before the
// crossing.
float safe_step(float excess, bool inside) {
    float short_by = min(-excess, kSurfaceLevel);
    return 0.4 + short_by * (1.5 + (inside ? 9.0 : 5.0) * short_by * short_by);
}

// Two distances along a ray, with the fill's excess over the surface level at each.
struct Bracket {
    float before, excess_before, at, excess;
};

// The secant method, which converges faster than bisection.
float crossing(Bracket b) { return mix(b.before, b.at, b.excess_before / (b.excess_before - b.excess)); }

float crossing(Bracket b, float middle, float excess) {
    return crossing(excess < 0.0 ? Bracket(middle, excess, b.at, b.excess)
                                 : Bracket(b.before, b.excess_before, middle, excess));
}

float march_blocks(vec3 origin, vec3 direction, vec2 span, bool inside) {
    float side = inside ? -1.0 : 1.0;
    Bracket b = Bracket(span.x, -1.0, span.x, -1.0);
    for (int steps = 0; steps < 4096 && b.before < span.y && b.excess < 0.0; ++steps) {
        vec3 in_block = seek(origin + direction * b.at);
        if (inside ? cached_brick != 0u && (cached_brick & kHasAir) == 0u : (cached_brick & kHasGoo) == 0u) {
            b.before = b.at + distance_out_of_block(in_block, direction);
            b.at = b.before + 0.01;
        } else {
            b.excess = side * ((cached_brick == 0u ? 0.0 : atlas_at(in_atlas(in_block)).w) - kSurfaceLevel);
            if (b.excess < 0.0) b = Bracket(b.at, b.excess, min(b.at + safe_step(b.excess, inside), span.y), b.excess);
        }
    }
    if (b.excess < 0.0) return kNever;
    float middle = crossing(b);
    return crossing(b, middle, side * (linear_fill(origin + direction * middle).w - kSurfaceLevel));
}

// Converts a ray from cells to texture coordinates in the slab image.
void enter_slab(inout vec3 origin, inout vec3 direction) {
    vec3 texel = vec3(vec2(0.25 / kSlabImageBlocks), draw.slab_texel);
    origin = (origin + vec3(body.to_slab) + 0.5) * texel;
    direction *= texel;
}

// The trilinearly filtered value at a point in the body's box.
float fill_value(vec3 point) {
    if (body.is_in_slab == 0) return linear_fill(point).w;
    vec3 unused = vec3(0.0);
    enter_slab(point, unused);
    return textureLod(slabs, point, 0.0).x;
}

float march_slab(vec3 origin, vec3 direction, vec2 span, bool inside) {
    enter_slab(origin, direction);
    float side = inside ? -1.0 : 1.0;
    Bracket b = Bracket(span.x, -1.0, span.x, -1.0);
    span.y = min(span.y, span.x + 8.0 * kSlabImageBlocks);
    while (b.before < span.y) {
        b.excess = side * (textureLod(slabs, origin + direction * b.at, 0.0).x - kSurfaceLevel);
        if (!(b.excess < 0.0)) break;
        b = Bracket(b.at, b.excess, min(b.at + safe_step(b.excess, inside), span.y), b.excess);
    }
    if (b.excess < 0.0) return kNever;
    float middle = crossing(b);
    return crossing(b, middle, side * (textureLod(slabs, origin + direction * middle, 0.0).x - kSurfaceLevel));
}

// The first distance within `span` at which the ray enters or leaves the goo, or kNever. The span must start within the
// body's box, and must also end there if the ray is outside the goo.
float march(vec3 origin, vec3 direction, vec2 span, bool inside) {
    return body.is_in_slab != 0 ? march_slab(origin, direction, span, inside)
                                : march_blocks(origin, direction, span, inside);
}

// Marches from one point of the surface to the next. `normal` faced the ray that arrived at `point`.
float march_on(vec3 point, vec3 direction, vec3 normal, bool inside) {
    // A leaving ray starts clear of the surface, or at a grazing angle it would seem to enter again.
    return march(inside ? point : point - 0.15 * normal, direction,
                 inside ? vec2(0.3, kNever) : max(clip_to_body(point, direction), vec2(1.5, -kNever)), inside);
}

// The normal on the ray's side, at a point that march() found. `fine` also moves the point onto the cubic surface.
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

// The distance at which a ray from outside meets the cubic surface, or kNever. Rays that graze only the linear surface
// continue, so outlines have no facets.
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
