// The members of GooBodies that taps and drains use.
#include "goo/particles.h"
#include "world/bodies/goo_bodies.h"

namespace ooze {

OozeGooId GooBodies::add_empty(const OozeGooDef& def) {
    check_body_count(ids_.count());
    Goo goo = make_goo(def);
    ++next_seed_;
    goo.is_poured = true;
    suit_volume(goo, preset_volume_of(def));
    check_position(load3(def.position), goo.body.cell_size);
    Character character = new_character();
    character.anchor = floor(load3(def.position) / goo.body.cell_size);
    solver_->add({goo.body, {}, state_for(goo, character)});
    goo.id = ids_.append();
    goos_.push_back(std::move(goo));
    ++revision_;
    return goos_.back().id;
}

void GooBodies::suit_volume(Goo& goo, double volume) {
    OozeGooDef def = goo.def;
    def.volume = float(volume);
    const bool is_automatic = def.cell_size == 0 && cell_size_ == 0;
    goo.automatic_cell_size = 0;
    const double cell_size = is_automatic ? first_cell_size(def) : def.cell_size > 0 ? def.cell_size : cell_size_;
    goo.def = def;
    goo.automatic_cell_size = is_automatic ? cell_size : 0;
    goo.look = look_of(def);
    resize(goo, 0, cell_size, material_params_of(def).density);
}

void GooBodies::suit_tap(int index, double tap_radius) {
    Goo& goo = goos_[index];
    if (!goo.is_poured || goo.particles > 0) return;
    Character character = solver_->state(index).character;
    const dvec3 position = dvec3(character.anchor) * goo.body.cell_size;
    suit_volume(goo, poured_volume_for(tap_radius));
    character.anchor = clamp(floor(position / goo.body.cell_size), -1e9, 1e9);
    solver_->refill(index, {goo.body, {}, state_for(goo, character)});
}

void GooBodies::pour(int index, Vector<Particle> particles, vec3 absorption) {
    Goo& goo = goos_[index];
    const bool was_empty = goo.particles == 0;
    if (was_empty) {
        goo.dyes = {};
        goo.look.absorption = absorption;
    }
    if (goo.dyes.contrast == 0 && distance(absorption, goo.look.absorption) > 0.004f * length(absorption))
        solver_->recolor(index, rebase(goo, goo.look.absorption));
    const uint dye = goo.dyes.contrast > 0 ? pack_dye((absorption - goo.dyes.base) / goo.dyes.contrast) : 0;
    for (Particle& particle : particles) particle.dye = dye;
    const size_t total = goo.particles + particles.size();
    goo.look.absorption += (absorption - goo.look.absorption) * (float(particles.size()) / float(total));
    resize(goo, total, goo.body.cell_size, goo.body.material.density);
    goo.controls.wake();
    if (was_empty) {
        solver_->refill(index, {goo.body, std::move(particles), state_for(goo, new_character())});
    } else {
        solver_->set_body(index, goo.body);
        solver_->append(index, particles);
    }
    note_edit(index);
}

void GooBodies::keep(int index, std::span<const int> kept, const Level& level) {
    Goo& goo = goos_[index];
    if (kept.size() < kMinParticles) kept = {};
    disturb(solver_->settled_bounds(index));
    goo.cohorts.keep(kept);
    goo.dyes.is_mean_stale = goo.dyes.contrast > 0;
    resize(goo, kept.size(), goo.body.cell_size, goo.body.material.density);
    goo.controls.wake();
    if (kept.empty()) {
        const GooMotion motion = solver_->settled_motion(index);
        Character character = new_character();
        character.anchor = floor(motion.center / goo.body.cell_size);
        goo.pending_volume = 0;
        solver_->refill(index, {goo.body, {}, state_for(goo, character)});
    } else {
        solver_->set_body(index, goo.body);
        solver_->keep(index, kept, level);
    }
    note_edit(index);
}

} // namespace ooze
