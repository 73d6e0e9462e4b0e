#include "goo/gpu/edit_passes.h"

#include "goo/goo_level_query.h"
#include "ooze_shaders.h"

namespace ooze::gpu_goo {
namespace {

void set_target(ParticleEdit& edit, dvec3 position) {
    edit.to_cell = floor(position);
    edit.to_fraction = position - floor(position);
}

ivec3 cell_near(std::span<const Particle> particles) { return first_cell(particles[particles.size() / 2].bin); }

} // namespace

ParticleEdit EditPasses::edit_of(int body) const {
    const ParticleStore::Range& range = stored_.particles.range(body);
    return {.first = range.first,
            .count = range.count,
            .scale = 1,
            .particles_weight = 1,
            .sources = ivec2(body),
            .body = body};
}

PassConstants EditPasses::upload(const ParticleEdit& edit) {
    edit_.assign(std::span(&edit, 1));
    return {.particle_capacity = stored_.particles.capacity()};
}

void EditPasses::pick(const ParticleEdit& edit, const gpu::Buffer& picks, const gpu::Buffer& staged) {
    const PassConstants pass = upload(edit);
    queue_.dispatch(shaders::pick_particles_comp,
                    gpu::join(edit_.read_at(slot::edit), picks.read_at(slot::picks),
                              stored_.particles.streams().read_at(slot::particles),
                              level_.colliders.read_at(slot::colliders), level_.bvh_nodes.read_at(slot::bvh_nodes),
                              level_.triangles.read_at(slot::triangles), staged.write_at(slot::copied_particles)),
                    pass, divide_up(edit.count, kGroupSize));
}

void EditPasses::restart(const ParticleEdit& edit) {
    const PassConstants pass = upload(edit);
    queue_.dispatch(shaders::restart_comp,
                    gpu::join(edit_.read_at(slot::edit), stored_.particles.streams().write_at(slot::particles),
                              stored_.states.write_at(slot::states)),
                    pass, 1);
}

void EditPasses::remake(const EditedBody& edited, std::span<const EditSource> sources, const Level& level,
                        const Box<double>& bounds) {
    const double cell_size = edited.body.cell_size;
    const auto level_query = GooLevelQuery::within(bounds, level, cell_size, edited.body.layers);
    level_.update(level, level_query.colliders());
    gpu::Buffer picks(queue_), staged(queue_);
    picks.resize(edited.particles.size() * sizeof(ParticlePick));
    staged.resize(edited.particles.size() * sizeof(Particle));
    for (size_t first = 0; const EditSource& source : sources) {
        const double scale = source.before.cell_size / cell_size;
        Vector<ParticlePick> listed(source.copies);
        for (size_t i = 0; i < listed.size(); ++i) {
            const Particle& copy = edited.particles[first + i];
            listed[i] = {lattice_position(copy) - scale * lattice_position(source.before.particles[copy.bin.w]),
                         copy.bin.w};
        }
        queue_.upload(picks.id(), first * sizeof(ParticlePick), std::as_bytes(std::span(listed)));
        ParticleEdit edit = edit_of(source.body);
        edit.from_cell = cell_near(source.before.particles);
        set_target(edit, dvec3(edit.from_cell) * scale);
        edit.scale = float(scale);
        edit.first_pick = int(std::exchange(first, first + source.copies));
        edit.count = int(source.copies);
        edit.layers = edited.body.layers.own;
        edit.mask = edited.body.layers.mask;
        edit.colliders = int(level_query.colliders().size());
        pick(edit, picks, staged);
    }
    stored_.particles.assign(sources[0].body, staged, 0, int(edited.particles.size()));

    ParticleEdit edit = edit_of(sources[0].body);
    edit.scale = float(sources[0].before.cell_size / cell_size);
    edit.particles_weight = 0;
    for (int i = 0; const EditSource& source : sources) {
        edit.sources[i] = source.body;
        edit.source_weights[i++] = float(source.mass_fraction * source.before.cell_size / cell_size);
    }
    restart(edit);
}

void EditPasses::split(int body, int other, const Split& split, const Level& level) {
    level_.update(level, {}); // pick_particles.comp binds the level, which no step may have uploaded yet
    ParticleEdit whole = edit_of(body);
    const auto behind = int(split.halves[0].particles.size());
    gpu::Buffer picks(queue_), staged(queue_);
    picks.resize(whole.count * sizeof(ParticlePick));
    staged.resize(whole.count * sizeof(Particle));
    whole.from_cell = whole.to_cell = cell_near(split.halves[0].particles);
    whole.normal = normalize(split.normal);
    whole.first_pick = behind;
    const PassConstants pass = upload(whole);
    queue_.dispatch(shaders::partition_comp,
                    gpu::join(edit_.read_at(slot::edit), stored_.particles.streams().read_at(slot::particles),
                              picks.write_at(slot::picks)),
                    pass, 1);
    whole.first_pick = 0;
    pick(whole, picks, staged);
    stored_.particles.assign(body, staged, 0, behind);
    stored_.particles.assign(other, staged, behind, whole.count - behind);
    // The new body goes first, since it copies the old body's state.
    for (const int half : {1, 0}) {
        ParticleEdit edit = edit_of(half == 0 ? body : other);
        edit.sources = ivec2(body);
        edit.kind = half == 0 ? kEditKeepsState : kEditEndsJump;
        edit.velocity = split.added_velocities[half] / split.halves[half].body.cell_size;
        restart(edit);
    }
}

void EditPasses::keep(int body, std::span<const int> kept, dvec3 center, const Level& level) {
    level_.update(level, {});
    Vector<ParticlePick> listed(kept.size());
    for (size_t i = 0; i < kept.size(); ++i) listed[i].source = kept[i];
    gpu::Buffer picks(queue_), staged(queue_);
    picks.assign(listed);
    staged.resize(kept.size() * sizeof(Particle));
    ParticleEdit edit = edit_of(body);
    edit.from_cell = edit.to_cell = floor(center);
    edit.count = int(kept.size());
    pick(edit, picks, staged);
    stored_.particles.assign(body, staged, 0, edit.count);
}

void EditPasses::recolor(int body, const Recoloring& change) {
    const ParticleStore::Range& range = stored_.particles.range(body);
    if (range.count == 0) return;
    queue_.dispatch(shaders::recolor_comp, stored_.particles.streams().write_at(slot::particles),
                    ParticleRecoloring{change, range.first, range.count, stored_.particles.capacity()},
                    divide_up(range.count, kGroupSize));
}

void EditPasses::relocate(int body, const Relocation& relocation, double cell_size) {
    ParticleEdit edit = edit_of(body);
    set_target(edit, relocation.position / cell_size);
    edit.kind = relocation.is_teleport ? kEditTeleports : kEditKeepsState;
    edit.velocity = relocation.change_from(dvec3(0)) / cell_size;
    edit.particles_weight = relocation.sets_velocity ? 0 : 1;
    restart(edit);
}

void EditPasses::bring_into_sight(int body, const GooBody& settings, dvec3 center, std::span<const int> colliders,
                                  const Level& level) {
    level_.update(level, GooLevelQuery(level, colliders, settings.cell_size, settings.layers).colliders());
    ParticleEdit edit = edit_of(body);
    gpu::Buffer picks(queue_), staged(queue_);
    picks.resize(sizeof(ParticlePick)); // bound, but not read
    staged.resize(edit.count * sizeof(Particle));
    edit.kind = kEditBringsIntoSight;
    edit.from_cell = edit.to_cell = floor(center / settings.cell_size);
    edit.normal = fract(center / settings.cell_size);
    edit.layers = settings.layers.own;
    edit.mask = settings.layers.mask;
    edit.colliders = int(colliders.size());
    pick(edit, picks, staged);
    stored_.particles.assign(body, staged, 0, edit.count);
    restart(edit_of(body));
}

} // namespace ooze::gpu_goo
