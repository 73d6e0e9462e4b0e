// One invocation shades one pixel of a listed tile.
#include "render/goo/pixel_color.glsl"

void main() {
    ivec2 pixel;
    if (!choose_listed_pixel(group_number(), pixel) || (tile_flags & kIsShaded) != 0) return;
    GooHit hit = unpack_hit(hits[index_of(pixel)]);
    if (hit.kind != kNothing) hits[shaded_at(index_of(pixel))] = pack_color(vec4(pixel_color(pixel, hit), 1.0));
}
