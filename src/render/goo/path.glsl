// Follows one pixel's ray from its hit, through the goo and out again. At each interface the ray takes
// the stronger of reflection and refraction, and the weaker gets the sky's light, so no energy is lost.
#include "render/goo/march.glsl"
#include "render/goo/patches.glsl"
#include "render/lights.glsl"

#include "render/goo/balls.glsl"
#include "render/goo/dyes.glsl"
#include "render/goo/eyes.glsl"
#include "render/scene_trace.glsl"

#include "render/goo/flows.glsl"
#include "render/goo/glitter.glsl"
#include "render/goo/marks.glsl"
#include "render/goo/scattering.glsl"
#include "render/goo/tiles.glsl"
layout(std430) restrict readonly buffer Marks { uint marks[]; };
layout(std430) restrict readonly buffer Bubbles { vec4 bubbles[]; };
layout(std430) restrict readonly buffer Splats { uint splats[]; };
layout(std430) restrict buffer Hits { uvec2 hits[]; };

struct RayPath {
    vec3 point; // cells
    vec3 direction;
    vec3 blue;   // the direction of blue light
    vec3 weight; // throughput: the factor on the light that the path meets next
    vec3 color;  // radiance gathered so far
    bool inside;
    float solidity; // see solidity_under()
};

RayPath path;
LightSample key_light; // the strongest light
int signature;         // a hash of the surfaces that the path has met

// Refracts the path. `eta` is the refractive index before the interface over the index after.
void bend(vec3 normal, float eta) {
    float blue_ior = 1.0 + 0.5 * body.dispersion / body.ior;
    vec3 blue = refract(path.blue, normal, eta * (path.inside ? blue_ior : 1.0 / blue_ior));
    path.direction = refract(path.direction, normal, eta);
    path.blue = blue == vec3(0.0) ? path.direction : blue;
    path.inside = !path.inside;
}

void mirror(vec3 normal) {
    path.direction = reflect(path.direction, normal);
    path.blue = reflect(path.blue, normal);
}

void add_radiance(float fraction, vec3 radiance) {
    path.color += path.weight * fraction * radiance;
    path.weight *= 1.0 - fraction;
}

// The sky's radiance, for a ray that is not traced and has about `cells` of goo to cross.
vec3 sky_through(vec3 direction, float cells, vec3 glow) {
    vec3 passed = exp(-(body.absorption + body.scattering) * (cells * path.solidity));
    return mix(glow, sky_radiance(direction, body.roughness), passed);
}

void cross_surface(vec3 normal, float cells, vec3 glow) {
    float eta = path.inside ? body.ior : 1.0 / body.ior, reflected = fresnel(-dot(path.direction, normal), eta);
    bool turns_back = path.inside && reflected > 0.5;
    vec3 other = turns_back ? refract(path.direction, normal, eta) : reflect(path.direction, normal);
    if (reflected < 1.0)
        add_radiance(turns_back ? 1.0 - reflected : reflected,
                     sky_through(other, path.inside && !turns_back ? max(cells, 0.5 * body.radius) : 0.0, glow));
    if (turns_back)
        mirror(normal);
    else
        bend(normal, eta);
}

// A pocket of air is a diverging lens, whose rim reflects totally.
void cross_bubble(vec4 bubble, vec3 glow) {
    vec3 normal = facing(path.point - bubble.xyz, path.direction);
    float once = fresnel(-dot(path.direction, normal), body.ior), reflected = 2.0 * once / (1.0 + once);
    vec3 dimmed = exp(-(body.absorption + body.scattering) * 0.5 * body.radius);
    path.color += path.weight * dimmed *
                  min(ggx_specular(key_light, path.direction, normal, body.ior, 0.012), key_light.irradiance);
    if (reflected > 0.5) {
        mirror(normal);
        return;
    }
    add_radiance(reflected, sky_through(reflect(path.direction, normal), body.radius, glow));
    bend(normal, body.ior);
    normal = reflect(normal, path.direction);
    path.point = bubble.xyz + normal * bubble.w;
    bend(-normal, 1.0 / body.ior);
}

// The distance to the nearest bubble that the path meets, among the bubbles marked along the next `cells`.
float hit_bubbles(float cells, out int found) {
    const float kOne = 65536.0; // fixed point, since integer steps are faster than rounding floats
    vec3 point = path.point - body.anchor;
    ivec3 step = ivec3(path.direction * kOne), at = ivec3(point * (marks_per_cell() * kOne)) + step / 2;
    uint near = 0u;
    for (float left = min(cells * marks_per_cell(), 256.0); left > 0.0; left -= 4.0) {
        FOR_UNROLLED (i, 4) near |= marks[index_of_mark((at + i * step) >> 16)];
        at += 4 * step;
    }
    float nearest = kNever;
    found = 0;
    for (; near != 0u; near &= near - 1u) {
        for (int i = body.first_bubble + findLSB(near); i < body.first_bubble + body.bubbles; i += 32) {
            float distance = hit_ball(point, path.direction, bubbles[i]);
            if (distance > 0.01 && distance < nearest) {
                nearest = distance;
                found = i;
            }
        }
    }
    return nearest;
}

