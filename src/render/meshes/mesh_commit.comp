#version 450
// One invocation writes one shaded pixel in each of four tiles to the picture, and clears the pixels' fragments.
#include "render/meshes/mesh_common.glsl"

#include "render/meshes/fragments.glsl"
layout(rgba16f) restrict writeonly uniform image2D out_color;
layout(r32f) restrict writeonly uniform image2D out_depth;

void main() {
    FOR_UNROLLED (tile, 4) {
        ivec2 pixel = draw.first_pixel + kTileSide * (2 * ivec2(gl_WorkGroupID.xy) + tile_corner(tile).xy) +
                      ivec2(gl_LocalInvocationID.xy);
        if (any(greaterThanEqual(pixel, draw.end_pixel))) continue;
        Fragment fragment = fragments[fragment_at(pixel)];
        if (fragment.nearness == 0u) continue;
        fragments[fragment_at(pixel)] = Fragment(0u, 0u, 0u);
        imageStore(out_color, pixel, vec4(unpackHalf2x16(fragment.id), unpackHalf2x16(fragment.exit)));
        vec3 position = position_at(ray_through(pixel), from_nearness(fragment.nearness));
        imageStore(out_depth, pixel, vec4(clamp(to_screen(to_clip(position)).z, 0.0, 1.0)));
    }
}
