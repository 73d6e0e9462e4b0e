#version 450
// One invocation changes the ambient light of one pixel by what the bodies of goo near it absorb and give off.
#include "render/goo/march.glsl"
#include "render/view.glsl"

#include "render/bins.glsl"
#include "render/goo/occluders.glsl"
layout(std430) restrict readonly buffer Exchanges { AmbientExchange exchanges[]; };
uniform sampler3D occlusion;
layout(rgba16f) restrict uniform image2D ambient;

vec3 position_at(ivec2 pixel) { return from_screen(vec3((pixel + 0.5) / view.size, depth_at((pixel + 0.5) / view.size))); }

// The tangent toward the neighbouring pixel that is more likely on the same surface.
vec3 tangent_at(ivec2 pixel, ivec2 along, vec3 position) {
    vec3 ahead = position_at(pixel + along) - position, behind = position - position_at(pixel - along);
    return (dot(ahead, ahead) < dot(behind, behind) ? ahead : behind) / pixel_size_at(position);
}

void light_pixel(ivec2 pixel, ivec2 list) {
    if (any(greaterThanEqual(pixel, draw.end_pixel)) || texelFetch(scene_depth, pixel, 0).x == 1.0 - view.near_depth) return;
    vec3 position = position_at(pixel), normal = vec3(0.0), kept = vec3(1.0), added = vec3(0.0);
    for (int entry = list.x; entry < list.y; ++entry) {
        AmbientOccluder occluder = occluders[bins[entry]];
        choose_body(occluder.scene_index);
        GridWarp warp = warp_of_body();
        vec3 offset = to_cells(position) - warp.center, u = offset / (warp.a + warp.c * abs(offset));
        if (!(max_of(abs(u)) < 1.0)) continue;
        if (normal == vec3(0.0)) {
            normal = normalize_or(cross(tangent_at(pixel, ivec2(1, 0), position), tangent_at(pixel, ivec2(0, 1), position)), -view.forward);
            normal = faceforward(normal, view.pixel_size.y > 0.0 ? position : view.forward, normal);
        }
        vec3 texels = occluder.first_texel + 0.5 + (0.5 * u + 0.5) * (occluder.side - 1);
        vec4 node = textureLod(occlusion, texels / vec3(textureSize(occlusion, 0)), 0.0);
        // Inside the goo, opposite directions cancel in the vector, and the mean makes up for them.
        float covered = max(dot(node.xyz, normal), 0.0) + max(node.w - 0.5 * length(node.xyz), 0.0) * smoothstep(0.15, 0.4, node.w);
        covered = min(covered, 1.0) * (1.0 - smoothstep(0.85, 1.0, max_of(abs(u))));
        kept *= max(1.0 - covered * exchanges[bins[entry]].opacity.rgb, 0.0);
        // Under the goo, light from near the horizon is the ground's own, reflected back.
        const float kUnderGoo = 0.77;
        vec3 point = offset + warp.center;
        if (point == clamp(point, body.low, body.high)) kept *= mix(1.0, kUnderGoo, smoothstep(0.45, 0.6, fill_value(point)));
        added += covered * exchanges[bins[entry]].glow.rgb;
    }
    if (normal == vec3(0.0)) return;
    vec4 before = imageLoad(ambient, pixel);
    imageStore(ambient, pixel, vec4(min(before.rgb * kept + added, 6e4), before.a));
}

void main() {
    ivec2 corner = draw.first_pixel + 2 * kTileSide * ivec2(gl_WorkGroupID.xy), list = list_at(corner);
    if (list.x == list.y) return;
    FOR_ROLLED (i, 4) light_pixel(corner + kTileSide * tile_corner(i).xy + ivec2(gl_LocalInvocationID.xy), list);
}
