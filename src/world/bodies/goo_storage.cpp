// The members of GooBodies that save and load all bodies, or one.
#include "goo/serialization.h"
#include "world/bodies/goo_bodies.h"
#include "world/snapshot/definitions.h"

namespace ooze {

void Goo::serialize(Archive& archive, MoldLibrary& molds) {
    serialize_definition(archive, def);
    archive("id", id);
    archive("body", body);
    archive("particle_count", particles);
    archive("look", look);
    archive("merge_target", merge_target);
    archive("automatic_cell_size", automatic_cell_size);
    archive("wanted_cell_size", wanted_cell_size);
    archive("pending_volume", pending_volume);
    archive("dyes", dyes);
    archive("is_poured", is_poured);
    archive("pour_pause", pour_pause);
    cohorts.serialize(archive);
    archive("painted_parts", painted);
    archive("expression", expression);
    archive.expect(expression >= 0);
    archive("is_paused", is_paused);
    archive("draw_layers", draw_layers);
    archive.object("controls", [&] { controls.serialize(archive, molds); });
}

void GooBodies::serialize(Archive& archive) {
    archive("next_seed", next_seed_);
    archive("cell_size", cell_size_);
    archive("disturbances", disturbances_);
    archive("molds", molds_);
    archive("ids", ids_);
    archive("solver", *solver_);
    archive.streams("pending_events", pending_events_);
    archive.each("bodies", goos_, [&](Goo& goo) {
        goo.serialize(archive, molds_);
        for (const int texture : {goo.def.face, goo.def.pattern, goo.painted.texture}) models_.textures.get(texture);
    });
    if (!archive.is_loading()) return;
    archive.expect(count() == ids_.count() && count() == solver_->count());
    for (int index = 0; index < count(); ++index) {
        archive.expect(ids_.is_at(goos_[index].id, index) && goos_[index].particles == solver_->particles_in(index));
        archive.expect(full_cell_size(index) > 0 && goos_[index].wanted_cell_size >= 0);
        particles_ += goos_[index].particles;
        update_tree(index);
    }
}

void GooBodies::save_body(int index, Archive& archive) {
    solver_->sync();
    OrderedSet<int> used;
    goos_[index].controls.shape().list_molds(used);
    MoldLibrary molds;
    archive.object("molds", [&] { molds.serialize_some(archive, molds_, used); });
    goos_[index].serialize(archive, molds_);
    archive.pass("state", solver_->state(index));
    Vector<Particle> particles = solver_->read_particles(index);
    serialize_particles(archive, particles);
}

void GooBodies::load_body(int index, Archive& archive, const Level& level) {
    MoldLibrary molds;
    archive.object("molds", [&] { molds.serialize_some(archive, molds_, {}); });
    Goo saved{};
    saved.serialize(archive, molds);
    const BodyState state = archive.pass("state", BodyState{});
    Vector<Particle> particles;
    serialize_particles(archive, particles);
    archive.expect(std::ssize(particles) == saved.particles && std::ranges::all_of(particles, is_in_range) &&
                   (particles.empty() || particles.size() >= kMinParticles) && saved.wanted_cell_size >= 0);
    Goo& goo = goos_[index];
    check_total_particles(particles_, saved.particles - goo.particles);
    OozeGooDef own = goo.def;
    own.volume = saved.def.volume;

    // The mean colour of merged or poured goo is state, and stays unless the two bodies' own colours differ.
    const vec3 absorption = saved.look.absorption;
    const bool keeps_color = look_of(own).absorption == look_of(saved.def).absorption;
    const bool keeps_density = material_params_of(own).density == material_params_of(saved.def).density;
    saved.controls.change_molds([&](const Mold& mold) -> const Mold& { return molds_.adopt(mold, molds); });
    saved.controls.retune(goo.controls);
    saved.look = look_of(own);
    if (keeps_color)
        saved.look.absorption = absorption;
    else
        saved.dyes = {};
    const OozeGooDef kept = std::exchange(saved.def, own);
    saved.def.cell_size = kept.cell_size;
    saved.id = goo.id;
    saved.merge_target.reset();
    saved.cohorts = {};
    saved.painted = goo.painted;
    saved.expression = min(saved.expression, own.face_columns * own.face_rows - 1);
    saved.is_paused = goo.is_paused;
    saved.draw_layers = goo.draw_layers;
    saved.particles = goo.particles;
    saved.controls.replace_sockets(own, molds_);

    if (goo.particles > 0) disturb(solver_->settled_bounds(index));
    solver_->refill(index, {goo.body, {}, state_for(goo, new_character())});
    goo = std::move(saved);
    resize(goo, particles.size(), goo.body.cell_size,
           keeps_density ? goo.body.material.density : material_params_of(own).density);
    solver_->refill(index, {goo.body, std::move(particles), state_for(goo, state.character)});
    note_edit(index);
    take_eyes_and_cells(index, own, level);
}

} // namespace ooze
