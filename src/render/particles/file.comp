#version 450
// One invocation puts some of the blots in their cells' lists.
#include "render/particles/swarm.glsl"

void main() {
    for (int i = group_number() * kBlotGroup + int(gl_LocalInvocationIndex); i < blot_count;
         i += group_count() * kBlotGroup)
        order[cells[blots[i].cell] + blots[i].rank] = ivec4(i, blots[i].pixels, 0);
}
