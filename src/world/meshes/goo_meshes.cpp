#include "world/meshes/goo_meshes.h"

#include <bit>

namespace ooze {

const SurfaceMesh& GooMeshes::strings(int index, double lead) {
    tubes_.origin = goos_.solver().settled_motion(index).center;
    tubes_.vertices.clear();
    tubes_.indices.clear();
    append_tubes(strings_.rings_of(goos_[index].id, lead), tubes_);
    return tubes_;
}

void GooMeshes::build(int index, std::span<const Particle> particles, SurfaceOptions options, SurfaceMesh& mesh) {
    const Goo& goo = goos_[index];
    options.level = &probes_[goo.body.layers.mask];
    options.lent = strings(index, 0).volume(); // the tubes' flared roots are borrowed too
    options.has_spray = goo.makes_spray();
    neighbours_.clear();
    goos_.tree().for_each_overlap(goos_.solver().settled_bounds(index).grown(2 * goo.body.cell_size), [&](int other) {
        if (other != index) neighbours_.push_back(other);
    });
    if (!neighbours_.empty()) {
        options.other_fill = [this](dvec3 position) {
            float fill = 0;
            for (const int other : neighbours_)
                fill = max(fill, goos_.solver().readback(other).density_grid.fill_at(position - goos_.drift_of(other)));
            return fill;
        };
    }
    mesher_.build(particles, goo.body.cell_size, options, mesh);
}

GooMeshes::Entry& GooMeshes::entry_of(int index) {
    const OozeGooId id = goos_[index].id;
    Entry& entry = entries_[id.index];
    if (entry.id.generation != id.generation) entry = {id};
    return entry;
}

const SurfaceMesh& GooMeshes::waited_for(int index) {
    Entry& entry = entry_of(index);
    if (entry.waited_revision != goos_[index].revision) {
        entry.waited_revision = 0; // in case memory runs out
        GooSolver& solver = goos_.solver();
        const Vector<Particle> copy = solver.latency() > 0 ? solver.read_particles(index) : Vector<Particle>();
        build(index, solver.latency() > 0 ? std::span(copy) : solver.show_particles(index, {}, {})->particles,
              {.has_attributes = false}, entry.waited);
        entry.waited_revision = goos_[index].revision;
    }
    return entry.waited;
}

const SurfaceMesh& GooMeshes::exact(int index) {
    // A host that has drawn this goo's mesh will ask for that again, so one mesh serves both.
    if (goos_.solver().latency() == 0 && entry_of(index).details[OOZE_DETAIL_MEDIUM].revision != 0)
        exact_ = shown(index, OOZE_DETAIL_MEDIUM).surface;
    else
        exact_ = waited_for(index);
    append_tubes(strings_.rings_of(goos_[index].id, 0), exact_);
    return exact_;
}

void GooMeshes::refresh(int index, GooMesh& mesh) {
    constexpr size_t kSamplePoints = 128;
    const Goo& goo = goos_[index];
    const auto shown =
        goos_.solver().show_particles(index, {goo.revision, goo.dyes.base, goo.dyes.contrast},
                                      mesh.revision != 0 ? std::optional(mesh.stamp.revision) : std::nullopt);
    if (!shown) return;
    mesh.revision = 0; // in case memory runs out
    build(index, shown->particles, {.has_dyes = shown->stamp.dye_contrast > 0}, mesh.surface);
    mesh.sample_points.clear();
    // The stride is a power of two, so that it seldom changes while a body grows.
    const size_t stride = std::bit_ceil(shown->particles.size() / kSamplePoints + 1);
    for (size_t i = 0; i < shown->particles.size(); i += stride)
        mesh.sample_points.emplace_back(lattice_position(shown->particles[i]) * goo.body.cell_size -
                                        mesh.surface.origin);
    mesh.stamp = shown->stamp;
    mesh.revision = ++revision_;
}

const GooMesh& GooMeshes::shown(int index, OozeMeshDetail detail) {
    constexpr double kTolerance = 0.15; // cells
    const Goo& goo = goos_[index];
    Entry& entry = entry_of(index);
    GooMesh &medium = entry.details[OOZE_DETAIL_MEDIUM], &wanted = entry.details[detail];
    refresh(index, medium);
    if (wanted.revision == medium.revision) return wanted;
    if (detail == OOZE_DETAIL_HIGH)
        subdivide(medium.surface, wanted.surface);
    else
        simplify(medium.surface, kTolerance * goo.body.cell_size, wanted.surface);
    wanted.stamp = medium.stamp;
    wanted.revision = medium.revision;
    return wanted;
}

void GooMeshes::forget_destroyed() {
    std::erase_if(entries_, [&](const auto& entry) { return !goos_.has(entry.second.id); });
}

} // namespace ooze
