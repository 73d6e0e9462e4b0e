#version 450
// One invocation draws some of one soft body's springs as lines. Pass 0 finds each pixel's depth, and pass 1 its
// colour.
#include "render/meshes/mesh_common.glsl"

#include "render/meshes/fragments.glsl"
#include "render/meshes/rigs.glsl"
layout(std430) restrict readonly buffer Meshes { DrawnMesh meshes[]; };

// Indexed by soft::Role.
const vec3 kColors[] = vec3[](vec3(0.01, 0.03, 0.08), vec3(0.0, 0.45, 0.9), vec3(1.0, 0.22, 0.0));

void plot(ivec2 pixel, float z, int role) {
    if (z >= z_of(texelFetch(scene_depth, pixel, 0).x)) return;
    // The role goes in the low bits, so that two springs at one depth do not race for the colour.
    uint nearness = (to_nearness(z) & ~3u) | uint(3 - role);
    if (draw.pass == 0) {
        atomicMax(fragments[fragment_at(pixel)].nearness, nearness);
    } else if (fragments[fragment_at(pixel)].nearness == nearness) {
        uvec2 bits = pack_color(vec4(kColors[role], 1.0));
        fragments[fragment_at(pixel)].id = bits.x;
        fragments[fragment_at(pixel)].exit = bits.y;
    }
}

void draw_line(vec3 from, vec3 to, ivec4 pixels, int role) {
    vec2 depths = vec2(dot(from, view.forward), dot(to, view.forward));
    if (min(depths.x, depths.y) <= z_of(view.near_depth)) return;
    mat3 ends = in_picture(mat3(from, to, to));
    vec2 a = ends[0].xy / ends[0].z, b = ends[1].xy / ends[1].z;
    float steps = ceil(clamp(max(abs(b.x - a.x), abs(b.y - a.y)), 1.0, 4096.0));
    for (float i = 0.0; i <= steps; ++i) {
        ivec2 pixel = ivec2(floor(mix(a, b, i / steps)));
        vec2 weights = vec2(steps - i, i) / vec2(ends[0].z, ends[1].z);
        if (pixel == clamp(pixel, pixels.xy, pixels.zw - 1))
            plot(pixel, dot(weights, depths) / (weights.x + weights.y), role);
    }
}

void main() {
    DrawnMesh mesh = meshes[gl_WorkGroupID.y];
    DeformedMesh deformed_mesh = deformed_meshes[mesh.deformed_mesh];
    for (int i = int(gl_WorkGroupID.x * kTileSize + gl_LocalInvocationIndex); i < deformed_mesh.rig.w;
         i += int(gl_NumWorkGroups.x) * kTileSize) {
        ivec3 spring = ivec3(rigs[deformed_mesh.rig.z + i]);
        draw_line(mesh.root + point_of(deformed_mesh.first_point, spring.x),
                  mesh.root + point_of(deformed_mesh.first_point, spring.y), mesh.pixels, spring.z);
    }
}
