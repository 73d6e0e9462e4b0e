// Draws particles as spheres: drops outside the surface, and splats. Include after march.glsl and patches.glsl.

#include "goo/surface/drops.glsl"

const float kSplatRadius = 0.48;
// Limits on a sphere's radius, so that it neither flickers nor stalls a GPU.
const float kMinPixels = 0.75, kMaxPixels = 48.0;
const float kThicknessUnit = 1.0 / 4096; // cells

// A particle's radius as a drop, in cells.
float drop_radius(vec3 point) {
    if (view.debug == kShowParticles) return 0.22;
    if (body.has_spray == 0) return 0.0;
    seek(point);
    return cached_brick != 0u && (cached_brick & kHasAir) == 0u ? 0.0 : drop_radius_at(point);
}

// A radius of `cells` in metres, clamped to the limits in pixels.
float drawn_radius(float cells, vec3 position) {
    return pixel_size_at(position) * clamp(cells * body.cell_size / pixel_size_at(position), kMinPixels, kMaxPixels);
}

bool draws_splats() { return area.is_splat != 0; }
uint number_mask() { return (2u << findMSB(body.particles)) - 1u; }

// The spacing in pixels of the grid on which thickness is summed, which is a cell and a half.
float thickness_spacing() {
    float pixel = pixel_size_at(from_cells(0.5 * (body.low + body.high)));
    return clamp(1.5 * body.cell_size / max(pixel, 1e-9), 1.0, kMaxPixels);
}

// The index and the weight of one of the four nodes of the thickness grid around pixel position `at`.
int thickness_node(vec2 at, int corner, out float weight) {
    vec2 position = (at - area.first_pixel) / thickness_spacing();
    ivec2 node = ivec2(floor(position)) + tile_corner(corner).xy;
    vec2 weights = 1.0 - abs(position - node);
    weight = weights.x * weights.y;
    return is_in_patch(area.first_pixel + node) ? volume_at(index_of(area.first_pixel + node)) : -1;
}

// The distance at which a ray enters a ball, or kNever.
float hit_ball(vec3 origin, vec3 direction, vec4 ball) {
    float middle = dot(ball.xyz - origin, direction);
    vec3 across = origin + direction * middle - ball.xyz;
    float room = ball.w * ball.w - dot(across, across);
    return room > 0.0 ? middle - sqrt(room) : kNever;
}
