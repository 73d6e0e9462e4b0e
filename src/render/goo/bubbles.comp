#version 450
// One invocation places one bubble, and sets its bit in the grid of marks. Bubbles have no state: for each rise a hash
// picks a particle, and the clock determines how far up that particle's column of goo the bubble has come.
#include "render/goo/march.glsl"

#include "goo/bubble.glsl"
#include "render/goo/marks.glsl"
#include "render/goo/points.glsl"
layout(std430) restrict buffer Marks { uint marks[]; };
// Centre from the anchor, and radius; cells.
layout(std430) restrict writeonly buffer Bubbles { vec4 bubbles[]; };

float depth_along(vec3 point, vec3 direction) {
    float limit = 4.0 * body.radius;
    return min(march(point, direction, vec2(0.0, limit), true), limit);
}

vec4 place_bubble(int number) {
    Bubble own = bubble_at(body.seed + uint(number), draw.clock);
    float radius = own.radius * body.radius;

    vec3 point = particle_at(int(rise_hash(own) % uint(body.particles)));
    for (int i = 0; i < 3; ++i) point += 3.0 * linear_fill(point).xyz;
    float below = depth_along(point, -body.up), above = depth_along(point, body.up);
    point += body.up * bubble_height(own, radius, below, above);
    return vec4(point, shown_bubble_radius(own, radius, linear_fill(point).w));
}

void main() {
    choose_body(draw.first + int(gl_WorkGroupID.y));
    int number = int(gl_WorkGroupID.x) * kTileSize + int(gl_LocalInvocationIndex);
    if (number >= body.bubbles) return;
    vec4 bubble = place_bubble(number);
    bubble.xyz -= body.anchor;
    bubbles[body.first_bubble + number] = bubble;
    // Rays sample the marks one unit apart, so the marked box is grown by half a unit.
    bubble *= marks_per_cell();
    ivec3 first = ivec3(floor(bubble.xyz - bubble.w - 0.5)), last = ivec3(floor(bubble.xyz + bubble.w + 0.5));
    for (int z = first.z; z <= last.z && bubble.w > 0.0; ++z) {
        for (int y = first.y; y <= last.y; ++y) {
            for (int x = first.x; x <= last.x; ++x) atomicOr(marks[index_of_mark(ivec3(x, y, z))], 1u << (number & 31));
        }
    }
}