vec3 absorption_ahead(float cells) {
    return kIsClearAndMarched ? body.absorption : absorption_along(path.point, path.direction, cells);
}

void travel(float cells, vec3 glow) {
    if (!kIsClearAndMarched && body.glitter > 0.0) {
        vec4 flakes = glitter_along(path.point, path.direction, cells, key_light);
        path.color += path.weight * flakes.rgb;
        path.weight *= 1.0 - flakes.w;
    }
    vec3 extinction = absorption_ahead(cells) + body.scattering;
    cells *= path.solidity;
    vec3 depth = extinction * cells, passed = exp(-depth);
    vec3 emitting = mix((1.0 - passed) / max(extinction, 1e-20), vec3(cells), lessThan(depth, vec3(1e-3)));
    path.color += path.weight * ((1.0 - passed) * glow + body.emission * emitting);
    path.weight *= passed;
}

// Takes the path through the first bubble in its next `cells`. Returns false if there is none, or if the scene hides
// it.
bool pass_bubble(float cells, vec3 glow) {
    if (!path.inside || body.bubbles == 0) return false;
    int bubble;
    float to_bubble = hit_bubbles(cells, bubble);
    vec3 point = path.point + path.direction * to_bubble;
    if (to_bubble >= cells || is_in_scene(from_cells(point))) return false;
    travel(to_bubble, glow);
    path.point = point;
    cross_bubble(bubbles[bubble] + vec4(body.anchor, 0.0), glow);
    return true;
}

// The light that milky goo scatters toward the eye, estimated along the segment ahead.
vec3 glow_along_path(vec3 normal, float chord) {
    float cells = chord > 0.0 ? chord : min(march_on(path.point, path.direction, normal, true), 8.0 * body.radius);
    return scattered_light(path.point, path.direction, cells, normal,
                           absorption_ahead(min(cells, 2.0 / body.scattering)), path.solidity);
}

Ray start_path(ivec2 pixel, GooHit hit) {
    choose_body(area.scene_index);
    Ray ray = ray_through(pixel);
    vec3 position = ray.origin + ray.direction * hit.distance;
    start_shading(pixel, position);
    key_light = LightSample(body.up, vec3(0.0), 0.0);
    signature = 0;
    // Radiance is n squared times greater inside the goo. The factor cancels for a ray that enters and leaves.
    path = RayPath(to_cells(position), ray.direction, ray.direction,
                   vec3(hit.kind == kInside ? body.ior * body.ior : 1.0), vec3(0.0), hit.kind == kInside, 1.0);
    return ray;
}

// The lights' reflections at the path's start. Also finds the key light.
vec3 highlights(ivec2 pixel, GooHit hit) {
    // The normal's change to the neighbours in the same tile widens a highlight, so that it does not sparkle.
    float slopes = 0.0;
    FOR_UNROLLED (axis, 2) {
        GooHit beside = unpack_hit(hits[index_of(pixel) ^ (axis == 0 ? 1 : kTileSide)]);
        vec3 change = beside.normal - hit.normal;
        slopes += beside.kind == hit.kind ? min(0.1 * dot(change, change), 0.05) : 0.02;
    }
    vec3 sum = vec3(0.0);
    for (int i = 0; i < view.light_count; ++i) {
        LightSample light_sample = sample_light(light_rows[i].light, from_cells(path.point), 1.5 * body.cell_size);
        vec3 highlight = highlight_of(light_sample, path.direction, hit.normal, 1.0 / body.ior, body.roughness, slopes);
        if (other_count() > 0 && max_of(highlight) > 1e-3)
            highlight *= light_past_others(from_cells(path.point), light_sample);
        sum += highlight;
        if (max_of(light_sample.irradiance) > max_of(key_light.irradiance)) key_light = light_sample;
    }
    return sum;
}

// Adds the reflection, and refracts the path into the goo.
void enter(GooHit hit) {
    vec3 position = from_cells(path.point), mirrored = reflect(path.direction, hit.normal);
    bool mirrors_scene = area.detail != kLowDetail && (kIsClearAndMarched || !draws_splats());
    SceneHit seen = mirrors_scene ? trace_scene(position, mirrored, kNever, 8) : SceneHit(vec2(0.0), 0.0, 0.0);
    add_radiance(fresnel(-dot(path.direction, hit.normal), 1.0 / body.ior),
                 color_of(seen, position, mirrored, vec3(0.0), 2.0 * body.roughness));
    if (hit.kind == kSurface) path.solidity = solidity_under(path.point, hit.normal);
    bend(hit.normal, 1.0 / body.ior);
}

