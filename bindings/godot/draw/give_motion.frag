#version 450
// Gives Godot slime's motion, as it has that of its own geometry: the previous texture coordinates less the present.
layout(binding = 0) uniform sampler2D motion;
layout(location = 0) out vec2 velocity;

void main() {
    vec4 moved = texelFetch(motion, ivec2(gl_FragCoord.xy), 0);
    if (moved.z < 0.0) discard;
    velocity = -moved.xy / textureSize(motion, 0);
}
