#include "stage/render/level_renderer.h"

#include <algorithm>
#include <glm/ext/matrix_transform.hpp>
#include <numeric>

#include "stage/render/level_geometry.h"
#include "stage/render/sky.h"
#include "stage_shaders.h"

namespace stage {
namespace {

constexpr double kFloorRadius = 200; // in radii of the view

/// The side of a floor tile in metres: a power of two near a quarter of the view's radius.
double floor_tile(const Camera& camera) { return std::exp2(std::round(std::log2(camera.first_view_radius() / 4))); }

} // namespace

LevelRenderer::LevelRenderer(const Simulation& simulation, const Camera& camera, HostCommandList& gpu,
                             bool is_low_detail)
    : simulation_(simulation), camera_(camera), gpu_(gpu) {
    LevelGeometry geometry;
    const auto end_part = [&] {
        const uint32_t first = parts_.empty() ? 0 : parts_.back().first + parts_.back().count;
        for (StageVertex& vertex : std::span(geometry.vertices).subspan(first))
            vertex.uv_material_part.w = float(parts_.size());
        parts_.push_back({first, uint32_t(geometry.vertices.size()) - first});
    };
    for (const SceneCollider& collider : simulation_.scene().colliders) {
        geometry.add(collider, is_low_detail);
        end_part();
    }

    // A fan, so that the ground under the camera is interpolated from a vertex close by.
    const auto far = float(kFloorRadius * camera_.first_view_radius());
    const Mesh floor = {{{0, 0, 0}, {far, 0, far}, {far, 0, -far}, {-far, 0, -far}, {-far, 0, far}},
                        std::vector(5, vec3(0, 1, 0)),
                        {0, 1, 2, 0, 2, 3, 0, 3, 4, 0, 4, 1}};
    geometry.add(floor, vec3(kFloorAlbedo), float(floor_tile(camera_)));
    end_part();
    if (simulation_.scene().world.floor == 0) parts_.back().count = 0;
    const auto uploaded = [&]<class T>(const std::vector<T>& items) {
        const OozeGpuId buffer = gpu_.create_buffer(items.size() * sizeof(T));
        gpu_.upload<T>(buffer, items);
        return buffer;
    };
    vertices_ = uploaded(geometry.vertices);
    materials_ = uploaded(geometry.materials);
    texels_ = uploaded(geometry.texels);
    meshes_from_eye_ = gpu_.create_buffer(parts_.size() * sizeof(mat4));
}

void LevelRenderer::update() {
    const dvec3 target = camera_.target();
    const dmat4 world_from_eye = translate(dmat4(1), camera_.eye());
    const dmat4 clip_from_world = camera_.clip_from_eye() * inverse(world_from_eye);
    const dmat4 previous = previous_clip_from_world_.value_or(clip_from_world);
    // The floor and the sky are static, so they keep this camera-only reprojection.
    reprojections_.assign(parts_.size() + 1, previous * world_from_eye);
    reach_ = 0;
    const double lead = simulation_.stats().lead;
    for (size_t i = 0; i + 1 < parts_.size(); ++i) {
        const OozeColliderState state = simulation_.collider(i);
        const dquat orientation(state.orientation[3], state.orientation[0], state.orientation[1], state.orientation[2]);
        const RigidState& motion = simulation_.colliders().memory.states[i];
        const dmat4 now = translate(dmat4(1), make_vec3(state.position) - motion.velocity * lead) *
                          mat4_cast(normalize(dquat(1, motion.spin * (-lead / 2))) * orientation);
        if (previous_clip_from_world_)
            reprojections_[i] = previous * parts_[i].world_from_mesh * inverse(now) * world_from_eye;
        parts_[i].world_from_mesh = now;
        parts_[i].top = state.max[1];
        reach_ = std::max(reach_, length(max(abs(make_vec3(state.min) - target), abs(make_vec3(state.max) - target))));
    }
    // Draw the highest parts first, to reduce overdraw.
    order_.resize(parts_.size());
    std::iota(order_.begin(), order_.end(), 0);
    std::stable_sort(order_.begin(), order_.end() - 1,
                     [&](size_t a, size_t b) { return parts_[a].top > parts_[b].top; });
    const double period = 2 * floor_tile(camera_);
    parts_.back().world_from_mesh = translate(dmat4(1), round(dvec3(target.x, 0, target.z) / period) * period);
    previous_clip_from_world_ = clip_from_world;
    std::vector<mat4> meshes_from_eye(parts_.size());
    std::ranges::transform(parts_, meshes_from_eye.begin(),
                           [&](const Part& part) { return inverse(part.world_from_mesh) * world_from_eye; });
    gpu_.upload<mat4>(meshes_from_eye_, meshes_from_eye);
}

void LevelRenderer::draw(const dmat4& clip_from_eye, OozeGpuId surfaces, OozeGpuId depth,
                         const std::array<uint32_t, 4>& area) {
    for (const size_t i : order_) {
        const Part& part = parts_[i];
        const dmat4 eye_from_mesh = translate(dmat4(1), -camera_.eye()) * part.world_from_mesh;
        const MeshDrawConstants draw_constants = {clip_from_eye * eye_from_mesh};
        gpu_.add({OOZE_GPU_DRAW,
                  {.draw = {.vertex_shader = surfaces == 0 ? &shaders::shadow_vert : &shaders::mesh_vert,
                            .fragment_shader = surfaces == 0 ? nullptr : &shaders::mesh_frag,
                            .arguments = gpu_.arguments({{0, OOZE_GPU_READ_BUFFER, vertices_}}, draw_constants),
                            .color = surfaces,
                            .depth = depth,
                            .first_vertex = part.first,
                            .vertex_count = part.count,
                            .clear = i == order_[0] ? 1 : 0,
                            .area = {area[0], area[1], area[2], area[3]}}}});
    }
}

void LevelRenderer::resolve(OozeGpuId frame, OozeGpuId surfaces, OozeGpuId depth, Size size) {
    gpu_.dispatch_over_pixels(shaders::surfaces_comp, size,
                              {{0, OOZE_GPU_READ_BUFFER, frame},
                               {1, OOZE_GPU_FETCH_IMAGE, depth},
                               {2, OOZE_GPU_READ_BUFFER, texels_},
                               {3, OOZE_GPU_READ_BUFFER, vertices_},
                               {4, OOZE_GPU_READ_BUFFER, materials_},
                               {5, OOZE_GPU_READ_BUFFER, meshes_from_eye_},
                               {6, OOZE_GPU_WRITE_IMAGE, surfaces}});
}

} // namespace stage
