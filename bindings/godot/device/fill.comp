#version 450
// Sets every word of a buffer, since Godot can only clear buffers to zero. Works with any number of groups.
layout(local_size_x = 256) in;
layout(push_constant) uniform Fill { uvec4 word; };
layout(std430, binding = 0) restrict writeonly buffer Words { uint words[]; };

void main() {
    for (uint i = gl_GlobalInvocationID.x; i < words.length(); i += 256 * gl_NumWorkGroups.x) words[i] = word.x;
}
