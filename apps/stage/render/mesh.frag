#version 450
// Writes the G-buffer for surfaces.glsl in four half floats, since a draw's time depends on the bytes written. xy is
// the octahedral normal. z and w hold the part's index in base 1024, and w holds the checker's shade below its digit.
#include "stage/render/stage_types.glsl"
layout(push_constant) uniform Constants { MeshDrawConstants draw_constants; };
layout(location = 0) in vec3 mesh_position;
layout(location = 1) in vec3 mesh_normal;
layout(location = 0) out vec4 surface;

// A checker pattern of -1 and 1, averaged over the pixel. The offset along the normal keeps a face that lies on a cell
// boundary within one cell.
float checker(float size) {
    vec3 p = mesh_position / size - 0.02 * mesh_normal, width = fwidth(p) + 1e-4;
    vec3 wave = 2.0 * (abs(fract((p - 0.5 * width) * 0.5) - 0.5) - abs(fract((p + 0.5 * width) * 0.5) - 0.5)) / width;
    return wave.x * wave.y * wave.z;
}

void main() {
    float part = draw_constants.rotation[0].w, squares = draw_constants.rotation[1].w;
    float shade = squares > 0.0 ? 0.85 + 0.15 * checker(squares) : 1.0;
    vec3 normal = mat3(draw_constants.rotation) * mesh_normal;
    normal /= abs(normal.x) + abs(normal.y) + abs(normal.z);
    vec2 folded = (1.0 - abs(normal.zx)) * (2.0 * step(0.0, normal.xz) - 1.0);
    surface = vec4(normal.y >= 0.0 ? normal.xz : folded, mod(part, 1024.0), 2.0 * floor(part / 1024.0) + shade);
}
