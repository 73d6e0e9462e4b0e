#version 450
// One invocation computes the change in the light at some texels of a mesh's shadow. Absorption uses the real
// thickness. The caustic is an approximation: light moves from where the mesh is thin to where it is thick, as through
// a lens.
#include "render/goo/casters.glsl"
#include "render/meshes/mesh_common.glsl"
#include "render/meshes/ripples.glsl"
layout(std430) restrict readonly buffer Meshes { DrawnMesh meshes[]; };
layout(std430) restrict readonly buffer Photons { uvec4 sums[]; };
layout(std430) restrict writeonly buffer Tints { vec4 tints[]; };

// Returns a texel of `tints`; see tint.comp.
vec4 change_at(Caster caster, DrawnMesh mesh, ivec2 texel) {
    vec3 sum = vec3(0.0); // coverage, and the coverage-weighted thickness and opacity
    float nearest = 0.0;
    FOR_UNROLLED (i, 9) {
        ivec2 step = ivec2(i % 3, i / 3) - 1;
        int index = texel_index(caster, texel + step);
        vec3 found = index < 0 ? vec3(0.0) : vec3(sums[index].xyz) * kPowerUnit;
        nearest = max(nearest, found.x);
        if (found.x > 0.0)
            sum += vec3(1.0, max(found.x + found.y - 1.0, 0.0), found.z) / (4 << (abs(step.x) + abs(step.y)));
    }
    if (sum.x == 0.0) return vec4(0.0);
    float thickness = 4.0 * caster.front * sum.y / sum.x, steep = dot(caster.forward, mesh.up);
    float thickest = inversesqrt(steep * steep / (mesh.height * mesh.height) +
                                 (1.0 - steep * steep) / (4.0 * mesh.radius * mesh.radius));
    vec3 point = vec3((texel - 0.5 * caster.side) * (caster.texel / mesh.radius), 0.0);
    float core =
        smoothstep(0.6, 1.05, thickness / thickest + 3.0 * mesh.wiggle * ripples_at(point, mesh.wiggle_phase).w);
    float focused =
        0.7 * min(3.0 * (mesh.ior - 1.0), 1.0) * exp(-0.65 * mesh.scattering * thickness - 6.0 * mesh.roughness);
    vec3 kept = exp(-(mesh.absorption + 0.35 * mesh.scattering) * thickness) * (1.0 - sum.z / sum.x);
    return vec4(sum.x * (kept * mix(1.0, 3.0 * core * core, focused) - 1.0), caster.front * (3.0 - 4.0 * nearest));
}

void main() {
    Caster caster = casters[gl_WorkGroupID.y];
    for (int tile = int(gl_WorkGroupID.x); tile * kTileSize < caster.side * caster.side;
         tile += int(gl_NumWorkGroups.x)) {
        ivec2 texel = invocation_texel(caster.side, tile);
        tints[texel_index(caster, texel)] = change_at(caster, meshes[gl_WorkGroupID.y], texel);
    }
}
