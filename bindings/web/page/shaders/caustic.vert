#version 300 es
// Puts a vertex in the sun's map: where it is, or where the light that it bends comes down.
#include "frame.glsl"

#include "../ooze/ooze_goo.glsl"
uniform vec4 lens; // the index of refraction, the scattering, the ground's height, and whether the light is bent
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec3 absorption;
layout(location = 3) in float thickness;
out vec2 unbent;
out vec4 light;

void main() {
    float facing = dot(normal, to_sun.xyz);
    vec3 tilted = normalize(normal + to_sun.xyz * max(0.05 - facing, 0.0));
    vec3 inside = refract(-to_sun.xyz, tilted, 1.0 / lens.x), leaving = reflect(to_sun.xyz, inside);
    float path = min(ooze_path(tilted, to_sun.xyz, thickness, lens.x), max(position.y, 0.0) / max(-inside.y, 0.05));
    vec3 landing = position + inside * path;
    landing += leaving * min(max(landing.y - lens.z, 0.0) / max(-leaving.y, 0.05), thickness);
    unbent = in_sun_map(position);
    vec3 passed = exp(-(absorption + 0.5 * lens.y) * path) * smoothstep(0.05, 0.35, facing);
    light = lens.w == 0.0 ? vec4(0.0, 0.0, 0.0, 1.0) : vec4(passed, 0.0);
    gl_Position = vec4(lens.w == 0.0 ? unbent : in_sun_map(landing), 0.0, 1.0);
}
