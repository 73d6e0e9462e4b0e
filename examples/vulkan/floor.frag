#version 450
// Grey checks, in linear radiance.
layout(location = 0) in vec2 position;
layout(location = 0) out vec4 color;

void main() {
    ivec2 check = ivec2(floor(position / 0.2));
    color = vec4(vec3(((check.x + check.y) & 1) == 0 ? 0.7 : 0.35), 1.0);
}
