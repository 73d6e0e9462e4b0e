#version 450
// Binning, last pass. One invocation lists one particle in its bin, and offers it as its nearest node's witness.
#include "goo/gpu/buffers.glsl"
layout(local_size_x = kGroupSize) in;

void main() {
    int particle = particle_of_invocation();
    if (particle < 0 || block_count() == 0) return;
    ivec2 place = places[particle];
    order[table[first_word(place.x)] + place.y] = particle;
    vec3 position = particles[particle].position;
    ivec3 node = clamp(nearest_node(position), 2, 5);
    atomicMin(witnesses[node_near(table[place.x] - 1, node)], pack_witness(position - vec3(node)));
}
