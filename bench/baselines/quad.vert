#version 450
// Squares of one size, each at its own corner in clip space.
layout(push_constant) uniform Constants { vec4 size; };
layout(std430, binding = 0) restrict readonly buffer Corners { vec2 corners[]; };
layout(location = 0) out vec2 uv;

void main() {
    int corner = gl_VertexIndex % 6;
    uv = vec2(0x1a >> corner & 1, 0x34 >> corner & 1);
    gl_Position = vec4(corners[gl_VertexIndex / 6] + uv * size.xy, 0.5, 1.0);
}
