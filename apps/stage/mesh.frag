#version 450
// Writes a surface for surfaces.glsl: its normal, with the part's number above z, then its colour as three bytes.
#include "stage/layout.glsl"
layout(push_constant) uniform Constants { Placement placement; };
layout(location = 0) in vec3 mesh_position;
layout(location = 1) in vec3 mesh_normal;
layout(location = 0) out vec4 surface;

// -1 or 1, averaged over the pixel. The lift keeps a face that lies on a boundary to one side of it.
float checker(float size) {
    vec3 p = mesh_position / size - 0.02 * mesh_normal, width = fwidth(p) + 1e-4;
    vec3 wave = 2.0 * (abs(fract((p - 0.5 * width) * 0.5) - 0.5) - abs(fract((p + 0.5 * width) * 0.5) - 0.5)) / width;
    return wave.x * wave.y * wave.z;
}

void main() {
    vec4 paint = placement.rotation[3];
    vec3 color = paint.rgb * (paint.w > 0.0 ? 0.85 + 0.15 * checker(paint.w) : 1.0);
    vec3 normal = normalize(mat3(placement.rotation) * mesh_normal);
    surface =
        vec4(normal.xy, 4.0 * placement.rotation[0].w + 2.0 + normal.z, float(packUnorm4x8(vec4(sqrt(color), 0.0))));
}
