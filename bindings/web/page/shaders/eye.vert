#version 300 es
// An ellipsoid of 16 by 16 quadrilaterals.
#include "frame.glsl"
uniform vec4 eye[4]; // the centre and the openness, the orientation, the radii, and the pupil
out vec3 on_ball, position, rough_normal;

vec3 turned(vec3 v) { return v + 2.0 * cross(eye[1].xyz, cross(eye[1].xyz, v) + eye[1].w * v); }

void main() {
    const vec2 kCorners[6] = vec2[](vec2(0, 0), vec2(0, 1), vec2(1, 1), vec2(0, 0), vec2(1, 1), vec2(1, 0));
    vec2 angles =
        (vec2(gl_VertexID / 6 % 16, gl_VertexID / 96) + kCorners[gl_VertexID % 6]) * vec2(kPi / 8.0, kPi / 16.0);
    on_ball = vec3(sin(angles.y) * vec2(cos(angles.x), sin(angles.x)), cos(angles.y));
    position = eye[0].xyz + turned(on_ball * eye[2].xyz);
    rough_normal = turned(on_ball / eye[2].xyz);
    gl_Position = clip_position(position);
}
