// What a ray sees of the host's world: its picture where the ray can be followed there, and else its sky.
// Needs body_radius() and body_grain(): in metres, the size of the body being shaded, and of its least detail.
#include "render/sky.glsl"

layout(binding = kColorSlot) uniform sampler2D scene_color;

// Of the pixel being shaded: metres along the view axis to its goo, the share of light that the fog lets through from
// there, and a number from 0 to 1 that differs from its neighbours'.
float goo_z, unfogged, noise;

void start_shading(ivec2 pixel, vec3 place) {
    goo_z = dot(place, view.forward);
    unfogged = unfogged_at(place);
    noise =
        fract(52.9829189 * fract(dot(vec2(pixel), vec2(0.06711056, 0.00583715))) + dot(view.jitter, vec2(7.0, 12.0)));
}

const float kEdgeFade = 0.08; // of the picture's size; beyond its edge the sky takes over
float off_screen(vec2 uv) { return max(abs(uv.x - 0.5), abs(uv.y - 0.5)) - 0.5; }

struct Sighting {
    vec2 uv;
    float distance; // metres along the ray
    float share;    // of what the ray sees that the picture can tell; 0 for a miss
};

// A ray in the picture, for u from 0 to 1. Its distance is scale u / (1 - bend u), so that endless steps grow.
struct Track {
    vec4 start, rate; // texture coordinates and depth, times w
    float scale, bend;
};

float distance_on(Track track, float u) { return track.scale * u / (1.0 - track.bend * u); }

vec3 screen_on(Track track, float u) {
    vec4 at = track.start + track.rate * u;
    return vec3(at.xy / at.w, clamp(at.z / at.w, 0.0, 1.0));
}

bool is_hidden(vec3 screen) { return is_behind(screen.z, depth_at(screen.xy)); }

// Within or behind something that the goo holds. What is in front of the goo does not count.
bool is_in_scene(vec3 place) {
    float scene_z = z_of(depth_at(to_screen(to_clip(place)).xy));
    return scene_z >= goo_z && scene_z < dot(place, view.forward);
}

// Follows a ray over the host's depth for `reach` metres, or for ever. A ray that goes behind a thing well clear of it
// is only hidden there, and goes on.
Sighting trace_scene(vec3 origin, vec3 direction, float reach) {
    bool is_endless = reach == kNever;
    int steps = is_endless ? 12 : 4;
    Track track = Track(to_clip(origin), view.clip_from_eye * vec4(direction, 0.0),
                        is_endless ? 2.0 * body_radius() : reach, is_endless ? 0.999 : 0.0);
    track.rate = track.rate * track.scale - track.start * track.bend;
    track.start.xy = 0.5 * (track.start.xy + track.start.w);
    track.rate.xy = 0.5 * (track.rate.xy + track.rate.w);
    vec2 z = vec2(dot(origin, view.forward), dot(direction, view.forward));
    float room = z.x - min(z_of(view.near_depth), 0.0); // a parallel lens may see behind itself
    float closing = room * track.bend - z.y * track.scale, last_u = closing > 0.0 ? room / closing : kNever;
    // Steps can miss a thin thing, in stripes. A host that jitters will smooth noise instead.
    float stride = 1.0 / steps, stagger = is_endless && view.jitter != vec2(0.0) ? noise * stride : 0.0;

    // A bit for each step. Four are read at once, so as to wait for them together.
    uint hidden = uint(is_hidden(screen_on(track, 0.0))), lost = 0u;
    for (int first = 1; first < steps && lost == 0u; first += 4) {
        FOR_UNROLLED (i, 4) {
            float u = first + i == steps ? 1.0 : (first + i) * stride - stagger;
            vec3 screen = screen_on(track, u);
            bool hides = is_hidden(screen);
            hidden |= uint(hides) << (first + i);
            lost |= uint(u >= last_u || (!hides && off_screen(screen.xy) > kEdgeFade)) << (first + i);
        }
    }

    Sighting beside = Sighting(vec2(0.0), reach, 0.0); // the last that was seen behind the ray
    for (uint dives = hidden & ~(hidden << 1 | 1u) & (lost - 1u) & ~lost; dives != 0u; dives &= dives - 1u) {
        const int kHalvings = 5;
        int step = findLSB(dives);
        vec2 u = vec2(max((step - 1) * stride - stagger, 0.0), step == steps ? 1.0 : step * stride - stagger);
        FOR_ROLLED (i, kHalvings) {
            float middle = 0.5 * (u.x + u.y);
            u = is_hidden(screen_on(track, middle)) ? vec2(u.x, middle) : vec2(middle, u.y);
        }
        vec2 uv = screen_on(track, u.x).xy, distances = vec2(distance_on(track, u.x), distance_on(track, u.y));
        vec2 scene_z = vec2(z_of(depth_at(uv)), z_of(depth_at(screen_on(track, u.y).xy)));
        vec2 behind = z.x + z.y * distances - scene_z;
        float slack = body_grain() + 3.0 * (distances.y - distances.x);
        if (behind.y < slack) {
            // A straight line finishes it, unless the bracket holds an outline.
            float part = -behind.x < slack ? clamp(behind.x / min(behind.x - behind.y, -1e-20), 0.0, 1.0) : 1.0;
            return Sighting(screen_on(track, mix(u.x, u.y, part)).xy, distance_on(track, mix(u.x, u.y, part)), 1.0);
        }
        beside = Sighting(uv, distances.x, float(scene_z.x >= goo_z));
    }
    if (!is_endless || lost != 0u) return Sighting(beside.uv, reach, 0.0);
    if (hidden >> steps != 0u) return beside;
    vec2 uv = screen_on(track, 1.0).xy;
    float scene_z = z_of(depth_at(uv));
    // Under an orthographic lens the picture's sky is that of one direction.
    return Sighting(uv, distance_on(track, 1.0),
                    float(scene_z >= goo_z && (view.pixel_size.y > 0.0 || scene_z < kSkyZ)));
}

