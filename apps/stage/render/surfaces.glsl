// The level's surfaces as mesh.frag left them, for the kernels that light them.
#include "stage/render/screen.glsl"
layout(binding = 2) uniform sampler2D surfaces;
layout(std430, binding = 8) restrict readonly buffer Paints { vec4 paints[]; };

const float kPi = 3.14159265;

struct Surface {
    vec3 point, normal;
    vec3 albedo; // less what haze and fog take
    float haze, fog;
    int part;
};

vec3 direction_at(vec2 uv) { return normalize(from_screen(uv, 0.01) - from_screen(uv, 1.0)); }

Surface surface_at(ivec2 pixel, vec2 uv, float depth) {
    vec4 stored = texelFetch(surfaces, pixel, 0);
    vec3 normal = vec3(stored.x, 1.0 - abs(stored.x) - abs(stored.y), stored.y);
    normal.xz += min(normal.y, 0.0) * (2.0 * step(0.0, normal.xz) - 1.0);
    Surface surface;
    surface.point = from_screen(uv, depth);
    surface.normal = faceforward(normalize(normal), direction_at(uv), normal);
    surface.part = int(stored.z) + 1024 * int(0.5 * stored.w);
    float distance = frame.is_orthographic != 0 ? dot(surface.point, frame.forward) : length(surface.point);
    // Far ground fades into the sky, so that the horizon is soft.
    surface.haze = frame.has_haze * smoothstep(8.0, 150.0, distance / frame.view_radius);
    surface.fog = 1.0 - exp(-frame.fog_density * distance);
    surface.albedo =
        min(paints[surface.part].rgb * mod(stored.w, 2.0), 1.0) * (1.0 - surface.haze) * (1.0 - surface.fog);
    return surface;
}

// Points of a sunflower spiral in the unit disc; the samples of a picture share one spiral between them.
vec2 spiral(ivec2 pixel, int tap) {
    float turn = 2.0 * kPi * fract(52.9829189 * fract(dot(vec2(pixel), vec2(0.06711056, 0.00583715))) + frame.turn);
    float index = float(tap * frame.sample_count + frame.sample_index);
    float angle = 2.39996323 * (tap + frame.sample_index * frame.taps) + turn;
    return sqrt((index + 0.5) / float(frame.taps * frame.sample_count)) * vec2(cos(angle), sin(angle));
}
