// What all of the particles' kernels start with.
#define GROUP_SIDE 16
#include "render/view.glsl"

#include "geometry/geometry_types.glsl"
#include "particles/particle_types.glsl"
#include "render/particles/particle_render_types.glsl"

layout(std140, binding = kSwarmSlot) uniform SwarmBuffer { Swarm swarm; };
// Zero between uses. Each pixel's red, green and blue.
layout(std430, binding = kGlowSlot) restrict buffer Glow { uint glow[]; };
layout(std430, binding = kBlotsSlot) restrict buffer Blots { LargeParticle blots[]; };
// First the count in each, and then where its list starts.
layout(std430, binding = kCellsSlot) restrict buffer Cells {
    int blot_count;
    int cells[];
};
layout(std430, binding = kOrderSlot) restrict buffer Order { ivec4 order[]; }; // a blot, and then its pixels

int glow_at(ivec2 pixel) { return 3 * (pixel.y * int(view.size.x) + pixel.x); }
uvec3 to_glow(vec3 light) { return uvec3(min(light, 3e4) * (1.0 / kGlowUnit) + 0.5); }

// The default billboard, at the square of the share of its radius. Its mean over the disc is 1/4.
float round_glow(float square) {
    float left = max(1.0 - square, 0.0);
    return left * left * left;
}

// The share of a particle's light that gets past what is at a pixel. Goo that carries it does not hide it.
vec3 unhidden(float z, float scene_z) {
    if (z <= scene_z) return vec3(1.0);
    return swarm.front_z != 0.0 && scene_z >= swarm.front_z ? exp(swarm.extinction * (scene_z - z)) : vec3(0.0);
}
