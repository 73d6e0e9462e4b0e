// One invocation shades one pixel of a listed tile. If draw.pass is 1, it traces one of 2x2 pixels, and the others
// interpolate unless they lie across an outline.
#define TILES_ACCESS readonly
#include "render/goo/path.glsl"

// Returns whether the path ends at an eye, and else where it ends in the picture.
bool trace_pixel(ivec2 pixel, GooHit hit, float chord, out SceneLookup end) {
    Ray ray = start_path(pixel, hit);
    if (hit.kind == kEye) return true;
    if (hit.kind != kInside) {
        path.color = highlights(pixel, hit);
        enter(hit);
    }
    // The bent ray's chord is longer than the straight one's.
    float longer =
        min(dot(path.direction, hit.normal) / dot(ray.direction, hit.normal), area.is_splat != 0 ? 2.0 : 20.0);
    return follow(hit.normal, chord < 0.0 ? 0.0 : max(chord * longer, 1e-3), hit.kind == kString, end);
}

vec3 shade_pixel(ivec2 pixel, GooHit hit) {
    bool has_chord = hit.kind == kBall || hit.kind == kString;
    vec2 ball = has_chord ? unpackHalf2x16(splats[scratch_at(index_of(pixel))]) : vec2(-1.0, 1.0);
    SceneLookup end;
    bool ends_at_eye = trace_pixel(pixel, hit, ball.x, end);
    add_radiance(1.0, ends_at_eye ? shade_eye(hit_eyes(path.point - path.direction * 0.02, path.direction), path.point,
                                              path.direction)
                                  : color_of(end));
    vec3 color = mix(view.fog_color, path.color, fog_transmittance);
    return ball.y < 1.0 ? mix(texelFetch(scene_color, pixel, 0).rgb, color, ball.y) : color;
}

shared vec4 traced[kTileSize]; // w is 1 if the colour is of the marched surface

// The traced pixel changes with the jitter, so that temporal anti-aliasing gathers all four.
int traced_corner() { return draw.pass != 0 ? int(fract(dot(view.jitter, vec2(37.0, 59.0))) * 4.0) & 3 : 0; }

// `which` has a bit for each axis along which the pixel is not the traced one.
vec3 interpolated(int lane, int which) {
    ivec2 quad = ivec2(lane, lane >> 2) & 3, toward = tile_corner(which).xy * (1 - 2 * tile_corner(traced_corner()).xy);
    ivec2 step = (clamp(quad + toward, 0, 3) - quad) * ivec2(1, 4);
    vec4 sum = traced[lane] + traced[lane + step.x] + traced[lane + step.y] + traced[lane + step.x + step.y];
    return sum.rgb / sum.w;
}

void main() {
    bool is_shared = draw.pass != 0;
    int lane = int(gl_LocalInvocationIndex);
    ivec2 first;
    bool has_work = choose_listed_tile(is_shared ? 4 * group_number() + lane / 16 : group_number(), first) &&
                    (tile_flags & kIsShaded) == 0;
    first += is_shared ? 2 * (ivec2(lane, lane >> 2) & 3) : ivec2(gl_LocalInvocationID.xy);
    if (is_shared) traced[lane] = vec4(0.0);
    uint sharing = 0u;
    for (uint left = !has_work ? 0u : is_shared ? 15u : 1u; left != 0u; left &= (left - 1u) & ~sharing) {
        ivec2 pixel = first + tile_corner(findLSB(left) ^ traced_corner()).xy;
        GooHit hit = unpack_hit(hits[index_of(pixel)]);
        if (hit.kind == kNothing) continue;
        vec4 color = vec4(shade_pixel(pixel, hit), 1.0);
        shaded[index_of(pixel)] = pack_color(color);
        if (left != 15u || hit.kind != kSurface) continue;
        traced[lane] = color;
        FOR_ROLLED (i, 3) {
            GooHit beside = unpack_hit(hits[index_of(first + tile_corner((i + 1) ^ traced_corner()).xy)]);
            sharing |= uint(beside.kind == kSurface && dot(beside.normal, hit.normal) > 0.9) << (i + 1);
        }
    }
    if (!is_shared) return;
    barrier();
    for (; sharing != 0u; sharing &= sharing - 1u) {
        int which = findLSB(sharing);
        shaded[index_of(first + tile_corner(which ^ traced_corner()).xy)] =
            pack_color(vec4(interpolated(lane, which), 1.0));
    }
}
