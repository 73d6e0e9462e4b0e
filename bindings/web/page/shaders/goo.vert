#version 300 es
#include "frame.glsl"
layout(location = 0) in vec3 vertex_position;
layout(location = 1) in vec3 vertex_normal;
layout(location = 2) in vec3 vertex_absorption;
layout(location = 3) in float vertex_thickness;
centroid out vec3 position, rough_normal;
centroid out vec4 medium;

void main() {
    position = vertex_position;
    rough_normal = vertex_normal;
    medium = vec4(vertex_absorption, vertex_thickness);
    gl_Position = clip_position(position);
}
