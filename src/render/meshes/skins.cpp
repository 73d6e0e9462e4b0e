#include "render/meshes/skins.h"

#include <algorithm>
#include <optional>

#include "crawl/skin.h"
#include "ooze_shaders.h"

namespace ooze::render {
namespace {

/// With no origin, vertices are from their own roots.
Vector<Skin> skins_of(const RenderScene& subjects, std::optional<dvec3> origin) {
    constexpr size_t kMaxVertices = size_t(1) << 26, kMaxSkins = 65535;
    Vector<Skin> skins;
    size_t moved = 0, points = 0;
    for (const MeshSubject& mesh : subjects.meshes) {
        skins.push_back({mesh.pose, mesh.root - origin.value_or(mesh.root), mesh.model->vertices,
                         mesh.model->first_vertex, int(moved), int(points)});
        if (mesh.body != nullptr) {
            skins.back().rig = {mesh.rig->first, mesh.rig->bindings, mesh.rig->springs,
                                mesh.body->form().network.springs.size()};
            points += mesh.body->points().size();
        }
        moved += mesh.model->vertices;
        if (moved > kMaxVertices || skins.size() > kMaxSkins)
            throw Error(OOZE_OUT_OF_MEMORY,
                        "at most 65,535 meshes are drawn, with 67 million vertices between them; use coarser meshes");
    }
    return skins;
}

int groups_for_each(std::span<const Skin> skins) {
    return min(divide_up(std::ranges::max(skins, {}, &Skin::vertices).vertices, kTileSize),
               divide_up(4 * kGroupsToFillGpu, int(skins.size())));
}

} // namespace

Skins::Skins(gpu::Queue& queue, PassTimer& timer, ModelBuffers& models)
    : queue_(queue),
      timer_(timer),
      models_(models),
      level_(queue),
      skins_(queue),
      ground_(queue),
      moved_(queue),
      points_(queue),
      rigs_(queue) {}

void Skins::update(const RenderScene& subjects) {
    Vector<Skin> skins = skins_of(subjects, {});
    const uint64_t changes = subjects.probe->level().changes();
    const bool softs_moved = std::exchange(soft_revision_, subjects.softs->revision()) != subjects.softs->revision();
    const bool models_moved =
        std::exchange(model_revision_, subjects.models->revision()) != subjects.models->revision();
    if (std::exchange(level_changes_, changes) == changes && !softs_moved && !models_moved &&
        std::ranges::equal(std::as_bytes(std::span(skins)), std::as_bytes(std::span(in_moved_))))
        return;
    moved_.reserve((skins.back().first_moved + skins.back().vertices) * sizeof(Vertex));
    deform(subjects, skins, moved_.id());
    in_moved_ = std::move(skins);
}

void Skins::deform_into(const RenderScene& subjects, dvec3 origin, gpu::Id buffer) {
    in_moved_.clear();
    deform(subjects, skins_of(subjects, origin), buffer);
}

void Skins::deform(const RenderScene& subjects, Vector<Skin> skins, gpu::Id into) {
    timer_.start("deform");
    models_.update(*subjects.models);
    const auto crawlers = size_t(std::ranges::count(subjects.meshes, nullptr, &MeshSubject::body));
    if (crawlers > 0) gather_colliders(*subjects.probe, std::span(skins).first(crawlers));
    skins_.assign(skins);
    const gpu::Bindings vertices = {models_.vertices.read_at(kRestingSlot), {kMovedSlot, OOZE_GPU_WRITE_BUFFER, into}};
    if (crawlers > 0) drape(int(crawlers), groups_for_each(std::span(skins).first(crawlers)), vertices);
    if (crawlers < skins.size()) carry(subjects, std::span(skins).subspan(crawlers), vertices);
}

void Skins::gather_colliders(const Probe& probe, std::span<Skin> skins) {
    Vector<PlacedCollider> placed;
    for (Skin& skin : skins) {
        const std::span<const PlacedCollider> near = probe.gather(crawl::ground_bounds_of(skin.pose));
        skin.colliders = ivec4(placed.size(), placed.size() + near.size(), 0, 0);
        placed.insert(placed.end(), near.begin(), near.end());
    }
    level_.update(probe.level(), placed);
}

void Skins::drape(int count, int groups, const gpu::Bindings& vertices) {
    ground_.reserve(size_t(count) * crawl::kDrapeNodes * sizeof(vec2));
    queue_.dispatch(shaders::drape_comp,
                    {poses(), level_.colliders.read_at(kCollidersSlot), level_.bvh_nodes.read_at(kBvhNodesSlot),
                     level_.triangles.read_at(kLevelTrianglesSlot), ground_.write_at(kGroundSlot)},
                    DrawConstants{}, count);
    queue_.dispatch(shaders::deform_comp, vertices + gpu::Bindings{poses(), ground_.read_at(kGroundSlot)},
                    DrawConstants{}, groups, count);
}

void Skins::carry(const RenderScene& subjects, std::span<const Skin> skins, const gpu::Bindings& vertices) {
    rigs_.catch_up(subjects.softs->rigs(), subjects.softs->rig_revision());
    const std::span meshes = std::span(subjects.meshes).last(skins.size());
    Vector<vec3> points;
    points.reserve(skins.back().first_point + meshes.back().body->points().size());
    for (const MeshSubject& mesh : meshes) {
        for (const soft::Point& point : mesh.body->points()) points.push_back(point.position);
        const std::span own = std::span(points).last(mesh.moves.size());
        for (size_t i = 0; i < own.size(); ++i) own[i] -= mesh.moves[i] * float(subjects.lead / OOZE_STEP_SECONDS);
    }
    points_.assign(points);
    queue_.dispatch(shaders::carry_comp, vertices + rigs(),
                    DrawConstants{.first = int(subjects.meshes.size() - skins.size())}, groups_for_each(skins),
                    int(skins.size()));
}

gpu::Bindings Skins::triangles() const {
    return {moved_.read_at(kMovedSlot), models_.triangles.read_at(kFacesSlot), models_.paints.read_at(kPaintsSlot)};
}

MeshList::MeshList(const RenderScene& subjects, dvec3 eye) : subjects_(subjects), eye_(eye), first_moved_{0} {
    for (const MeshSubject& mesh : subjects.meshes) first_moved_.push_back(first_moved_.back() + mesh.model->vertices);
}

void MeshList::add(int subject, const Rect& pixels, double pixel_size) {
    constexpr double kPixelsForEach = 8; // along a side, of the largest face
    constexpr int kMostInvocations = 1 << 20;
    const MeshSubject& mesh = subjects_.meshes[subject];
    const Model& model = *mesh.model;
    const ivec2 size = pixels.end - pixels.first;
    const double across =
        min(model.longest_edge * mesh.pose.scale / max(pixel_size, 1e-12), double(max(size.x, size.y)));
    int spread = 0;
    while (across > kPixelsForEach * (1 << spread) && model.triangles << 2 * (spread + 1) <= kMostInvocations) ++spread;
    meshes.push_back(
        {.pixels = pixels.packed(),
         .root = mesh.root - eye_,
         .skin = subject,
         .first_moved = first_moved_[subject],
         .first_face = model.first_triangle,
         .faces = model.triangles,
         .first_id = std::exchange(faces_, faces_ + model.triangles),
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
