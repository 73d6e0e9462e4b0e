// One invocation follows one pixel's ray from its hit, through the goo and out again. At each interface the ray takes
// the stronger of reflection and refraction, and the weaker gets the sky's light, so no energy is lost.
#include "render/goo/march.glsl"
#include "render/goo/patches.glsl"
#include "render/lights.glsl"

#include "render/goo/balls.glsl"
#include "render/goo/dyes.glsl"
#include "render/goo/eyes.glsl"
#include "render/scene_trace.glsl"

#define TILES_ACCESS readonly
#include "render/goo/marks.glsl"
#include "render/goo/scattering.glsl"
#include "render/goo/tiles.glsl"
layout(std430) restrict readonly buffer Marks { uint marks[]; };
layout(std430) restrict readonly buffer Bubbles { vec4 bubbles[]; };
layout(std430) restrict readonly buffer Splats { uint splats[]; };
layout(std430) restrict readonly buffer Hits { uvec2 hits[]; };
layout(std430) restrict writeonly buffer Shaded { uvec2 shaded[]; };

const int kMaxSegments = 7;
const int kBubbleSegments = 3; // later segments ignore bubbles

struct RayPath {
    vec3 point; // cells
    vec3 direction;
    vec3 blue;   // the direction of blue light
    vec3 weight; // throughput: the factor on the light that the path meets next
    vec3 color;  // radiance gathered so far
    bool inside;
};

RayPath path;
LightSample key_light; // the strongest light

// Refracts the path. `ratio` is the refractive index before the interface over the index after.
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
    vec3 passed = exp(-(body.absorption + body.scattering) * cells);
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
    vec3 extinction = absorption_ahead(cells) + body.scattering, depth = extinction * cells, passed = exp(-depth);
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

// The light that milky goo scatters toward the eye, estimated along the path's first segment.
vec3 glow_along_path(vec3 normal, float chord) {
    float cells = chord > 0.0 ? chord : min(march_on(path.point, path.direction, normal, true), 8.0 * body.radius);
    return scattered_light(path.point, path.direction, cells, normal) * body.scattering /
           (absorption_ahead(min(cells, 2.0 / body.scattering)) + body.scattering);
}

// Adds the highlights and the reflection, and refracts the path into the goo.
void enter(vec3 normal, float alpha_squared) {
    for (int i = 0; i < view.light_count; ++i) {
        LightSample light_sample = sample_light_at_cell(i, path.point);
        path.color += ggx_specular(light_sample, path.direction, normal, 1.0 / body.ior, alpha_squared);
        if (max_of(light_sample.irradiance) > max_of(key_light.irradiance)) key_light = light_sample;
    }
    vec3 position = from_cells(path.point), mirrored = reflect(path.direction, normal);
    SceneHit seen =
        !kIsClearAndMarched && draws_splats() ? SceneHit(vec2(0.0), 0.0, 0.0) : trace_scene(position, mirrored, kNever);
    add_radiance(fresnel(-dot(path.direction, normal), 1.0 / body.ior),
                 color_of(seen, position, mirrored, vec3(0.0), 2.0 * body.roughness));
    bend(normal, 1.0 / body.ior);
}

