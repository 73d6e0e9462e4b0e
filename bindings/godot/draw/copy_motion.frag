#version 450
// Writes slime's motion vectors in Godot's convention: previous texture coordinates minus current ones.
layout(binding = 0) uniform sampler2D motion;
layout(location = 0) out vec2 velocity;

void main() {
    vec4 moved = texelFetch(motion, ivec2(gl_FragCoord.xy), 0);
    if (moved.z < 0.0) discard;
    velocity = -moved.xy / textureSize(motion, 0);
}
