#version 450
// Lambert's law under one sun.
layout(location = 0) in vec3 normal;
layout(location = 0) out vec4 color;

void main() {
    color = vec4(vec3(0.2, 0.7, 0.6) * (0.3 + max(dot(normalize(normal), vec3(0.48, 0.8, 0.36)), 0.0)), 1.0);
}
