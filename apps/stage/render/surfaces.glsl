// Decodes the G-buffer that surfaces.comp wrote, for the lighting kernels.
#include "stage/render/gbuffer.glsl"
#include "stage/render/screen.glsl"
layout(binding = 2) uniform sampler2D surfaces;

const float kPi = 3.14159265;

struct GBufferSurface {
    vec3 point, normal;
    vec3 albedo; // attenuated by haze and fog
    float haze, fog;
    int part;
};

vec3 direction_at(vec2 uv) { return normalize(from_screen(uv, 0.01) - from_screen(uv, 1.0)); }

GBufferSurface surface_at(ivec2 pixel, vec2 uv, float depth) {
    GBufferTexel stored = unpack_gbuffer(texelFetch(surfaces, pixel, 0));
    GBufferSurface surface;
    surface.point = from_screen(uv, depth);
    surface.normal = faceforward(stored.normal, direction_at(uv), stored.normal);
    surface.part = stored.part;
    float distance = frame.is_orthographic != 0 ? dot(surface.point, frame.forward) : length(surface.point);
    // Far ground fades into the sky, so that the horizon is soft.
    surface.haze = frame.has_haze * smoothstep(8.0, 150.0, distance / frame.view_radius);
    surface.fog = 1.0 - exp(-frame.fog_density * distance);
    surface.albedo = stored.albedo * (1.0 - surface.haze) * (1.0 - surface.fog);
    return surface;
}

// A point of a Vogel spiral in the unit disc. The samples of a picture divide one spiral among them.
vec2 spiral(ivec2 pixel, int tap) {
    float start_angle =
        2.0 * kPi * fract(52.9829189 * fract(dot(vec2(pixel), vec2(0.06711056, 0.00583715))) + frame.noise_rotation);
    float index = float(tap * frame.sample_count + frame.sample_index);
    float angle = 2.39996323 * (tap + frame.sample_index * frame.taps) + start_angle;
    return sqrt((index + 0.5) / float(frame.taps * frame.sample_count)) * vec2(cos(angle), sin(angle));
}
