#version 450
// Samples a texture with premultiplied alpha.
layout(binding = 1) uniform sampler2D image;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

void main() { color = texture(image, uv); }
