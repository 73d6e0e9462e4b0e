#include "render/meshes/mesh_deformer.h"

#include <algorithm>
#include <optional>

#include "crawl/cpu_deform.h"

namespace ooze::render {
namespace {

/// Without an `origin`, each mesh's vertices are relative to the mesh's root.
Vector<DeformedMesh> deformed_meshes_of(const RenderScene& render_scene, std::optional<dvec3> origin) {
    constexpr size_t kMaxVertices = size_t(1) << 26, kMaxMeshes = 65535;
    Vector<DeformedMesh> deformed_meshes;
    size_t moved = 0, points = 0;
    for (const RenderMesh& mesh : render_scene.meshes) {
        deformed_meshes.push_back({mesh.pose, mesh.root - origin.value_or(mesh.root), mesh.model->vertices,
                                   mesh.model->first_vertex, int(moved), int(points)});
        if (mesh.body != nullptr) {
            deformed_meshes.back().rig = {mesh.rig->first, mesh.rig->bindings, mesh.rig->springs,
                                          mesh.body->rest_shape().network.springs.size()};
            points += mesh.body->points().size();
        }
        moved += mesh.model->vertices;
        if (moved > kMaxVertices || deformed_meshes.size() > kMaxMeshes)
            throw Error(OOZE_OUT_OF_MEMORY,
                        "at most 65,535 meshes are drawn, with 67 million vertices between them; use coarser meshes");
    }
    return deformed_meshes;
}

int groups_per_mesh(std::span<const DeformedMesh> deformed_meshes) {
    return min(divide_up(std::ranges::max(deformed_meshes, {}, &DeformedMesh::vertices).vertices, kTileSize),
               divide_up(4 * kGroupsToFillGpu, int(deformed_meshes.size())));
}

} // namespace

MeshDeformer::MeshDeformer(gpu::Queue& queue, PassTimer& timer, ModelBuffers& models)
    : queue_(queue),
      timer_(timer),
      models_(models),
      level_(queue),
      deformed_meshes_(queue),
      ground_(queue),
      deformed_vertices_(queue),
      points_(queue),
      rigs_(queue) {}

void MeshDeformer::update(const RenderScene& render_scene) {
    Vector<DeformedMesh> deformed_meshes = deformed_meshes_of(render_scene, {});
    const uint64_t collider_revision = render_scene.probe->level().collider_revision();
    const bool softs_changed =
        std::exchange(soft_revision_, render_scene.softs->revision()) != render_scene.softs->revision();
    const bool models_changed =
        std::exchange(model_revision_, render_scene.models->revision()) != render_scene.models->revision();
    if (std::exchange(level_revision_, collider_revision) == collider_revision && !softs_changed && !models_changed &&
        std::ranges::equal(std::as_bytes(std::span(deformed_meshes)), std::as_bytes(std::span(last_deformed_))))
        return;
    deformed_vertices_.reserve((deformed_meshes.back().first_moved + deformed_meshes.back().vertices) * sizeof(Vertex));
    deform(render_scene, deformed_meshes, deformed_vertices_.id());
    last_deformed_ = std::move(deformed_meshes);
}

void MeshDeformer::deform_into(const RenderScene& render_scene, dvec3 origin, gpu::Id buffer) {
    last_deformed_.clear();
    deform(render_scene, deformed_meshes_of(render_scene, origin), buffer);
}

void MeshDeformer::deform(const RenderScene& render_scene, Vector<DeformedMesh> deformed_meshes, gpu::Id into) {
    timer_.start("deform");
    models_.update(*render_scene.models);
    const auto crawler_count = size_t(std::ranges::count(render_scene.meshes, nullptr, &RenderMesh::body));
    if (crawler_count > 0) gather_colliders(*render_scene.probe, std::span(deformed_meshes).first(crawler_count));
    deformed_meshes_.assign(deformed_meshes);
    if (crawler_count > 0)
        deform_crawlers(int(crawler_count), groups_per_mesh(std::span(deformed_meshes).first(crawler_count)), into);
    if (crawler_count < deformed_meshes.size())
        deform_soft_bodies(render_scene, std::span(deformed_meshes).subspan(crawler_count), into);
}

void MeshDeformer::gather_colliders(const LevelProbe& probe, std::span<DeformedMesh> deformed_meshes) {
    Vector<PlacedCollider> placed;
    for (DeformedMesh& deformed_mesh : deformed_meshes) {
        const std::span<const PlacedCollider> near = probe.gather(crawl::ground_bounds_of(deformed_mesh.pose));
        deformed_mesh.colliders = ivec4(placed.size(), placed.size() + near.size(), 0, 0);
        placed.insert(placed.end(), near.begin(), near.end());
    }
    level_.update(probe.level(), placed);
}

void MeshDeformer::deform_crawlers(int count, int groups, gpu::Id into) {
    ground_.reserve(size_t(count) * crawl::kDrapeNodes * sizeof(vec2));
    queue_.dispatch(
        shaders::drape_comp,
        gpu::join(poses(), level_.colliders.read_at(slot::colliders), level_.bvh_nodes.read_at(slot::bvh_nodes),
                  level_.triangles.read_at(slot::triangles), ground_.write_at(slot::ground)),
        DrawConstants{}, count);
    queue_.dispatch(shaders::deform_comp, gpu::join(vertices(into), poses(), ground_.read_at(slot::ground)),
                    DrawConstants{}, groups, count);
}

void MeshDeformer::deform_soft_bodies(const RenderScene& render_scene, std::span<const DeformedMesh> deformed_meshes,
                                      gpu::Id into) {
    rigs_.catch_up(render_scene.softs->rigs(), render_scene.softs->rig_revision());
    const std::span meshes = std::span(render_scene.meshes).last(deformed_meshes.size());
    Vector<vec3> points;
    points.reserve(deformed_meshes.back().first_point + meshes.back().body->points().size());
    for (const RenderMesh& mesh : meshes) {
        for (const soft::MassPoint& point : mesh.body->points()) points.push_back(point.position);
        const std::span own = std::span(points).last(mesh.moves.size());
        for (size_t i = 0; i < own.size(); ++i) own[i] -= mesh.moves[i] * float(render_scene.lead / OOZE_STEP_SECONDS);
    }
    points_.assign(points);
    queue_.dispatch(shaders::deform_soft_comp, gpu::join(vertices(into), rigs()),
                    DrawConstants{.first = int(render_scene.meshes.size() - deformed_meshes.size())},
                    groups_per_mesh(deformed_meshes), int(deformed_meshes.size()));
}

MeshList::MeshList(const RenderScene& render_scene, dvec3 eye)
    : render_scene_(render_scene), eye_(eye), first_moved_{0} {
    for (const RenderMesh& mesh : render_scene.meshes)
        first_moved_.push_back(first_moved_.back() + mesh.model->vertices);
}

void MeshList::add(int scene_index, const Rect& pixels, double pixel_size) {
    constexpr double kPixelsPerInvocation = 8; // pixels per invocation along a side of the largest face
    constexpr int kMaxInvocations = 1 << 20;
    const RenderMesh& mesh = render_scene_.meshes[scene_index];
    const Model& model = *mesh.model;
    const ivec2 size = pixels.end - pixels.first;
    const double across =
        min(model.longest_edge * mesh.pose.scale / max(pixel_size, 1e-12), double(max(size.x, size.y)));
    // Each face is rasterized by 4^spread invocations, so that large faces do not stall a group.
    int spread = 0;
    while (across > kPixelsPerInvocation * (1 << spread) && model.triangles << 2 * (spread + 1) <= kMaxInvocations)
        ++spread;
    meshes.push_back(
        {.pixels = pixels.packed(),
         .root = mesh.root - eye_,
         .deformed_mesh = scene_index,
         .first_moved = first_moved_[scene_index],
         .first_face = model.first_triangle,
         .faces = model.triangles,
         .first_id = std::exchange(face_count_, face_count_ + model.triangles),
         .first_group = std::exchange(groups, groups + divide_up(model.triangles << 2 * spread, kTileSize)),
         .spread = spread,
         .outward = model.is_inside_out ? -1.0f : 1.0f,
         .radius = mesh.pose.radius,
         .absorption = mesh.look.absorption,
         .scattering = mesh.look.scattering,
         .emission = mesh.look.emission,
         .ior = mesh.look.ior,
         .dispersion = mesh.look.dispersion,
         .roughness = mesh.look.roughness,
         .wiggle = mesh.wiggle,
         .wiggle_phase = mesh.wiggle_phase,
         .change = mesh.change,
         .up = mesh.pose.up,
         .height = mesh.pose.height,
         .coat = mesh.coat});
}

} // namespace ooze::render
