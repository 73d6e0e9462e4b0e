// The prelude of every particle kernel.
#define GROUP_SIDE 16
#include "render/view.glsl"

#include "geometry/geometry_types.glsl"
#include "particles/particle_types.glsl"
#include "render/particles/particle_render_types.glsl"

layout(std140) uniform EmitterBuffer { DrawnEmitter drawn_emitter; };
// The splats' red, green and blue for each pixel, in kGlowUnit. Zero between uses.
layout(std430) restrict buffer Glow { uint glow[]; };
layout(std430) restrict buffer LargeParticles { LargeParticle large_particles[]; };
// `cells` first holds the count in each cell, and after the prefix sum the start of each cell's list.
#ifndef CELLS_ACCESS
#define CELLS_ACCESS
#endif
layout(std430) restrict CELLS_ACCESS buffer Cells {
    int large_particle_count;
    int cells[];
};
// a large particle's index, and then its pixels.
layout(std430) restrict buffer Order { ivec4 order[]; };

int glow_at(ivec2 pixel) { return 3 * (pixel.y * int(view.size.x) + pixel.x); }
uvec3 to_glow(vec3 light) { return uvec3(min(light, 3e4) * (1.0 / kGlowUnit) + 0.5); }

// The default billboard's brightness, where `square` is (distance / radius)^2. The mean over the disc is 1/4.
float round_glow(float square) {
    float left = max(1.0 - square, 0.0);
    return left * left * left;
}

// The fraction of a particle's light that gets past the scene at a pixel. Goo that carries the particle only attenuates
// it.
vec3 visibility_at(float z, float scene_z) {
    if (z <= scene_z) return vec3(1.0);
    return drawn_emitter.front_z != 0.0 && scene_z >= drawn_emitter.front_z
               ? exp(drawn_emitter.extinction * (scene_z - z))
               : vec3(0.0);
}
