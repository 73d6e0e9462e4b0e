#version 450
// Binning, last pass. One invocation lists one particle in its bin, and offers it as its nearest node's witness.
#define BINS_ACCESS
#include "goo/gpu/common.glsl"

#include "goo/gpu/blocks.glsl"
#include "goo/gpu/particles.glsl"
#include "goo/gpu/spray_counts.glsl"
layout(local_size_x = kGroupSize) in;
layout(std430) restrict readonly buffer Places { ivec2 places[]; };
layout(std430) restrict buffer Witnesses { uint witnesses[]; };

void main() {
    int particle = particle_of_invocation();
    if (particle < 0 || block_count() == 0 || !takes_part(chunks[gl_WorkGroupID.x].body)) return;
    ivec2 place = places[particle];
    if (place.x == kFreePlace) return;
    order[table[first_word(place.x)] + place.y] = particle;
    vec3 position = load_particle(particle).position;
    ivec3 node = clamp(nearest_node(position), 2, 5);
    atomicMin(witnesses[node_near(table[place.x] - 1, node)], pack_witness(position - vec3(node)));
}
