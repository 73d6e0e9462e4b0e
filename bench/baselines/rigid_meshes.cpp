#include "bench/baselines/rigid_meshes.h"

#include "bench_shaders.h"

namespace bench {

using namespace stage;

RigidMeshes::RigidMeshes(const Simulation& simulation, const OozeGpuRunner& runner, Size size)
    : simulation_(simulation),
      raster_(runner, size),
      corner_count_(uint32_t(3 * simulation.crawlers().skin(0).triangle_count)),
      corners_(raster_.gpu.create_buffer(sizeof(vec4) * 2 * corner_count_)),
      offsets_(raster_.gpu.create_buffer(sizeof(vec4) * simulation.scene().crawlers.size())) {
    const OozeSkin skin = simulation.crawlers().skin(0);
    const dvec3 root = make_vec3(simulation.crawlers().state(0).root);
    std::vector<vec4> corners;
    for (const size_t vertex : std::span(skin.indices, corner_count_)) {
        corners.emplace_back(make_vec3(skin.positions + 3 * vertex) - root, 1);
        corners.emplace_back(make_vec3(skin.normals + 3 * vertex), 0);
    }
    raster_.gpu.upload<vec4>(corners_, corners);
}

double RigidMeshes::draw(const Camera& camera) {
    struct Constants {
        mat4 clip_from_eye;
        glm::ivec4 corner_count;
    };
    std::vector<vec4> offsets;
    for (size_t i = 0; i < simulation_.scene().crawlers.size(); ++i)
        offsets.emplace_back(make_vec3(simulation_.crawlers().state(i).root) - camera.eye(), 0);
    raster_.gpu.upload<vec4>(offsets_, offsets);
    return raster_.time(
        {.vertex_shader = &shaders::rigid_vert,
         .fragment_shader = &shaders::rigid_frag,
         .arguments = raster_.gpu.arguments({{0, OOZE_GPU_READ_BUFFER, corners_}, {1, OOZE_GPU_READ_BUFFER, offsets_}},
                                            Constants{camera.clip_from_eye(), glm::ivec4(int(corner_count_))}),
         .vertex_count = corner_count_ * uint32_t(offsets.size())});
}

} // namespace bench
