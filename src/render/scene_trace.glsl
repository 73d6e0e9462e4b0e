// Screen-space ray tracing of the host's picture, with the sky as the fallback. Needs body_radius() and body_grain():
// the size in metres of the body being shaded, and of its finest detail.
#include "render/sky.glsl"

uniform sampler2D scene_color;
uniform sampler2D probe_image;

// For the pixel being shaded: metres along the view axis to the goo, the fraction of light that the fog lets through
// from there, and per-pixel noise from 0 to 1.
float goo_z, fog_transmittance, noise;

void start_shading(ivec2 pixel, vec3 position) {
    goo_z = dot(position, view.forward);
    fog_transmittance = fog_transmittance_at(position);
    noise =
        fract(52.9829189 * fract(dot(vec2(pixel), vec2(0.06711056, 0.00583715))) + dot(view.jitter, vec2(7.0, 12.0)));
}

const float kEdgeFade = 0.08; // fraction of the picture's size over which the sky takes over beyond the edge
float off_screen(vec2 uv) { return max(abs(uv.x - 0.5), abs(uv.y - 0.5)) - 0.5; }

struct SceneHit {
    vec2 uv;
    float distance; // metres along the ray
    float fraction; // weight of the picture against the sky; 0 for a miss
};

// A ray in screen space, for u from 0 to 1. The distance is scale u / (1 - bend u), so that an endless ray's steps
// grow.
struct ScreenRay {
    vec4 start, rate; // texture coordinates and depth, times w
    float scale, bend;
};

float distance_on(ScreenRay track, float u) { return track.scale * u / (1.0 - track.bend * u); }

vec3 screen_on(ScreenRay track, float u) {
    vec4 at = track.start + track.rate * u;
    return vec3(at.xy / at.w, clamp(at.z / at.w, 0.0, 1.0));
}

bool is_hidden(vec3 screen) { return is_behind(screen.z, depth_at(screen.xy)); }

// Whether a position is inside or behind a scene object within the goo. Objects in front of the goo do not count.
bool is_in_scene(vec3 position) {
    float scene_z = z_of(depth_at(to_screen(to_clip(position)).xy));
    return scene_z >= goo_z && scene_z < dot(position, view.forward);
}

