#version 450
// One invocation draws one pixel: it follows the eye's ray into the nearest goo, through it and out again.
#include "render/march.glsl"

#include "render/view.glsl"

#include "render/surroundings.glsl"

#include "render/eyes.glsl"
layout(local_size_x = kPixelGroupSide, local_size_y = kPixelGroupSide) in;
layout(binding = kOutColorSlot, rgba16f) restrict writeonly uniform image2D out_color;
layout(binding = kOutDepthSlot, r32f) restrict writeonly uniform image2D out_depth;

const int kInnerSegments = 3;
const float kLift = 0.3; // cells; starts a ray clear of the surface that it leaves

// The light that milky goo turns toward the eye: a wrapped diffuse term, standing in for multiple scattering.
vec3 scattered_light(vec3 normal) {
    vec3 sky = mix(0.282095 * view.sky[0].rgb, sky_radiance(normal), 0.5);
    return sky + view.sun_irradiance.rgb * max(0.6 * dot(normal, view.to_sun) + 0.4, 0.1) / kPi;
}

// Turns a normal, if need be, so that it meets the ray head on or at a glance.
vec3 facing(vec3 normal, vec3 direction) {
    return normalize(normal - direction * max(dot(normal, direction) + 0.02, 0.0));
}

// `point` is where the ray enters, in cells.
vec3 shade(DrawnBody body, vec3 point, vec3 direction, vec3 normal, float depth) {
    float reach = 2.0 * length(body.corner + point * body.cell_size) + 64.0 * body.cell_size;
    vec3 extinction = body.absorption + body.scattering;
    vec3 glow = scattered_light(normal) * body.scattering / max(extinction, 1e-9);
    vec3 color = sun_highlight(direction, normal, body.ior), weight = vec3(1.0);

    // At each surface one ray leaves the goo and one goes on inside it. At the first, the one that leaves is the
    // reflection.
    for (int segment = 0; segment <= kInnerSegments; ++segment) {
        bool entering = segment == 0;
        float ratio = entering ? 1.0 / body.ior : body.ior;
        float reflected = fresnel(-dot(direction, normal), ratio);
        vec3 mirror = reflect(direction, normal),
             through = reflected < 1.0 ? refract(direction, normal, ratio) : mirror;
        // Dropping the last of the weight would leave black rims.
        float leaving = segment == kInnerSegments ? 1.0 : entering ? reflected : 1.0 - reflected;
        vec3 here = body.corner + point * body.cell_size;
        if (leaving > 0.0) color += weight * leaving * surroundings(here, entering ? mirror : through, reach, depth);
        weight *= 1.0 - leaving;
        if (max(weight.x, max(weight.y, weight.z)) < 0.004) return color + weight * sky_radiance(mirror);

        direction = entering ? through : mirror;
        point += (entering ? -normal : normal) * 0.06;
        float cells = max(march(body, point, direction, vec2(kLift, 1e9), true), kLift);
        SceneHit hit = trace_scene(here, direction, (cells + 1.0) * body.cell_size, 6, depth);
        float travelled = hit.distance >= 0.0 ? hit.distance : cells * body.cell_size;
        EyeHit eye = hit_eyes(body, point, direction);
        bool sees_eye = eye.distance < travelled / body.cell_size;
        vec3 passed = exp(-extinction * (sees_eye ? eye.distance * body.cell_size : travelled));
        color += weight * (1.0 - passed) * glow;
        weight *= passed;
        if (sees_eye) return color + weight * shade_eye(body, eye, direction);
        if (hit.distance >= 0.0) return color + weight * color_at(hit.uv);
        point += direction * cells;
        normal = facing(-settle(body, point, direction), direction);
    }
    return color;
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy) + ivec2(draw.first_x, draw.first_y), size = imageSize(out_color);
    if (any(greaterThanEqual(pixel, size))) return;
    vec2 uv = (pixel + 0.5) / size;
    float depth = depth_at(uv);
    vec3 color = texelFetch(host_color, pixel, 0).rgb;
    vec3 origin = from_screen(vec3(uv, view.near_depth));
    vec3 direction = normalize(from_screen(vec3(uv, view.near_depth == 0.0 ? 0.99 : 0.01)) - origin);

    float nearest = is_sky(depth) ? 1e12 : distance(origin, from_screen(vec3(uv, depth)));
    int found = -1;
    bool found_eye = false;
    for (int i = 0; i < draw.body_count && block_count() > 0; ++i) {
        DrawnBody body = bodies[i];
        vec3 start = (origin - body.corner) / body.cell_size;
        vec2 span = clip_to_box(body, start, direction);
        float cells = march(body, start + direction * span.x, direction,
                            vec2(0.0, min(span.y, nearest / body.cell_size) - span.x), false);
        if (cells >= 0.0) nearest = (span.x + cells) * body.cell_size, found = i, found_eye = false;
        float to_eye = hit_eyes(body, start, direction).distance;
        if (to_eye < nearest / body.cell_size) nearest = to_eye * body.cell_size, found = i, found_eye = true;
    }
    if (found_eye) {
        DrawnBody body = bodies[found];
        depth = clamp(to_screen(to_clip(origin + direction * nearest)).z, 0.0, 1.0);
        color = shade_eye(body, hit_eyes(body, (origin - body.corner) / body.cell_size, direction), direction);
    } else if (found >= 0) {
        DrawnBody body = bodies[found];
        vec3 point = (origin + direction * nearest - body.corner) / body.cell_size;
        vec3 normal = facing(settle(body, point, direction), direction);
        float goo_depth = clamp(to_screen(to_clip(body.corner + point * body.cell_size)).z, 0.0, 1.0);
        if (is_behind(depth, goo_depth)) depth = goo_depth;
        color = shade(body, point, direction, normal, depth);
    }
    imageStore(out_color, pixel, vec4(min(color, 6e4), 1.0));
    imageStore(out_depth, pixel, vec4(depth));
}
