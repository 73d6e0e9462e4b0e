#version 450
// A square of 8 m at y = 0, as a strip of two triangles.
layout(push_constant) uniform Camera {
    mat4 clip_from_eye;
    vec3 eye;
};
layout(location = 0) out vec2 position;

void main() {
    position = 8.0 * vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) - 4.0;
    gl_Position = clip_from_eye * vec4(vec3(position.x, 0.0, position.y) - eye, 1.0);
}
