#version 300 es
#include "frame.glsl"
#include "yard.glsl"

#include "goo_light.glsl"
in vec2 place;
out vec4 color;

void main() {
    vec3 direction = ray_through(place);
    Hit hit = trace(view.eye.xyz, direction);
    gl_FragDepth = min(1.0 - kNear / (hit.distance * dot(direction, view.forward.xyz)), 0.9999);
    color = vec4(displayed(radiance_of(hit, view.eye.xyz, direction, 0.0)), 1.0);
}
