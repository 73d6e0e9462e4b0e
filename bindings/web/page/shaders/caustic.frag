#version 300 es
// Bent light is as much brighter as its triangle has shrunk.
precision highp float;
in vec2 unbent;
in vec4 light;
out vec4 color;

void main() {
    const float kTexel = 2.0 / 1024.0; // of the sun's map
    float gain = abs(determinant(mat2(dFdx(unbent), dFdy(unbent)) / kTexel));
    color = vec4(0.25 * min(gain, 5.0) * light.rgb, light.a);
}
