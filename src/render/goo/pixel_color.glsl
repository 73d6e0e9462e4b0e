// The colour of a pixel whose ray has met goo.
#define TILES_ACCESS readonly
#include "render/goo/path.glsl"

vec3 pixel_color(ivec2 pixel, GooHit hit) {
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
    return ball.y < 1.0 ? mix(texelFetch(scene_color, pixel, 0).rgb, color, ball.y) : color;
}
