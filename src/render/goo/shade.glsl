// One invocation shades one pixel of a listed tile.
#define TILES_ACCESS readonly
#include "render/goo/path.glsl"

void main() {
    ivec2 pixel;
    if (!choose_listed_pixel(group_number(), pixel) || (tile_flags & kIsShaded) != 0) return;
    GooHit hit = unpack_hit(hits[index_of(pixel)]);
    if (hit.kind == kNothing) return;
    Ray ray = start_path(pixel, hit);
    bool has_chord = hit.kind == kBall || hit.kind == kString;
    vec2 ball = has_chord ? unpackHalf2x16(splats[scratch_at(index_of(pixel))]) : vec2(0.0, 1.0);
    SceneLookup end;
    bool ends_at_eye = hit.kind == kEye;
    if (!ends_at_eye) {
        if (hit.kind != kInside) {
            path.color = highlights(pixel, hit);
            enter(hit);
        }
        // The bent ray's chord is longer than the straight one's.
        float longer =
            min(dot(path.direction, hit.normal) / dot(ray.direction, hit.normal), area.is_splat != 0 ? 2.0 : 20.0);
        ends_at_eye = follow(hit.normal, has_chord ? max(ball.x * longer, 1e-3) : 0.0, hit.kind == kString, end);
    }
    add_radiance(1.0, ends_at_eye ? shade_eye(hit_eyes(path.point - path.direction * 0.02, path.direction), path.point,
                                              path.direction)
                                  : color_of(end));
    vec3 color = mix(view.fog_color, path.color, fog_transmittance);
    if (ball.y < 1.0) color = mix(texelFetch(scene_color, pixel, 0).rgb, color, ball.y);
    shaded[index_of(pixel)] = pack_color(vec4(color, 1.0));
}