// The picture's colour, unless any of its texels there is nearer than `least_z`.
vec3 color_behind(vec2 uv, float least_z, vec3 otherwise) {
    vec4 depths = textureGather(scene_depth, uv);
    vec2 pair = view.near_depth == 0.0 ? min(depths.xy, depths.zw) : max(depths.xy, depths.zw);
    float nearest = view.near_depth == 0.0 ? min(pair.x, pair.y) : max(pair.x, pair.y);
    return z_of(nearest) < least_z ? otherwise : textureLod(scene_color, uv, 0.0).rgb;
}

// What was sighted. Blue light went `fringe` further round than `direction` and red as much less, and roughness spread
// the ray by `blur` radians.
vec3 color_of(Sighting seen, vec3 origin, vec3 direction, vec3 fringe, float blur) {
    float share = seen.share * (1.0 - smoothstep(0.0, kEdgeFade, off_screen(seen.uv)));
    vec3 sky = share < 1.0 ? sky_radiance(direction, blur) : vec3(0.0);
    if (share <= 0.0) return sky;

    vec3 place = origin + direction * seen.distance;
    float pixel = pixel_size_at(place), least_z = min(goo_z, dot(place, view.forward) - body_grain() - 8.0 * pixel);
    ivec2 texel = clamp(ivec2(seen.uv * view.size), ivec2(0), ivec2(view.size) - 1);
    vec3 color = color_behind(seen.uv, least_z, texelFetch(scene_color, texel, 0).rgb);
    float radius = min(blur * seen.distance / pixel, 0.1 * view.size.y);
    if (radius > 0.7) {
        const int kTaps = 8;
        vec3 sum = vec3(0.0);
        FOR_ROLLED (tap, kTaps) {
            float angle = 2.0 * kPi * noise + 2.39996323 * tap;
            vec2 offset = radius * sqrt(-log(1.0 - (tap + 0.5) / kTaps)) * vec2(cos(angle), sin(angle));
            sum += color_behind(seen.uv + offset / view.size, least_z, color);
        }
        color = sum / kTaps;
    } else if (length(fringe) * seen.distance > 0.1 * pixel) {
        vec2 offset = to_screen(to_clip(place + limited(fringe, 0.03) * seen.distance)).xy - seen.uv;
        color = vec3(color_behind(seen.uv - offset, least_z, color).r, color.g,
                     color_behind(seen.uv + offset, least_z, color).b);
    }
    // The fog in front of the goo is taken off, to go back on over it.
    color = max(color - view.fog_color * (1.0 - unfogged), 0.0) / max(unfogged, 1e-3);
    return mix(sky, color, share);
}
