#version 450
// A soft disc, coloured by the noise at its centre. Alpha is zero, so blending is additive.
#include "core/vectors.glsl"
#include "particles/noise.glsl"
layout(location = 0) in vec2 offset;
layout(location = 1) in vec3 in_noise;
layout(location = 0) out vec4 color;

void main() {
    float falloff = max(1.0 - dot(offset, offset), 0.0);
    color = vec4(mix(vec3(0.1, 0.2, 1.0), vec3(0.2, 1.0, 0.3), 0.5 + 0.5 * simplex(ivec3(0), in_noise).w) * falloff *
                     falloff * falloff,
                 0.0);
}
