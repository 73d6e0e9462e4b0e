#version 450
// One invocation blurs the photons around one texel into the change that they make to the light there.
#include "render/goo/casters.glsl"
layout(std430) restrict readonly buffer Photons { uvec4 sums[]; };
layout(std430) restrict writeonly buffer Tints { vec4 tints[]; };

const float kBlur[3] = {0.2, 0.6, 0.2};

void main() {
    Caster caster = casters[draw.first + gl_WorkGroupID.y];
    ivec2 texel = invocation_texel(caster.side, int(gl_WorkGroupID.x));
    if (texel.y >= caster.side || caster.is_kept != 0) return;
    vec4 sum = vec4(0.0);
    FOR_UNROLLED (y, 3) {
        FOR_UNROLLED (x, 3) {
            int index = texel_index(caster, texel + ivec2(x, y) - 1);
            if (index >= 0) sum += kBlur[x] * kBlur[y] * kPowerUnit * vec4(sums[index]);
        }
    }
    // Light that lands far out fades before the map's edge, which would otherwise show.
    float inward = 1.0 - length((texel + 0.5) / (0.5 * caster.side) - 1.0);
    tints[texel_index(caster, texel)] =
        vec4(sum.rgb * max(smoothstep(0.0, 0.15, inward), min(sum.a, 1.0)) - sum.a, 0.0);
}