// Marches a ray over the host's depth for `reach` metres, or without end if `reach` is kNever. A ray that passes far
// behind an object is only hidden there, and continues. `steps` is a multiple of 4, up to 28.
SceneHit trace_scene(vec3 origin, vec3 direction, float reach, int steps) {
    bool is_endless = reach == kNever;
    ScreenRay track = ScreenRay(to_clip(origin), view.clip_from_eye * vec4(direction, 0.0),
                                is_endless ? 2.0 * body_radius() : reach, is_endless ? 0.999 : 0.0);
    track.rate = track.rate * track.scale - track.start * track.bend;
    track.start.xy = 0.5 * (track.start.xy + track.start.w);
    track.rate.xy = 0.5 * (track.rate.xy + track.rate.w);
    vec2 z = vec2(dot(origin, view.forward), dot(direction, view.forward));
    float room = z.x - min(z_of(view.near_depth), 0.0); // a parallel lens may see behind itself
    float closing = room * track.bend - z.y * track.scale, last_u = closing > 0.0 ? room / closing : kNever;
    float stride = 1.0 / steps, last_depth = depth_at(screen_on(track, 0.0).xy);

    // A bit for each step. Four steps are read at once, to overlap their latency. A step that ends beyond the depth of
    // what was behind its start may have cut a corner of that.
    uint hidden = uint(is_behind(screen_on(track, 0.0).z, last_depth)), lost = 0u, passed = 0u;
    for (int first = 1; first < steps && lost == 0u; first += 4) {
        FOR_UNROLLED (i, 4) {
            float u = first + i == steps ? 1.0 : (first + i) * stride;
            vec3 screen = screen_on(track, u);
            float depth = depth_at(screen.xy);
            bool hides = is_behind(screen.z, depth);
            hidden |= uint(hides) << (first + i);
            passed |= uint(is_behind(screen.z, last_depth)) << (first + i);
            lost |= uint(u >= last_u || (!hides && off_screen(screen.xy) > kEdgeFade)) << (first + i);
            last_depth = depth;
        }
    }

    SceneHit beside = SceneHit(vec2(0.0), reach, 0.0); // the last background seen behind the ray
    uint unlost = (lost ^ (lost - 1u));                // up to the first step that is lost
    for (uint dives = (hidden & ~lost | passed) & ~(hidden << 1 | 1u) & unlost; dives != 0u; dives &= dives - 1u) {
        const int kHalvings = 5;
        int step = findLSB(dives);
        vec2 u = vec2((step - 1) * stride, step == steps ? 1.0 : step * stride);
        if ((hidden >> step & 1u) == 0u) {
            float depth = depth_at(screen_on(track, u.x).xy);
            float level = (depth * track.start.w - track.start.z) / (track.rate.z - depth * track.rate.w);
            u.y = mix(clamp(level, u.x, u.y), u.y, 0.1);
            if (u.y >= last_u || !is_hidden(screen_on(track, u.y))) continue;
        }
        FOR_ROLLED (i, kHalvings) {
            float middle = 0.5 * (u.x + u.y);
            u = is_hidden(screen_on(track, middle)) ? vec2(u.x, middle) : vec2(middle, u.y);
        }
        vec2 uv = screen_on(track, u.x).xy, distances = vec2(distance_on(track, u.x), distance_on(track, u.y));
        vec2 scene_z = vec2(z_of(depth_at(uv)), z_of(depth_at(screen_on(track, u.y).xy)));
        vec2 behind = z.x + z.y * distances - scene_z;
        float slack = body_grain() + 3.0 * (distances.y - distances.x);
        // A face that is seen edge-on is a cliff in the depth image, so an object is taken to have some thickness.
        // That is not so for an object inside the goo, which a ray that has left the goo is well past.
        bool is_past = is_endless && z.y > 0.0 && scene_z.y < z.x - 0.3 * body_radius();
        if (!is_past && behind.y < slack + (is_endless && scene_z.y >= goo_z ? 0.6 * body_radius() : 0.0)) {
            // Finish with linear interpolation, unless the bracket spans an outline.
            float part = -behind.x < slack ? clamp(behind.x / min(behind.x - behind.y, -1e-20), 0.0, 1.0) : 1.0;
            return SceneHit(screen_on(track, mix(u.x, u.y, part)).xy, distance_on(track, mix(u.x, u.y, part)), 1.0);
        }
        beside = SceneHit(uv, distances.x, float(scene_z.x >= goo_z && !is_past));
    }
    if (!is_endless || lost != 0u) return SceneHit(beside.uv, reach, 0.0);
    if (hidden >> steps != 0u) return beside;
    vec2 uv = screen_on(track, 1.0).xy;
    float scene_z = z_of(depth_at(uv));
    // Under an orthographic lens the picture's sky is that of one direction.
    return SceneHit(uv, distance_on(track, 1.0),
                    float(scene_z >= goo_z && (view.pixel_size.y > 0.0 || scene_z < kSkyZ)));
}

// The picture's colour at `uv`, or `otherwise` if any texel there is nearer than `min_z`.
vec3 color_behind(vec2 uv, float min_z, vec3 otherwise) {
    vec4 depths = textureGather(scene_depth, uv);
    vec2 pair = view.near_depth == 0.0 ? min(depths.xy, depths.zw) : max(depths.xy, depths.zw);
    float nearest = view.near_depth == 0.0 ? min(pair.x, pair.y) : max(pair.x, pair.y);
    return z_of(nearest) < min_z ? otherwise : textureLod(scene_color, uv, 0.0).rgb;
}

// The picture's colour at `uv`. On an outline, it is that of the texel whose depth is nearest to `z`, and not under
// `min_z`.
vec3 color_at_depth(vec2 uv, float z, float min_z) {
    vec2 corner = round(uv * view.size);
    vec4 depths = textureGather(scene_depth, corner / view.size);
    vec4 scene_z = vec4(z_of(depths.w), z_of(depths.z), z_of(depths.x), z_of(depths.y));
    vec4 errors = mix(abs(scene_z - z), vec4(kNever), lessThan(scene_z, vec4(min_z)));
    float least = min(min(errors.x, errors.y), min(errors.z, errors.w)),
          most = max(max(errors.x, errors.y), max(errors.z, errors.w));
    if (most - least > body_grain() + 16.0 * (view.pixel_size.x + view.pixel_size.y * z))
        uv = (corner - 0.5 +
              (errors.x == least   ? vec2(0.0)
               : errors.y == least ? vec2(1.0, 0.0)
                                   : vec2(errors.w == least, 1.0))) /
             view.size;
    return textureLod(scene_color, uv, 0.0).rgb;
}

