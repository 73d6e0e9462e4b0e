#version 450
// Writes one pixel of the G-buffer.
#include "stage/render/gbuffer.glsl"
#include "stage/render/stage_types.glsl"
#include "stage/render/texture.glsl"
layout(push_constant) uniform Constants { MeshDrawConstants draw_constants; };
layout(std430, binding = 1) restrict readonly buffer Materials { StageMaterial materials[]; };
layout(location = 0) in vec3 mesh_position;
layout(location = 1) in vec3 mesh_normal;
layout(location = 2) in vec3 uv_and_material;
layout(location = 0) out vec4 surface;

// A checker pattern of -1 and 1, averaged over the pixel. The offset along the normal keeps a face that lies on a cell
// boundary within one cell.
float checker(float size, vec3 footprint) {
    vec3 p = mesh_position / size - 0.02 * mesh_normal, width = footprint / size + 1e-4;
    vec3 wave = 2.0 * (abs(fract((p - 0.5 * width) * 0.5) - 0.5) - abs(fract((p + 0.5 * width) * 0.5) - 0.5)) / width;
    return wave.x * wave.y * wave.z;
}

void main() {
    StageMaterial material = materials[int(round(uv_and_material.z))];
    vec2 uv = uv_and_material.xy, across = dFdx(uv), down = dFdy(uv);
    vec3 footprint = fwidth(mesh_position);
    // Between the two axes of the pixel's footprint, so that ground seen at a slant is neither blurred nor sparkling.
    vec2 lengths = vec2(length(across), length(down));
    float uv_footprint = max(min(lengths.x, lengths.y), 0.4 * max(lengths.x, lengths.y));
    vec3 albedo = material.color * texture_color(material, uv, uv_footprint);
    if (material.checker > 0.0) albedo *= 0.85 + 0.15 * checker(material.checker, footprint);
    surface = pack_gbuffer(
        GBufferTexel(mat3(draw_constants.rotation) * mesh_normal, albedo, int(draw_constants.rotation[0].w)));
}
