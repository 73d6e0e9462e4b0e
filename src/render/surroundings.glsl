// What a ray sees of the host's world: its picture where the ray can be followed there, and else its sky.
// Include it after march.glsl and view.glsl.

layout(binding = kColorSlot) uniform sampler2D scene_color;
layout(binding = kSkySlot) uniform sampler2D sky_image;

// Of the pixel being shaded: metres along the view axis to its goo, the share of light that the fog lets through from
// there, and a number from 0 to 1 that differs from its neighbours'.
float goo_z, unfogged, noise;

vec3 sky_harmonics(vec3 d) {
    vec4 sum = 0.282095 * view.sky[0] + 0.488603 * (view.sky[1] * d.y + view.sky[2] * d.z + view.sky[3] * d.x) +
               1.092548 * (view.sky[4] * d.x * d.y + view.sky[5] * d.y * d.z + view.sky[7] * d.x * d.z) +
               0.315392 * view.sky[6] * (3.0 * d.z * d.z - 1.0) + 0.546274 * view.sky[8] * (d.x * d.x - d.y * d.y);
    return max(sum.rgb, 0.0);
}

// What a white, translucent thing gives back.
vec3 ambient_light(vec3 normal) { return mix(0.282095 * view.sky[0].rgb, sky_harmonics(normal), 0.6); }

// `blur` is in radians.
vec3 sky_radiance(vec3 d, float blur) {
    float sharp = view.has_sky_image != 0 ? 1.0 - min(4.0 * blur, 1.0) : 0.0;
    vec2 uv = vec2(0.5 + 0.5 * atan(d.x, 1e-20 - d.z) / kPi, acos(clamp(d.y, -1.0, 1.0)) / kPi);
    vec3 color = sharp > 0.0 ? sharp * textureLod(sky_image, uv, 0.0).rgb : vec3(0.0);
    if (sharp < 1.0) color += (1.0 - sharp) * sky_harmonics(d);
    return color;
}

const float kEdgeFade = 0.08; // of the picture's size; beyond its edge the sky takes over
float off_screen(vec2 uv) { return max(abs(uv.x - 0.5), abs(uv.y - 0.5)) - 0.5; }

struct Sighting {
    vec2 uv;
    float distance; // metres along the ray
    float share;    // of what the ray sees that the picture can tell; 0 for a miss
};

// Follows a ray over the host's depth for `reach` metres, or for ever. A ray that goes behind a thing well clear of it
// is only hidden there, and goes on.
Sighting trace_scene(vec3 origin, vec3 direction, float reach) {
    bool is_endless = reach == kNever;
    int steps = is_endless ? 12 : 4;
    // The distance is scale u / (1 - bend u) for u from 0 to 1, so endless steps grow.
    float scale = is_endless ? 2.0 * body.radius * body.cell_size : reach, bend = is_endless ? 0.999 : 0.0;
    vec4 start = to_clip(origin), per_metre = view.clip_from_eye * vec4(direction, 0.0), to_z = view.depth_to_z;
    vec2 z = vec2(dot(origin, view.forward), dot(direction, view.forward));
    float near_depth = view.near_depth, eye_z = min(z_of(near_depth), 0.0); // a parallel lens may see behind itself
    // Steps can miss a thin thing, in stripes. A host that jitters will smooth noise instead.
    float stagger = is_endless && view.jitter != vec2(0.0) ? noise : 0.0;

    // A sample is (u, distance, how far the ray is behind the scene). One loop steps, and then halves what it brackets.
    vec3 front = vec3(0.0, 0.0, z.x - z_of(depth_at(to_screen(start).xy), to_z, near_depth)), back = front;
    Sighting beside = Sighting(vec2(0.0), reach, 0.0); // the last that was seen behind the ray
    const int kHalvings = 5;
    int step = 0, halvings = -1;
    while (step < steps || halvings >= 0) {
        float u = halvings >= 0 ? 0.5 * (front.x + back.x) : ++step == steps ? 1.0 : (step - stagger) / steps;
        float distance = scale * u / (1.0 - bend * u);
        vec4 clip = start + per_metre * distance;
        vec2 uv = to_screen(clip).xy;
        float ray_z = z.x + z.y * distance, scene_z = z_of(depth_at(uv), to_z, near_depth);
        if (ray_z <= eye_z) return Sighting(uv, reach, 0.0);
        vec3 here = vec3(u, distance, ray_z - scene_z);
        if (here.z < 0.0) {
            if (off_screen(uv) > kEdgeFade) return Sighting(uv, reach, 0.0);
            front = here, beside = Sighting(uv, distance, float(scene_z >= goo_z));
        } else if (halvings >= 0 || front.z < 0.0) {
            back = here, halvings = halvings < 0 ? kHalvings + 1 : halvings;
        }
        if (halvings < 0 || --halvings > 0) continue;

        float slack = body.cell_size + 3.0 * (back.y - front.y);
        if (back.z < slack) {
            // A straight line finishes it, unless the bracket holds an outline.
            bool is_smooth = -front.z < slack;
            distance = is_smooth ? mix(front.y, back.y, front.z / (front.z - back.z)) : back.y;
            return Sighting(to_screen(start + per_metre * distance).xy, distance, 1.0);
        }
        front = back, halvings = -1;
    }
    // Under an orthographic lens the picture's sky is that of one direction.
    if (!is_endless || (view.pixel_size.y == 0.0 && front.z < -0.5 * kSkyZ)) beside.share = 0.0;
    return beside;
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
    float pixel = pixel_size_at(place), least_z = min(goo_z, dot(place, view.forward) - body.cell_size - 8.0 * pixel);
    ivec2 texel = clamp(ivec2(seen.uv * view.size), ivec2(0), ivec2(view.size) - 1);
    vec3 color = color_behind(seen.uv, least_z, texelFetch(scene_color, texel, 0).rgb);
    float radius = min(blur * seen.distance / pixel, 0.1 * view.size.y);
    if (radius > 0.7) {
        const int kTaps = 8;
        vec3 sum = vec3(0.0);
        for (int tap = 0; tap < kTaps; ++tap) {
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