// What a ray that leaves the picture meets: the host's probe, taken to lie on its box (Lagarde and Zanuttini 2012), or
// the sky.
vec3 off_screen_radiance(vec3 origin, vec3 direction, float blur) {
    vec3 sky = sky_radiance(direction, blur);
    if (view.has_probe == 0) return sky;
    vec3 walls = mix(view.probe_low.xyz, view.probe_high.xyz, step(0.0, direction)) - origin;
    float reach = max(-max_of(-walls * (step(0.0, direction) * 2.0 - 1.0) / max(abs(direction), 1e-9)), 0.0);
    vec3 toward = normalize_or(origin + direction * reach - view.probe_position.xyz, direction);
    vec4 probe = textureLod(probe_image, panorama_place(toward), 0.0);
    // The probe fades out just beyond its box.
    float outside =
        max_of(max(view.probe_low.xyz - origin, origin - view.probe_high.xyz) / (view.probe_high - view.probe_low).xyz);
    return mix(sky, probe.rgb, probe.a * (1.0 - min(4.0 * blur, 1.0)) * (1.0 - smoothstep(0.0, 0.1, outside)));
}

// Where the colour at a scene hit is found. It is `base`, plus `gain` times the picture's.
struct SceneLookup {
    vec2 uv, fringe; // blue is read at uv + fringe, and red at uv - fringe
    float z;         // of the hit, along the view axis
    float radius;    // pixels of blur
    vec3 base;
    float gain;
};

// Blue light travelled along `direction` + `fringe` and red along `direction` - `fringe`. Roughness spread the ray by
// `blur` radians.
SceneLookup lookup_of(SceneHit seen, vec3 origin, vec3 direction, vec3 fringe, float blur) {
    float fraction = seen.fraction * (1.0 - smoothstep(0.0, kEdgeFade, off_screen(seen.uv)));
    SceneLookup lookup = SceneLookup(seen.uv, vec2(0.0), 0.0, 0.0, vec3(0.0), 0.0);
    if (fraction < 1.0) lookup.base = (1.0 - fraction) * off_screen_radiance(origin, direction, blur);
    if (fraction <= 0.0) return lookup;
    vec3 position = origin + direction * seen.distance;
    float pixel = pixel_size_at(position), radius = min(blur * seen.distance / pixel, 0.1 * view.size.y);
    lookup.z = dot(position, view.forward);
    if (radius > 0.7)
        lookup.radius = radius;
    else if (length(fringe) * seen.distance > 0.1 * pixel)
        lookup.fringe = to_screen(to_clip(position + limit_length(fringe, 0.03) * seen.distance)).xy - seen.uv;
    // The fog in front of the goo is removed here; the caller applies it again over the goo.
    lookup.gain = fraction / max(fog_transmittance, 1e-3);
    lookup.base -= view.fog_color * ((1.0 - fog_transmittance) * lookup.gain);
    return lookup;
}

vec3 color_of(SceneLookup lookup) {
    if (lookup.gain <= 0.0) return lookup.base;
    float min_z = min(goo_z, lookup.z - body_grain() - 8.0 * (view.pixel_size.x + view.pixel_size.y * lookup.z));
    vec3 color = color_at_depth(lookup.uv, lookup.z, min_z);
    if (lookup.radius > 0.0) {
        const int kTaps = 8;
        vec3 sum = vec3(0.0);
        FOR_ROLLED (tap, kTaps) {
            float angle = 2.0 * kPi * noise + 2.39996323 * tap;
            vec2 offset = lookup.radius * sqrt(-log(1.0 - (tap + 0.5) / kTaps)) * vec2(cos(angle), sin(angle));
            sum += color_behind(lookup.uv + offset / view.size, min_z, color);
        }
        color = sum / kTaps;
    } else if (lookup.fringe != vec2(0.0)) {
        color = vec3(color_behind(lookup.uv - lookup.fringe, min_z, color).r, color.g,
                     color_behind(lookup.uv + lookup.fringe, min_z, color).b);
    }
    return max(lookup.base + lookup.gain * color, 0.0);
}

vec3 color_of(SceneHit seen, vec3 origin, vec3 direction, vec3 fringe, float blur) {
    return color_of(lookup_of(seen, origin, direction, fringe, blur));
}
