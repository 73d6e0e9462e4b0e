// The host's camera and depth.
#ifndef OOZE_RENDER_VIEW_GLSL
#define OOZE_RENDER_VIEW_GLSL
#include "render/constants.glsl"

layout(std140) uniform ViewBuffer { ViewConstants view; };
uniform sampler2D scene_depth;

// Returns texture coordinates in xy, and clip depth in z.
vec3 to_screen(vec4 clip) { return vec3(clip.xy * 0.5, clip.z) / clip.w + vec3(0.5, 0.5, 0.0); }
vec4 to_clip(vec3 position) { return view.clip_from_eye * vec4(position, 1.0); }

vec3 from_screen(vec3 screen) {
    vec4 position = view.eye_from_clip * vec4(screen.xy * 2.0 - 1.0, screen.z, 1.0);
    return position.xyz / max(position.w, 1e-12); // an infinite far plane has w = 0
}

float depth_at(vec2 uv) { return textureLod(scene_depth, uv, 0.0).x; }
bool is_behind(float depth, float other) { return view.near_depth == 0.0 ? depth > other : depth < other; }
float pixel_size_at(vec3 position) { return view.pixel_size.x + view.pixel_size.y * dot(position, view.forward); }

// z_of() converts clip depth to metres along the view axis; the sky is at kSkyZ. The form with three arguments lets a
// loop load the view's numbers once.
const float kSkyZ = 1e12;
float z_of(float depth, vec4 to_z, float near_depth) {
    return depth == 1.0 - near_depth ? kSkyZ : (to_z.x * depth + to_z.y) / (to_z.z * depth + to_z.w);
}
float z_of(float depth) { return z_of(depth, view.depth_to_z, view.near_depth); }

// A ray that starts on the near plane.
struct Ray {
    vec3 origin, direction;
};

Ray ray_through(ivec2 pixel) {
    vec2 uv = (pixel + 0.5) / view.size;
    vec3 origin = from_screen(vec3(uv, view.near_depth));
    return Ray(origin, normalize(from_screen(vec3(uv, 0.5)) - origin));
}

float distance_to_scene(Ray ray, ivec2 pixel) {
    return (z_of(texelFetch(scene_depth, pixel, 0).x) - dot(ray.origin, view.forward)) /
           dot(ray.direction, view.forward);
}

// Encodes z for atomicMax: the nearest has the greatest value.
uint to_nearness(float z) { return ~floatBitsToUint(max(z - z_of(view.near_depth), 0.0)); }
float from_nearness(uint bits) { return uintBitsToFloat(~bits) + z_of(view.near_depth); }

uvec2 pack_color(vec4 color) {
    // NaN is known by its bits, since a compiler with fast maths drops isnan().
    bvec4 is_nan = greaterThan(floatBitsToUint(color) & 0x7fffffffu, uvec4(0x7f800000u));
    color = mix(clamp(color, 0.0, 6e4), vec4(0.0), is_nan);
    return uvec2(packHalf2x16(color.rg), packHalf2x16(color.ba));
}

// A pixel's motion vector. `moved` is in metres since the previous picture. See OozeViewDef for the format.
vec4 motion_at(ivec2 pixel, vec3 position, vec3 moved, float reactivity) {
    vec4 before = view.previous_from_eye * vec4(position - moved, 1.0);
    vec2 pixels = pixel + 0.5 - view.jitter - to_screen(before).xy * view.size;
    return before.w > 0.0 ? vec4(clamp(pixels, -6e4, 6e4), reactivity, 0.0) : vec4(0.0, 0.0, 1.0, 0.0);
}

#endif
