// The wave equation on one cell. Compiles as GLSL and as C++. Lengths are cells, and times are substeps.
//
// A cell's links are four bytes: the speeds at which a wave crosses to the right, left, top and bottom. A speed is the
// cosine of the surface's slope, or 0 at the outline, which reflects the wave.
#include "sprite/sprite_types.glsl"

CONSTANT float kViscosity = 0.1f; // damps the ripples that are too short for the grid
CONSTANT float kWobble = 0.2f;    // radians per step, at which a body springs back as a whole

// A cell's state is its height and rate. Neighbours see the height plus a viscous term.
SHARED float viscous_height(vec2 state) { return state.x + kViscosity * state.y; }

// One semi-implicit Euler substep of a cell. A cell with no links is outside the sprite, and stays at rest.
SHARED vec2 advanced(WaveJob job, vec2 state, vec4 links, vec4 neighbours, float force) {
    float max_link_speed = max(max(links.x, links.y), max(links.z, links.w)), wobble = kWobble / float(job.substeps);
    float rate = state.y + job.speed_squared * max_link_speed * dot(links, neighbours - viscous_height(state)) -
                 wobble * wobble * state.x + force;
    return max_link_speed > 0.0f ? vec2(state.x + rate, rate) * job.kept : vec2(0.0f);
}

// A Gaussian around the source's centre, limited to the cells in `reached`.
SHARED float force_of(WaveSource source, ivec2 cell) {
    ivec2 at = cell - source.corner;
    if (at.x < 0 || at.y < 0 || at.x > 7 || at.y > 7) return 0.0f;
    vec2 offset = vec2(cell) + 0.5f - source.center;
    uint row = (at.y < 4 ? source.reached.x : source.reached.y) >> 8 * (at.y & 3);
    return float(row >> at.x & 1u) * source.force * exp(-0.25f * dot(offset, offset));
}

SHARED float shake_on(WaveJob job, ivec2 cell) { return dot(job.shake, vec2(cell) + 0.5f - job.middle); }

// Packs a cell's slope, curvature and height as half floats. Unlinked neighbours are ignored.
SHARED uvec2 display_texel_of(float height, vec4 links, vec4 neighbours) {
    vec4 rises = min(links * 255.0f, vec4(1.0f)) * (neighbours - height);
    return uvec2(packHalf2x16(0.5f * vec2(rises.x - rises.y, rises.z - rises.w)),
                 packHalf2x16(vec2(dot(rises, vec4(1.0f)), height)));
}

// The weight of a cell in a vertex's mean height.
SHARED float weight_in(ivec2 vertex, ivec2 cell) {
    vec2 near = float(kCellsInQuad) - abs(vec2(cell - vertex * kCellsInQuad) + 0.5f);
    return near.x * near.y;
}

// A crest swells the body locally. `sum` holds the weighted sum of nearby heights, and the sum of the weights.
SHARED uvec2 vertex_shift_of(WaveJob job, ivec2 vertex, vec2 sum) {
    vec2 outward = vec2(vertex * kCellsInQuad) - job.middle;
    vec2 shift = outward * (1.6f * sum.x / ((sum.y + 2.0f) * (length(outward) + 10.0f)));
    return uvec2(packHalf2x16(shift / sqrt(1.0f + dot(shift, shift) / (kMaxVertexShift * kMaxVertexShift))), 0u);
}
