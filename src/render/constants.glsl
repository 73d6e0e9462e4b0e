// The prelude of every kernel of the renderer: group size, push constants and small helpers.
#ifndef OOZE_RENDER_CONSTANTS_GLSL
#define OOZE_RENDER_CONSTANTS_GLSL
#include "core/vectors.glsl"
#include "goo/goo_types.glsl"
#include "goo/surface/surface_rules.glsl"
#include "render/render_types.glsl"

#ifndef GROUP_SIDE
#define GROUP_SIDE kTileSide
#endif
layout(local_size_x = GROUP_SIDE, local_size_y = GROUP_SIDE) in;
layout(push_constant) uniform Constants { DrawConstants draw; };

const float kNever = 1e30;
const float kPi = 3.14159265;

int group_number() { return int(gl_WorkGroupID.y) * kGroupsAcross + int(gl_WorkGroupID.x); }
int group_count() { return int(gl_NumWorkGroups.x * gl_NumWorkGroups.y); }
float max_of(vec3 v) { return max(v.x, max(v.y, v.z)); }

// Normalizes `normal`, and tilts it if needed so that it faces the ray.
vec3 facing(vec3 normal, vec3 direction) {
    normal *= inversesqrt(max(dot(normal, normal), 1e-20));
    return normalize(normal - direction * max(dot(normal, direction) + 0.02, 0.0));
}

// The block table as rays read it, with one load per block. An entry is the packed key and then the brick: the block's
// index with these flags, or 0 for an empty slot.
const uint kHasAir = 1u << 30, kHasGoo = 1u << 31;

uvec2 pack_key(ivec4 key) { return uvec2(key.xz & 0xffff) | (uvec2(key.yw) << 16); }
int block_of(uint brick) { return int(brick & (kHasAir - 1u)); }

ivec3 brick_coordinates(int block) {
    return ivec3(uint(block) % kAtlasBricks, uint(block) / kAtlasBricks % kAtlasBricks,
                 uint(block) / (kAtlasBricks * kAtlasBricks));
}

#include "core/scramble.glsl"

#endif
