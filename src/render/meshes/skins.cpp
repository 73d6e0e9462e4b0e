#include "render/meshes/skins.h"

#include <algorithm>
#include <optional>

#include "ooze_shaders.h"

namespace ooze::render {
namespace {

/// With no origin, vertices are from their own roots.
std::vector<Skin> skins_of(const Subjects& subjects, std::optional<dvec3> origin) {
    constexpr size_t kMaxVertices = size_t(1) << 26, kMaxSkins = 65535;
    std::vector<Skin> skins;
    size_t moved = 0;
    for (const MeshSubject& mesh : subjects.meshes) {
        skins.push_back({mesh.pose, mesh.root - origin.value_or(mesh.root), mesh.model->vertices,
                         mesh.model->first_vertex, int(moved)});
        moved += mesh.model->vertices;
        if (moved > kMaxVertices || skins.size() > kMaxSkins)
            throw Error(OOZE_OUT_OF_MEMORY,
                        "crawlers may have at most 67 million vertices between them; use coarser meshes");
    }
    return skins;
}

} // namespace

Skins::Skins(gpu::Queue& queue, PassTimer& timer, ModelBuffers& models)
    : queue_(queue), timer_(timer), models_(models), level_(queue), skins_(queue), ground_(queue), moved_(queue) {}

void Skins::update(const Subjects& subjects) {
    std::vector<Skin> skins = skins_of(subjects, {});
    const uint64_t changes = subjects.probe->level().changes();
    if (std::exchange(level_changes_, changes) == changes &&
        std::ranges::equal(std::as_bytes(std::span(skins)), std::as_bytes(std::span(in_moved_))))
        return;
    moved_.reserve((skins.back().first_moved + skins.back().vertices) * sizeof(Vertex));
    deform(subjects, skins, moved_.id());
    in_moved_ = std::move(skins);
}

void Skins::deform_into(const Subjects& subjects, dvec3 origin, gpu::Id buffer) {
    in_moved_.clear();
    deform(subjects, skins_of(subjects, origin), buffer);
}

void Skins::deform(const Subjects& subjects, const std::vector<Skin>& skins, gpu::Id into) {
    timer_.start("deform");
    models_.update(*subjects.models);
    level_.update(subjects.probe->level(), subjects.probe->placed());
    skins_.assign(skins);
    ground_.reserve(skins.size() * crawl::kDrapeNodes * sizeof(vec2));
    const int count = int(skins.size());
    queue_.dispatch(shaders::drape_comp,
                    {poses(), level_.colliders.read_at(kCollidersSlot), level_.bvh_nodes.read_at(kBvhNodesSlot),
                     level_.triangles.read_at(kLevelTrianglesSlot), ground_.write_at(kGroundSlot)},
                    DrawConstants{.end = int(subjects.probe->placed().size())}, count);
    const int most = std::ranges::max(skins, {}, &Skin::vertices).vertices;
    queue_.dispatch(shaders::deform_comp,
                    {poses(),
                     ground_.read_at(kGroundSlot),
                     models_.vertices.read_at(kRestingSlot),
                     {kMovedSlot, OOZE_GPU_WRITE_BUFFER, into}},
                    DrawConstants{}, min(divide_up(most, kTileSize), divide_up(4 * kGroupsToFillGpu, count)), count);
}

gpu::Bindings Skins::triangles() const {
    return {moved_.read_at(kMovedSlot), models_.triangles.read_at(kFacesSlot), models_.paints.read_at(kPaintsSlot)};
}

MeshList::MeshList(const Subjects& subjects, dvec3 eye) : subjects_(subjects), eye_(eye), first_moved_{0} {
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
         .height = mesh.pose.height});
}

} // namespace ooze::render
