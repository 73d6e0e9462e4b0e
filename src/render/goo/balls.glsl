// Particles as balls: the drops that no surface holds, and splats. Include it after march.glsl and patches.glsl.

const float kDropRadius = 0.31; // cells; a particle's own volume
const float kSplatRadius = 0.48;
const float kLeastPixels = 0.75, kMostPixels = 48.0; // of a ball's radius, so that it neither flickers nor stalls a GPU
const float kThicknessUnit = 1.0 / 4096;             // cells

// A drop shrinks away as a surface comes near, or the corners that the blur rounds off would be set with beads.
float drop_radius(vec3 point) {
    if (view.debug == kShowParticles) return 0.22;
    seek(point);
    if (seen_brick != 0u && (seen_brick & kHasAir) == 0u) return 0.0;
    vec4 fill = linear_fill(point);
    float most = fill.w;
    for (int i = 0; i < 3 && most < 0.6; ++i) {
        point += 0.7 * direction_or(fill.xyz, vec3(0.0));
        fill = linear_fill(point);
        most = max(most, fill.w);
    }
    return kDropRadius * sqrt(1.0 - smoothstep(0.5, 0.6, most));
}

// In metres.
float drawn_radius(float cells, vec3 place) {
    return pixel_size_at(place) * clamp(cells * body.cell_size / pixel_size_at(place), kLeastPixels, kMostPixels);
}

bool draws_splats() { return area.is_splat != 0; }
uint number_mask() { return (2u << findMSB(body.particles)) - 1u; }

// Thickness is summed on a grid whose spacing, in pixels, is a cell and a half.
float thickness_spacing() {
    float pixel = pixel_size_at(from_cells(0.5 * (body.low + body.high)));
    return clamp(1.5 * body.cell_size / max(pixel, 1e-9), 1.0, kMostPixels);
}

// One of the four nodes of that grid around a place in the picture: its index, and its weight there.
int thickness_node(vec2 at, int corner, out float weight) {
    vec2 place = (at - area.first_pixel) / thickness_spacing();
    ivec2 node = ivec2(floor(place)) + tile_corner(corner).xy;
    vec2 weights = 1.0 - abs(place - node);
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
