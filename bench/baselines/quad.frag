#version 450
// A texture that alpha has multiplied.
layout(binding = 1) uniform sampler2D image;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

void main() { color = texture(image, uv); }
