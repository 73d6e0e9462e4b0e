#version 450
// Draws one mesh at many offsets. Each vertex is a position followed by a normal.
layout(push_constant) uniform Constants {
    mat4 clip_from_eye;
    ivec4 corner_count;
};
layout(std430, binding = 0) restrict readonly buffer Corners { vec4 corners[]; };
layout(std430, binding = 1) restrict readonly buffer Offsets { vec4 offsets[]; };
layout(location = 0) out vec3 normal;

void main() {
    int corner = gl_VertexIndex % corner_count.x;
    normal = corners[2 * corner + 1].xyz;
    gl_Position = clip_from_eye * (corners[2 * corner] + offsets[gl_VertexIndex / corner_count.x]);
}
