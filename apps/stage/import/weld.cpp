#include "stage/import/weld.h"

#include <meshoptimizer.h>

namespace stage {

void weld_vertices(Mesh& mesh) {
    constexpr uint32_t kUnused = UINT32_MAX;
    const size_t count = mesh.positions.size();
    std::vector<uint32_t> materials(count, kUnused);
    for (size_t next = 0; const Mesh::Part& part : mesh.parts) {
        for (size_t i = 0; i < 3 * part.triangles; ++i) materials[mesh.indices[next++]] = uint32_t(part.material);
    }
    const auto stream = [](const auto& values) {
        return meshopt_Stream{values.data(), sizeof values[0], sizeof values[0]};
    };
    std::vector streams = {stream(materials), stream(mesh.positions), stream(mesh.normals), stream(mesh.uvs)};
    if (!mesh.colors.empty()) streams.push_back(stream(mesh.colors));
    std::vector<uint32_t> used;
    for (uint32_t vertex = 0; vertex < count; ++vertex) {
        if (materials[vertex] != kUnused) used.push_back(vertex);
    }
    while (used.size() % 3 != 0) used.push_back(used[0]); // meshoptimizer takes the list as triangles
    std::vector<uint32_t> remap(count);
    const size_t kept =
        meshopt_generateVertexRemapMulti(remap.data(), used.data(), used.size(), count, streams.data(), streams.size());
    const auto compact = [&](auto& values) {
        if (values.empty()) return;
        meshopt_remapVertexBuffer(values.data(), values.data(), count, sizeof values[0], remap.data());
        values.resize(kept);
        values.shrink_to_fit();
    };
    compact(mesh.positions);
    compact(mesh.normals);
    compact(mesh.uvs);
    compact(mesh.colors);
    for (uint32_t& index : mesh.indices) index = remap[index];
}

} // namespace stage
