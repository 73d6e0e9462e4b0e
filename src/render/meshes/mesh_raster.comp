#version 450
// A few invocations draw one face. Atomics have only 32 bits, so pass 0 finds each pixel's depths, and pass 1 the face
// at the nearest depth.
#include "render/meshes/faces.glsl"
#include "render/meshes/fragments.glsl"

vec3 depths;
uint id;
bool is_exit;

void plot(ivec2 pixel, vec3 weights) {
    float z = dot(weights, depths);
    if (z <= z_of(view.near_depth)) return;
    int index = fragment_at(pixel);
    if (draw.pass == 0) {
        atomicMax(fragments[index].nearness, to_nearness(z));
        if (is_exit) atomicMax(fragments[index].exit, to_nearness(z));
    } else if (fragments[index].nearness == to_nearness(z)) {
        atomicMax(fragments[index].id, id);
    }
}

#include "render/meshes/raster.glsl"

void main() {
    int number;
    if (!choose_face(number)) return;
    ivec4 face = faces[mesh.first_face + number];
    mat3 corners = corners_of(face);
    vec3 normal = mesh.outward * cross(corners[1] - corners[0], corners[2] - corners[0]);
    is_exit = paints[face.w].color.a < 1.0 && dot(normal, view.pixel_size.y > 0.0 ? corners[0] : view.forward) > 0.0;
    depths = view.forward * corners;
    id = mesh.first_id + number + 1u;
    rasterize(in_picture(corners));
}