// The distances in cells to the next surface and the next eye. Outside the goo, the path passes to the body that it
// meets first.
vec2 look_ahead(vec3 normal, float chord, bool may_enter) {
    int own = chosen_body, nearest = own;
    vec2 least = vec2(kNever); // metres
    for (int i = -1; i < (path.inside || !may_enter ? 0 : other_count()); ++i) {
        int number = i < 0 ? own : other_body(i) == own ? other_body(-1) : other_body(i);
        vec3 point = change_body(number, path.point);
        vec2 span = path.inside ? vec2(0.3, kNever) : clip_to_body(point, path.direction), cells = vec2(kNever);
        // A leaving ray starts clear of the surface, or at a grazing angle it would seem to enter again.
        if (i < 0 && !path.inside) span.x = max(span.x, 1.5);
        if (i < 0 && chord > 0.0)
            cells.x = path.inside ? chord : kNever;
        else if (path.inside || may_enter)
            cells.x = march(i < 0 && !path.inside ? point - 0.15 * normal : point, path.direction, span, path.inside);
        if (i < 0 || span.x < span.y) cells.y = hit_eyes(point, path.direction).distance;
        if (i < 0 && (path.inside || !may_enter || other_count() == 0)) return cells;
        vec2 metres = mix(cells * body.cell_size, cells, equal(cells, vec2(kNever)));
        if (min(metres.x, metres.y) < min(least.x, least.y)) {
            least = metres;
            nearest = number;
        }
        if (number != own) choose_body(own);
    }
    path.point = change_body(nearest, path.point);
    return mix(least / body.cell_size, least, equal(least, vec2(kNever)));
}

// Follows the path from inside the goo to its end, and returns whether it ends at an eye. `chord` is the length in
// cells through a drop, splat or string, and 0 for the marched surface. A coarse path gives up early, as if at an eye.
bool follow(vec3 normal, float chord, bool is_string, out SceneLookup end) {
    int max_segments = area.detail == kHighDetail ? 10 : 4 + 2 * area.detail,
        bubble_segments = kIsCoarse ? 0 : 1 + 2 * area.detail;
    vec3 glow = vec3(0.0);
    bool is_new_body = true;
    SceneHit seen = SceneHit(vec2(0.0), 0.0, 0.0);
    int exits = 0;
    for (int segment = 0; segment < max_segments && max_of(path.weight) > 0.003; ++segment) {
        if (kIsCoarse && segment > 3) return true;
        if (!kIsClearAndMarched && is_new_body)
            glow = body.scattering > 0.0 ? glow_along_path(normal, chord) : vec3(0.0);
        is_new_body = false;
        // Bubbles have a loop of their own, so that a tile's rays reconverge after it.
        vec2 ahead;
        for (;; ++segment) {
            int before = chosen_body;
            ahead = look_ahead(normal, chord, exits < 2 + area.detail);
            if (chosen_body != before) {
                chord = 0.0;
                is_new_body = true;
            }
            if (chord > 0.0 || segment >= bubble_segments || !pass_bubble(min(ahead.x, ahead.y), glow)) break;
        }
        if (area.detail != kHighDetail) bubble_segments = 0; // so that a coarse path, which meets none, is alike
        float cells = min(ahead.x, ahead.y);
        float reach =
            cells == kNever ? kNever : (cells + (cells == ahead.x ? 1.5 * kWettingGap : 0.0)) * body.cell_size;
        seen = trace_scene(from_cells(path.point), path.direction, reach,
                           cells < kNever               ? 4
                           : area.detail == kHighDetail ? 24
                                                        : 8 + 4 * area.detail);
        if (seen.fraction > 0.0) cells = min(cells, seen.distance / body.cell_size);
        if (path.inside) travel(cells, glow);
        signature = 5 * signature + chosen_body + (path.inside ? 1 : 3);
        if (seen.fraction > 0.0 || cells == kNever) break;

        path.point += path.direction * cells;
        if (cells == ahead.y) return true;
        // A string may lead into its body, or lie in front of it.
        if (is_string && linear_fill(path.point).w >= kSurfaceLevel) {
            is_string = false;
            chord = 0.0;
            continue;
        }
        int beyond = path.inside && other_count() > 0 ? body_beyond(path.point, path.direction) : -1;
        if (beyond >= 0) {
            path.point = change_body(beyond, path.point + 0.1 * path.direction);
            normal = -path.direction;
            chord = 0.0;
            is_new_body = true;
            continue;
        }
        normal = chord > 0.0 ? -reflect(normal, path.direction)
                             : normal_at(path.point, path.direction, path.inside,
                                         exits <= area.detail - kMediumDetail || is_new_body);
        if (!path.inside) path.solidity = solidity_under(path.point, normal);
        cross_surface(normal, cells, glow);
        exits += int(!path.inside);
        if (is_string && !path.inside) chord = 0.0;
        is_string = is_string && path.inside;
    }
    // A path that is still trapped has far to go.
    if (path.inside && seen.fraction == 0.0) travel(2.0 * body.radius, glow);
    float blur = body.roughness * (body.ior - 1.0) * (path.inside ? 0.75 : 1.4);
    end = lookup_of(seen, from_cells(path.point), path.direction,
                    area.detail == kLowDetail ? vec3(0.0) : path.blue - path.direction, blur);
    return false;
}
