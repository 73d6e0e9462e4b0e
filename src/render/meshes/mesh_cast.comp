#version 450
// A few invocations draw one face into its caster's map. Each texel gets the mesh's nearest depth from the light, its
// furthest depth, and its greatest opacity.
#include "render/goo/casters.glsl"
#include "render/meshes/faces.glsl"
layout(std430) restrict buffer Photons { uint sums[]; };

vec3 depths; // of the three corners, from 0 to 1
int first_texel, side;
uint opacity;

void plot(ivec2 texel, vec3 weights) {
    int index = 4 * (first_texel + texel.y * side + texel.x);
    float depth = clamp(dot(weights, depths), 0.0, 1.0);
    atomicMax(sums[index], uint((1.0 - depth) / kPowerUnit) + 1u);
    atomicMax(sums[index + 1], uint(depth / kPowerUnit));
    if (opacity > 0u) atomicMax(sums[index + 2], opacity);
}

#include "render/meshes/raster.glsl"

void main() {
    int number;
    if (!choose_face(number)) return;
    Caster caster = casters[chosen_mesh];
    ivec4 face = faces[mesh.first_face + number];
    mat3 corners = corners_of(face);
    FOR_UNROLLED (i, 3) {
        vec3 at = to_map(caster, corners[i]);
        corners[i] = vec3(at.xy, 1.0);
        depths[i] = 0.5 + 0.25 * at.z / caster.front;
    }
    first_texel = caster.first_texel;
    side = caster.side;
    opacity = uint(mix(paints[face.w].color.a, 1.0, mesh.coat.a) / kPowerUnit);
    rasterize(corners);
}
