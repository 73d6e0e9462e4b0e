#include "stage/goo_mesh.h"

#include "stage/handles.h"

namespace stage {

void GooMesh::read(OozeWorld* world, OozeGooId goo, OozeMeshDetail detail) {
    info = fetch<OozeGooMeshInfo>(ooze_goo_get_mesh_info, world, goo, detail);
    const auto sized = [&](auto& values) {
        values.resize(info.vertex_count);
        return reinterpret_cast<float*>(values.data());
    };
    indices.resize(3 * info.triangle_count);
    const OozeGooMeshDef def = {.size = sizeof def,
                                .origin = {info.center[0], info.center[1], info.center[2]},
                                .detail = detail,
                                .vertex_capacity = info.vertex_count,
                                .triangle_capacity = info.triangle_count,
                                .positions = sized(positions),
                                .normals = sized(normals),
                                .velocities = sized(velocities),
                                .absorptions = sized(absorptions),
                                .thicknesses = sized(thicknesses),
                                .indices = indices.data()};
    check(ooze_goo_write_mesh(world, goo, &def));
}

} // namespace stage
