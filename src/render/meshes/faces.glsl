// Reads the faces of the meshes being drawn, and finds a pixel's barycentric weights on a face.
#include "render/meshes/mesh_common.glsl"

layout(std430) restrict readonly buffer Meshes { DrawnMesh meshes[]; };
layout(std430) restrict readonly buffer Moved { Vertex moved[]; };
layout(std430) restrict readonly buffer Faces { ivec4 faces[]; };
layout(std430) restrict readonly buffer Paints { ModelMaterial paints[]; };

int chosen_mesh;
#define mesh meshes[chosen_mesh]

// Finds the mesh that owns `number`, which is a workgroup's index if `is_group`, and otherwise a face id.
void choose_mesh(uint number, bool is_group) {
    int high = draw.end - 1;
    for (chosen_mesh = 0; chosen_mesh < high;) {
        int middle = (chosen_mesh + high + 1) >> 1;
        if ((is_group ? uint(meshes[middle].first_group) : meshes[middle].first_id) <= number)
            chosen_mesh = middle;
        else
            high = middle - 1;
    }
}

// A face's corners, in metres from the eye.
mat3 corners_of(ivec4 face) {
    mat3 corners;
    FOR_UNROLLED (i, 3) corners[i] = mesh.root + moved[mesh.first_moved + face[i]].position;
    return corners;
}

// Barycentric weights, not yet normalized. Each corner is (pixel position * w, w), so nothing needs clipping (Olano and
// Greer 1997). An edge gives its two faces the same value with opposite signs, so there are no cracks.
vec3 weights_at(mat3 corners, vec2 at) {
    precise vec2 a = corners[0].xy - at * corners[0].z, b = corners[1].xy - at * corners[1].z,
                 c = corners[2].xy - at * corners[2].z;
    precise vec3 weights = vec3(b.x * c.y - b.y * c.x, c.x * a.y - c.y * a.x, a.x * b.y - a.y * b.x);
    return weights;
}
