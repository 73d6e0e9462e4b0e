// Addresses the casters' maps, which hold the shadow and caustics of one light behind each body.
#include "render/constants.glsl"

layout(std430) restrict readonly buffer Casters { Caster casters[]; };

// A texel sums the red, green and blue that land on it, and then the light that the goo took from it, in kPowerUnit.
const float kPowerUnit = 1.0 / 16384;

// A position in map space: xy in texels, and z in metres behind the map's plane.
vec3 to_map(Caster caster, vec3 position) {
    vec3 local = (position - caster.center) * mat3(caster.right, caster.up, caster.forward);
    return vec3(local.xy / (max(1.0 + caster.convergence * local.z, 1e-3) * caster.texel) + 0.5 * caster.side, local.z);
}

// Returns -1 outside the map.
int texel_index(Caster caster, ivec2 texel) {
    return texel == clamp(texel, 0, caster.side - 1) ? caster.first_texel + texel.y * caster.side + texel.x : -1;
}

// The index and the weight of one of the four texels around `at`.
int texel_around(Caster caster, vec2 at, int corner, out float weight) {
    vec2 texel = floor(clamp(at, -2.0, 1e6) - 0.5) + tile_corner(corner).xy, weights = 1.0 - abs(at - 0.5 - texel);
    weight = weights.x * weights.y;
    return texel_index(caster, ivec2(texel));
}

// This invocation's coordinates in a square `side` across. Past the square's end, y is `side` or more.
ivec2 invocation_texel(int side, int tile) {
    int tiles = side / kTileSide;
    return kTileSide * ivec2(tile % tiles, tile / tiles) + ivec2(gl_LocalInvocationID.xy);
}