// Follows the path from inside the goo to its end, and returns whether it ends at an eye. `chord` is the length in
// cells through a drop, splat or string, and 0 for the marched surface.
bool follow(vec3 normal, float chord, bool is_string) {
    vec3 glow = !kIsClearAndMarched && body.scattering > 0.0 ? glow_along_path(normal, chord) : vec3(0.0);
    SceneHit seen = SceneHit(vec2(0.0), 0.0, 0.0);
    int exits = 0;
    for (int segment = 0; segment < kMaxSegments && max_of(path.weight) > 0.003; ++segment) {
        // Bubbles have a loop of their own, so that a tile's rays reconverge after it.
        float to_surface, to_eye;
        for (;; ++segment) {
            to_surface = path.inside ? chord : kNever;
            if (chord == 0.0 && (path.inside || exits < 2))
                to_surface = march_on(path.point, path.direction, normal, path.inside);
            to_eye = hit_eyes(path.point, path.direction).distance;
            if (chord > 0.0 || segment >= kBubbleSegments || !pass_bubble(min(to_surface, to_eye), glow)) break;
        }
        float cells = min(to_surface, to_eye);
        // Goo runs a little way into what it rests on, so the search for the scene reaches half a cell past the
        // surface.
        float reach = cells == kNever ? kNever : (cells + (cells == to_surface ? 0.5 : 0.0)) * body.cell_size;
        seen = trace_scene(from_cells(path.point), path.direction, reach);
        if (seen.fraction > 0.0) cells = min(cells, seen.distance / body.cell_size);
        if (path.inside) travel(cells, glow);
        if (seen.fraction > 0.0 || cells == kNever) break;

        path.point += path.direction * cells;
        if (cells == to_eye) return true;
        // A string may lead into its body, or lie in front of it.
        if (is_string && linear_fill(path.point).w >= kSurfaceLevel) {
            is_string = false;
            chord = 0.0;
            continue;
        }
        normal = chord > 0.0 ? -reflect(normal, path.direction)
                             : normal_at(path.point, path.direction, path.inside, exits == 0);
        cross_surface(normal, cells, glow);
        exits += int(!path.inside);
        if (is_string && !path.inside) chord = 0.0;
        is_string = is_string && path.inside;
    }
    float blur = body.roughness * (body.ior - 1.0) * (path.inside ? 0.75 : 1.4);
    add_radiance(1.0, color_of(seen, from_cells(path.point), path.direction, path.blue - path.direction, blur));
    return false;
}

// The roughness squared, with the normal's change across the pixel added so that highlights do not sparkle.
float slopes_at(ivec2 pixel, GooHit hit) {
    float alpha_squared = kMinRoughnessSquared + body.roughness * body.roughness;
    FOR_UNROLLED (axis, 2) {
        // The neighbour in the same tile.
        GooHit beside = unpack_hit(hits[index_of(pixel) ^ (axis == 0 ? 1 : kTileSide)]);
        vec3 change = beside.normal - hit.normal;
        alpha_squared += beside.kind == hit.kind ? min(0.3 * dot(change, change), 0.05) : 0.02;
    }
    return min(alpha_squared, 1.0);
}

void main() {
    ivec2 pixel;
    if (!choose_listed_pixel(group_number(), pixel)) return;
    GooHit hit = unpack_hit(hits[index_of(pixel)]);
    if (hit.kind == kNothing) return;
    choose_body(area.scene_index);
    Ray ray = ray_through(pixel);
    vec3 position = ray.origin + ray.direction * hit.distance;
    start_shading(pixel, position);
    key_light = LightSample(body.up, vec3(0.0), 0.0);
    // Radiance is n squared times greater inside the goo. The factor cancels for a ray that enters and leaves.
    path = RayPath(to_cells(position), ray.direction, ray.direction,
                   vec3(hit.kind == kInside ? body.ior * body.ior : 1.0), vec3(0.0), hit.kind == kInside);

    bool has_chord = hit.kind == kBall || hit.kind == kString;
    vec2 ball = has_chord ? unpackHalf2x16(splats[scratch_at(index_of(pixel))]) : vec2(0.0, 1.0);
    bool ends_at_eye = hit.kind == kEye;
    if (!ends_at_eye) {
        if (hit.kind != kInside) enter(hit.normal, slopes_at(pixel, hit));
        // The bent ray's chord is longer than the straight one's.
        float longer =
            min(dot(path.direction, hit.normal) / dot(ray.direction, hit.normal), area.is_splat != 0 ? 2.0 : 20.0);
        ends_at_eye = follow(hit.normal, has_chord ? max(ball.x * longer, 1e-3) : 0.0, hit.kind == kString);
    }
    if (ends_at_eye)
        add_radiance(
            1.0, shade_eye(hit_eyes(path.point - path.direction * 0.02, path.direction), path.point, path.direction));
    vec3 color = mix(view.fog_color, path.color, fog_transmittance);
    if (ball.y < 1.0) color = mix(texelFetch(scene_color, pixel, 0).rgb, color, ball.y);
    shaded[index_of(pixel)] = pack_color(vec4(color, 1.0));
}
