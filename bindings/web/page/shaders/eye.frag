#version 300 es
#include "frame.glsl"
uniform vec4 eye[4]; // see eye.vert
in vec3 on_ball, position, rough_normal;
out vec4 color;

void main() {
    vec2 from_pupil = on_ball.xy * vec2(1.0, eye[0].w) - eye[3].xy;
    float soft = fwidth(length(from_pupil));
    float white = on_ball.z < 0.0 ? 1.0 : smoothstep(-soft, soft, length(from_pupil) - 0.62);
    float glint = smoothstep(soft, -soft, distance(from_pupil, vec2(-0.2, 0.24)) - 0.16);
    vec3 light = mean_sky.rgb + sunlight.rgb * (0.3 + 0.7 * max(dot(normalize(rough_normal), to_sun.xyz), 0.0)) / kPi;
    color = vec4(displayed(light * mix(0.008, 0.85, max(white, glint))), 1.0);
}
