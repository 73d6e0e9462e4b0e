#version 450
// One invocation draws one particle as a sphere. A splat writes its depth and thickness, and a drop its index.
#include "render/goo/march.glsl"
#include "render/goo/patches.glsl"

#include "render/goo/balls.glsl"
#include "render/goo/flows.glsl"
#include "render/goo/points.glsl"
layout(std430) restrict buffer Splats { uint splats[]; };

void add_thickness(vec2 at, vec3 position) {
    float cells_across = thickness_spacing() * pixel_size_at(position) / body.cell_size;
    float thickness = min(1.0 / (kParticlesPerCell * cells_across * cells_across), 2.0 * kSplatRadius) / kThicknessUnit;
    FOR_UNROLLED (corner, 4) {
        float weight;
        int node = thickness_node(at, corner, weight);
        if (node >= 0) atomicAdd(splats[node], uint(thickness * weight + 0.5));
    }
}

// Whether a particle is deep inside the goo or on its far side.
bool is_hidden(vec4 fill, vec3 position) {
    vec3 away = view.pixel_size.y > 0.0 ? normalize(position) : view.forward;
    return fill.w > 0.9 || (fill.w > 0.6 && dot(fill.xyz, away) < -0.15);
}

void main() {
    choose_patch(kOverParticles, group_number());
    choose_body(area.scene_index);
    int number = group_in_patch * kTileSize + int(gl_LocalInvocationIndex);
    if (number >= body.particles) return;
    vec3 point = rewound(particle_at(number));
    // The outer particles lie a quarter of a cell deep, so their splats sink until they reach no further than the goo.
    vec4 fill = draws_splats() ? linear_fill(point) : vec4(0.0);
    vec3 position = from_cells(point + limit_length(fill.xyz, kSplatRadius - 0.25));
    float cells = draws_splats() ? kSplatRadius : drop_radius(point);
    if (cells <= 0.0) return;
    float z = dot(position, view.forward), radius = drawn_radius(cells, position);
    if (z - radius <= z_of(view.near_depth)) return;
    vec2 at = to_screen(to_clip(position)).xy * view.size;
    if (draws_splats()) {
        add_thickness(at, position);
        if (is_hidden(fill, position)) return;
    }

    // A drop's nearness has only the bits that its index leaves free, so depth is measured within the body's box.
    float within = dot(point - 0.5 * (body.low + body.high), view.forward) / distance(body.low, body.high);
    uint drop = (uint(clamp(0.5 - within, 0.0, 0.999) * 4294967296.0) & ~number_mask()) | uint(number + 1);
    float pixels = radius / pixel_size_at(position);
    ivec2 first = max(ivec2(ceil(max(at - pixels - 0.5, -1.0))), area.first_pixel);
    ivec2 last = min(ivec2(floor(min(at + pixels - 0.5, 1e6))), area.first_pixel + kTileSide * area.tiles - 1);
    for (int y = first.y; y <= last.y; ++y) {
        for (int x = first.x; x <= last.x; ++x) {
            vec2 offset = (vec2(x, y) + 0.5 - at) / pixels;
            if (dot(offset, offset) >= 1.0) continue;
            uint nearness = draws_splats() ? to_nearness(z - radius * sqrt(1.0 - dot(offset, offset))) : drop;
            int index = index_of(ivec2(x, y));
            atomicMax(splats[nearness_at(index)], nearness);
            if (!draws_splats()) splats[has_drops_at(index)] = 1u;
        }
    }
}
