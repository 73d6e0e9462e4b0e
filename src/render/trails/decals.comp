#version 450
// One invocation finds the trails on the surface at one pixel of the host's picture, and draws their film. The film is
// the union of all marks, so that corners and crossings are no darker, and have no seam.
#include "core/shared.glsl"
#include "crawl/crawl_types.glsl"
#include "geometry/geometry_types.glsl"
#include "render/trails/trail_render_types.glsl"

#include "render/lights.glsl"
#include "render/sky.glsl"
#include "render/texels.glsl"
layout(std430) restrict readonly buffer Runs { TrailRun runs[]; };
layout(std430) restrict readonly buffer TrailMarks { TrailMark marks[]; };
layout(rgba16f) restrict uniform image2D picture;

#include "crawl/trail_mark.glsl"
#include "render/bins.glsl"
#include "render/trails/film.glsl"

const float kBlend = 4.0; // the higher, the sharper the corners between a stain's blots

vec3 surface_at(ivec2 pixel) {
    return from_screen(
        vec3((pixel + 0.5) / view.size, texelFetch(scene_depth, clamp(pixel, ivec2(0), ivec2(view.size) - 1), 0).x));
}

// A tangent of the scene's surface. At an edge, the difference is taken on the side that bends less.
vec3 tangent_at(ivec2 pixel, vec3 position, ivec2 step) {
    vec3 ahead = surface_at(pixel + step), behind = surface_at(pixel - step);
    bool is_ahead = length(surface_at(pixel + 2 * step) - 2.0 * ahead + position) <
                    length(surface_at(pixel - 2 * step) - 2.0 * behind + position);
    return (is_ahead ? ahead - position : position - behind) / pixel_size_at(position);
}

// A mark that a pixel lies on.
struct MarkHit {
    int run, mark;
    float from_run; // metres from the run's start to the mark's
    float inside;
};

FilmSample film_sample_of(MarkHit found, vec3 position) {
    TrailMark mark = marks[found.mark];
    MarkCoordinates print = mark_coordinates(mark, position - mark.start);
    float freshness = freshness_of(mix(mark.first_age, mark.last_age, print.t), runs[found.run].seconds);
    float v =
        runs[found.run].texture_phase + (found.from_run + distance_on(mark, print.t)) / runs[found.run].texture_length;
    vec3 outward = project_on_plane(position - mark.start - point_on(mark, print.t), print.normal) / mark.half_width;
    // Risers are painted only where the crawler met steps, so that a trail stays off the feet of whoever stands in it.
    return FilmSample(found.run, found.inside, freshness, mark.half_width, vec2(0.5 + 0.5 * print.across, v),
                      normalize_or(outward, vec3(0.0)), mark.depth > 0.5 * mark.half_width ? -0.2 : 0.4, print.normal);
}

void main() {
    ivec2 pixel = draw.first_pixel + ivec2(gl_GlobalInvocationID.xy);
    ivec2 list = list_at(pixel - ivec2(gl_LocalInvocationID.xy));
    if (list.x == list.y || any(greaterThanEqual(pixel, draw.end_pixel))) return;
    vec3 position = surface_at(pixel);
    MarkHit deepest = MarkHit(-1, 0, 0.0, -0.15), latest = deepest;
    vec4 stain = vec4(0.0); // blots are joined smoothly: the sums of weight times the way out, and of weight
    float latest_distance = 0.0, latest_age = kNever;
    for (int entry = list.x; entry < list.y; ++entry) {
        int run = bins[entry];
        if (distance(position, runs[run].ball.xyz) > runs[run].ball.w) continue;
        float from_run = 0.0;
        for (int i = runs[run].first_mark; i < runs[run].end_mark; from_run += marks[i++].span) {
            TrailMark mark = marks[i];
            if (distance(position, mark.start + 0.5 * mark.end) > 0.5 * mark.span + 1.3 * mark.half_width + mark.depth)
                continue;
            MarkCoordinates print = mark_coordinates(mark, position - mark.start);
            float age = mix(mark.first_age, mark.last_age, print.t), freshness = freshness_of(age, runs[run].seconds);
            if (abs(print.height) > 1.0 || freshness == 0.0) continue;
            MarkHit found = MarkHit(run, i, from_run, inside_of(print, freshness));
            if (found.inside > deepest.inside) deepest = found;
            if (runs[run].trail < 0 && found.inside > -0.4) {
                vec3 outward = project_on_plane(position - mark.start - point_on(mark, print.t), print.normal);
                stain += vec4(normalize_or(outward / mark.half_width, vec3(0.0)), 1.0) *
                         (exp(kBlend * found.inside) - exp(-0.4 * kBlend));
            }
            // Within one pass of a crawler the nearest mark counts; between two passes, the later counts.
            float along = runs[run].distance + from_run + print.t * mark.span;
            bool is_same = latest.run >= 0 && runs[latest.run].trail == runs[run].trail &&
                           along - latest_distance < 2.0 * mark.half_width;
            if (is_same ? found.inside > latest.inside : found.inside > 0.0 && age < latest_age) {
                latest = found;
                latest_distance = along;
                latest_age = age;
            }
        }
    }
    if (deepest.run < 0) return;

    vec3 direction = view.pixel_size.y > 0.0 ? normalize(position) : view.forward;
    vec3 normal = normalize_or(
        cross(tangent_at(pixel, position, ivec2(1, 0)), tangent_at(pixel, position, ivec2(0, 1))), -direction);
    normal = faceforward(normal, direction, normal);
    FilmSample shape = film_sample_of(deepest, position);
    if (runs[deepest.run].trail < 0) {
        shape.inside = log(stain.w) / kBlend - 0.1;
        shape.outward = stain.xyz / stain.w;
    }
    if (dot(normal, shape.normal) < shape.min_facing) return;
    // A normal from depth is too coarse for reflections, so use the trail's own normal where the two agree.
    if (dot(normal, shape.normal) > 0.9995) normal = shape.normal;
    vec4 color = imageLoad(picture, pixel);
    color.rgb = with_film(color.rgb, position, direction, normal, shape,
                          film_sample_of(latest.run >= 0 ? latest : deepest, position));
    imageStore(picture, pixel, clamp(color, 0.0, 6e4));
}
