#include "api/arguments.h"
#include "api/handlers.h"
#include "world/meshes/frame_mesh.h"

namespace ooze::api {

OozeGooMeshInfo goo_get_mesh_info(OozeWorld& world, OozeGooId id, int32_t detail) {
    return frame_mesh_info(*world, world->goos().index_of(id), OozeMeshDetail(detail));
}

void goo_write_mesh(OozeWorld& world, OozeGooId id, const OozeGooMeshDef& def) {
    number_within(def.detail, "detail", OOZE_DETAIL_LOW, OOZE_DETAIL_HIGH);
    vector_within<3>(def.origin, "origin", -kMaxCoordinate, kMaxCoordinate);
    write_frame_mesh(*world, world->goos().index_of(id), def);
}

std::span<const OozeEye> goo_read_eyes(OozeWorld& world, OozeGooId id) {
    list_eyes(*world, world->goos().index_of(id), world.eyes);
    return world.eyes;
}

std::span<const OozeBubble> goo_read_bubbles(OozeWorld& world, OozeGooId id) {
    list_bubbles(*world, world->goos().index_of(id), world.bubbles);
    return world.bubbles;
}

OozeSurface goo_read_surface(OozeWorld& world, OozeGooId id) {
    const SurfaceMesh& mesh = world->meshes().exact(world->goos().index_of(id));
    world.surface_positions.clear();
    for (const SurfaceVertex& vertex : mesh.vertices)
        world.surface_positions.push_back(mesh.origin + dvec3(vertex.position));
    world.surface_indices = mesh.indices;
    const double* positions = mesh.vertices.empty() ? nullptr : &world.surface_positions[0].x;
    return {positions, world.surface_indices.data(), mesh.vertices.size(), mesh.indices.size() / 3, mesh.volume()};
}

} // namespace ooze::api
