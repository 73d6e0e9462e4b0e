#version 450
// One invocation changes the ambient light of 2x2 pixels by what the bodies of goo near it absorb and give off.
#include "render/goo/march.glsl"
#include "render/view.glsl"

#include "render/bins.glsl"
#include "render/goo/occluders.glsl"
layout(std430) restrict readonly buffer Exchanges { AmbientExchange exchanges[]; };
uniform sampler3D occlusion;
layout(rgba16f) restrict uniform image2D ambient;

vec3 position_at(ivec2 pixel) {
    return from_screen(vec3((pixel + 0.5) / view.size, depth_at((pixel + 0.5) / view.size)));
}

// The tangent toward the neighbouring pixel that is more likely on the same surface.
vec3 tangent_at(ivec2 pixel, ivec2 along, vec3 position) {
    vec3 ahead = position_at(pixel + along) - position, behind = position - position_at(pixel - along);
    return (dot(ahead, ahead) < dot(behind, behind) ? ahead : behind) / pixel_size_at(position);
}

// Returns false if no body is near. `normal` is zero if it has yet to be found.
bool find_change(ivec2 pixel, vec3 position, vec3 normal, ivec2 list, out vec3 kept, out vec3 added) {
    kept = vec3(1.0);
    added = vec3(0.0);
    bool is_near = false;
    for (int entry = list.x; entry < list.y; ++entry) {
        AmbientOccluder occluder = occluders[bins[entry]];
        choose_body(occluder.scene_index);
        GridWarp warp = warp_of_body();
        vec3 offset = to_cells(position) - warp.center, u = offset / (warp.a + warp.c * abs(offset));
        if (!(max_of(abs(u)) < 1.0)) continue;
        is_near = true;
        if (normal == vec3(0.0))
            normal = cross(tangent_at(pixel, ivec2(1, 0), position), tangent_at(pixel, ivec2(0, 1), position));
        normal =
            normalize_or(faceforward(normal, view.pixel_size.y > 0.0 ? position : view.forward, normal), -view.forward);
        vec3 texels = occluder.first_texel + 0.5 + (0.5 * u + 0.5) * (occluder.side - 1);
        vec4 node = textureLod(occlusion, texels / vec3(textureSize(occlusion, 0)), 0.0);
        // Inside the goo, opposite directions cancel in the vector, and the mean makes up for them.
        float covered =
            max(dot(node.xyz, normal), 0.0) + max(node.w - 0.5 * length(node.xyz), 0.0) * smoothstep(0.15, 0.4, node.w);
        covered = min(covered, 1.0) * (1.0 - smoothstep(0.85, 1.0, max_of(abs(u))));
        kept *= max(1.0 - covered * exchanges[bins[entry]].opacity.rgb, 0.0);
        // Under the goo, light from near the horizon is the ground's own, reflected back.
        const float kUnderGoo = 0.77;
        vec3 point = offset + warp.center;
        if (point == clamp(point, body.low, body.high))
            kept *= mix(1.0, kUnderGoo, smoothstep(0.45, 0.6, fill_value(point)));
        added += covered * exchanges[bins[entry]].glow.rgb;
    }
    return is_near;
}

void main() {
    ivec2 corner = draw.first_pixel + 2 * kTileSide * ivec2(gl_WorkGroupID.xy), list = list_at(corner);
    ivec2 first = corner + 2 * ivec2(gl_LocalInvocationID.xy);
    if (list.x == list.y || any(greaterThanEqual(first, draw.end_pixel))) return;
    // Clip depth is linear over a plane. Four pixels of one plane share a result, unless the picture is small.
    vec4 depths = textureGather(scene_depth, (first + 1.0) / view.size).wzxy;
    vec3 origin = from_screen(vec3((first + 0.5) / view.size, depths.x));
    float pixel = pixel_size_at(origin);
    vec3 right = (from_screen(vec3((first + vec2(1.5, 0.5)) / view.size, depths.y)) - origin) / pixel;
    vec3 down = (from_screen(vec3((first + vec2(0.5, 1.5)) / view.size, depths.z)) - origin) / pixel;
    float warp = abs(z_of(depths.y + depths.z - depths.x) - z_of(depths.w)) / pixel;
    bool is_shared = view.size.y > 500.0 && warp < 0.2 && max(length(right), length(down)) < 12.0 &&
                     all(lessThan(first + 1, ivec2(view.size)));
    vec3 kept, added;
    bool is_near = false;
    FOR_ROLLED (i, 4) {
        ivec2 at = first + tile_corner(i).xy;
        if (depths[i] == 1.0 - view.near_depth || any(greaterThanEqual(at, ivec2(view.size)))) continue;
        if (i == 0 || !is_shared)
            is_near = find_change(at, is_shared ? origin + (0.5 * pixel) * (right + down) : position_at(at),
                                  is_shared ? cross(right, down) : vec3(0.0), list, kept, added);
        if (!is_near) continue;
        vec4 before = imageLoad(ambient, at);
        imageStore(ambient, at, vec4(min(before.rgb * kept + added, 6e4), before.a));
    }
}
