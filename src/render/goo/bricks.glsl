// One body's blurred fill at any point. Points and distances are in cells from the body's corner.
#ifndef OOZE_RENDER_BRICKS_GLSL
#define OOZE_RENDER_BRICKS_GLSL
#include "render/constants.glsl"

layout(std430) restrict readonly buffer Entries { uvec4 entries[]; };
layout(std430) restrict readonly buffer Bodies { DrawnBody bodies[]; };
uniform sampler3D atlas;

// `body` is a macro, so that fields are read where needed: a copy would take a third of a kernel's registers.
int chosen_body;
#define body bodies[chosen_body]

// The block that was last looked up.
vec3 cached_block;
uint cached_brick;

void choose_body(int number) {
    chosen_body = number;
    cached_block = vec3(kNever);
    cached_brick = 0u;
}

// Both in metres, for scene_trace.glsl.
float body_radius() { return body.radius * body.cell_size; }
float body_grain() { return body.cell_size; }

vec3 to_cells(vec3 position) { return (position - body.corner) / body.cell_size; }
vec3 from_cells(vec3 point) { return body.corner + point * body.cell_size; }

// The block's brick, or zero if the block does not exist.
uint find_brick(ivec3 block) {
    ivec4 key = body.first_key + ivec4(block, 0);
    uvec2 wanted = pack_key(key);
    uint slot = hash_of(key) & draw.table_mask;
    uvec4 entry = entries[slot];
    while (entry.z != 0u && entry.xy != wanted) entry = entries[slot = (slot + 1u) & draw.table_mask];
    return entry.z;
}

// Looks up the point's block, and returns the point in that block's own cells.
vec3 seek(vec3 point) {
    vec3 block = floor(0.25 * point);
    if (block != cached_block) {
        cached_block = block;
        cached_brick = find_brick(ivec3(block));
    }
    return point - 4.0 * block;
}

vec3 in_atlas(vec3 in_block) {
    return kBrickSide * brick_coordinates(block_of(cached_brick)) + in_block + (kBrickApron + 0.5);
}
vec4 atlas_at(vec3 texels) {
    return textureLod(atlas, texels * vec3(vec2(1.0 / (kAtlasBricks * kBrickSide)), draw.atlas_texel), 0.0);
}

// The trilinearly filtered fill: the gradient in xyz, and the value in w.
vec4 linear_fill(vec3 point) {
    vec3 in_block = seek(point);
    return cached_brick == 0u ? vec4(0.0) : atlas_at(in_atlas(in_block));
}

// Like linear_fill(), but through a cubic B-spline, from eight linear taps (Sigg and Hadwiger 2005). Refraction and
// highlights magnify the kinks that a linear filter has at every cell face.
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
    return cached_brick == 0u ? vec4(0.0) : total;
}

#endif
