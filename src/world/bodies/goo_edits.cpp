// The members of GooBodies that change a body's particles between steps. See goo/edits.h.
#include <fmt/format.h>

#include "goo/placing.h"
#include "world/bodies/goo_bodies.h"
#include "world/events/event.h"

namespace ooze {
namespace {

constexpr double kReformSeconds = 1;

GooMotion motion_of(const ParticleSet& particle_set) {
    return motion_of(first_state(particle_set.particles, {}).character, {{}, particle_set.cell_size, 0});
}

} // namespace

std::optional<ParticleSet> GooBodies::recent_particles(int index) {
    if (goos_[index].particles == 0) return {};
    std::optional<Vector<Particle>> particles = solver_->recent_particles(index);
    if (!particles) return {};
    for (int i = 0; Particle & particle : *particles) particle.bin.w = i++;
    return ParticleSet{std::move(*particles), goos_[index].body.cell_size};
}

bool GooBodies::is_whole(int index, const ParticleSet& recent) {
    if (std::ssize(recent.particles) == goos_[index].particles) return true;
    goos_[index].pour_pause = 2;
    return false;
}

ParticleSet GooBodies::estimate_particles(int index) const {
    return {solver_->estimate_particles(index), goos_[index].body.cell_size};
}

void GooBodies::remake(ParticleSet after, double density, std::span<const EditSource> sources, const Level& level) {
    const int index = sources[0].body;
    Goo& goo = goos_[index];
    dvec3 velocity(0);
    for (const EditSource& source : sources)
        velocity += solver_->settled_motion(source.body).velocity * source.mass_fraction;
    // Sources of unlike densities, or an uneven choice of particles, would change the momentum.
    dvec3 sum(0);
    for (const Particle& particle : after.particles) sum += velocity_of(particle);
    shift(after, dvec3(0), velocity - sum * (after.cell_size / double(after.particles.size())));
    const Character character =
        in_other_cells(solver_->state(index).character, float(goo.body.cell_size / after.cell_size));
    resize(goo, after, density);
    solver_->remake({goo.body, std::move(after.particles), state_for(goo, character)}, sources, level);
    note_edit(index);
}

void GooBodies::note_edit(int index) {
    update_tree(index);
    note_change(goos_[index]);
}

OozeGooId GooBodies::split(int index, dvec3 normal, std::optional<dvec3> point, const Level& level) {
    check_body_count(ids_.count());
    const ParticleSet whole = estimate_particles(index);
    const dvec3 through = point.value_or(motion_of(whole).center);
    auto [kept, split_off] = cut(whole, through, normal);
    if (min(kept.particles.size(), split_off.particles.size()) < kMinParticles) {
        throw Error(OOZE_BAD_ARGUMENT,
                    fmt::format("the split leaves {} and {} particles, but each part needs {}; cut nearer the middle, "
                                "or use smaller cells",
                                kept.particles.size(), split_off.particles.size(), kMinParticles),
                    "split");
    }
    Goo& goo = goos_[index];
    const dvec3 parting = normalize(normal) * (0.6 * std::sqrt(9.81 * goo.body.radius) / goo.particles);
    const std::array added = {-parting * double(split_off.particles.size()), parting * double(kept.particles.size())};
    shift(kept, dvec3(0), added[0]);
    shift(split_off, dvec3(0), added[1]);

    Goo half = {ids_.append(), goo.def, {}, 0, goo.look, goo.controls.twin(next_seed_++), {}};
    half.automatic_cell_size = goo.automatic_cell_size;
    half.is_poured = goo.is_poured;
    half.cohorts = goo.cohorts;
    half.painted = goo.painted;
    half.expression = goo.expression;
    half.is_paused = goo.is_paused;
    half.draw_layers = goo.draw_layers;
    goo.dyes.is_mean_stale = goo.dyes.contrast > 0;
    half.dyes = goo.dyes;
    half.look.bubbles = int(goo.look.bubbles * split_off.particles.size() / whole.particles.size());
    goo.look.bubbles -= half.look.bubbles;
    resize(half, split_off, goo.body.material.density);
    resize(goo, kept, goo.body.material.density);
    goo.controls.melt(kReformSeconds);
    half.controls.melt(kReformSeconds);
    Character character = solver_->state(index).character;
    character.jump_speed = 0;
    solver_->split(index,
                   {normal,
                    {{{goo.body, std::move(kept.particles), state_for(goo, solver_->state(index).character)},
                      {half.body, std::move(split_off.particles), state_for(half, character)}}},
                    added},
                   level);
    pending_events_.push_back(
        event_at(OOZE_EVENT_SPLIT, name_of(goo.id), through, -normalize(normal), goo.body.radius, name_of(half.id)));
    goos_.push_back(std::move(half));
    note_edit(index);
    note_edit(count() - 1);
    return goos_.back().id;
}

void GooBodies::merge_on_touch(int index, int other) {
    if (index == other) throw Error(OOZE_BAD_ARGUMENT, "a goo cannot merge with itself", "merge");
    goos_[other].merge_target = goos_[index].id;
}

void GooBodies::merge_touching(const Level& level) {
    for (int other = count() - 1; other >= 0; --other) {
        std::optional<OozeGooId>& merge_target = goos_[other].merge_target;
        if (merge_target && (!has(*merge_target) || index_of(*merge_target) == other)) merge_target.reset();
        if (!merge_target) continue;
        const int index = index_of(*merge_target);
        if (goos_[index].is_paused || goos_[other].is_paused) continue;
        const double margin = 2 * max(goos_[index].body.cell_size, goos_[other].body.cell_size);
        if (!solver_->settled_bounds(index).grown(margin).overlaps(solver_->settled_bounds(other))) continue;
        std::optional<ParticleSet> own = recent_particles(index), theirs = recent_particles(other);
        if (!own || !theirs || !are_touching(*own, *theirs, level, goos_[index].body.layers)) continue;
        const bool is_own_whole = is_whole(index, *own);
        if (is_whole(other, *theirs) && is_own_whole) merge(index, other, std::move(*own), std::move(*theirs), level);
    }
}

void GooBodies::merge(int index, int other, ParticleSet own, ParticleSet theirs, const Level& level) {
    Goo &goo = goos_[index], &gone = goos_[other];
    const double mass = goo.mass() + gone.mass();
    const GooMotion first = motion_of(own), second = motion_of(theirs);
    const dvec3 point = mix(first.center, second.center, goo.body.radius / (goo.body.radius + gone.body.radius));
    OozeEvent& event = pending_events_.emplace_back(event_at(OOZE_EVENT_MERGED, name_of(goo.id), point,
                                                             normalize_or(first.center - second.center, {0, 1, 0}),
                                                             goo.body.radius, name_of(gone.id)));
    event.speed = float(distance(first.velocity, second.velocity));
    event.impulse = float(event.speed * goo.mass() * gone.mass() / mass);
    share_dyes(index, other, own, theirs);
    const dvec3 up = normalize_or(-goo.controls.gravity_or(gravity_), {0, 1, 0});
    if (goo.dyes.contrast > 0) goo.controls.stir(normalize_or(cross(up, dvec3(load3(event.normal))), {0, 0, 1}));
    ParticleSet both = joined(own, theirs, level, goo.body.layers);
    if (both.cell_size != own.cell_size) {
        goo.def.cell_size = gone.def.cell_size;
        goo.automatic_cell_size = gone.automatic_cell_size;
    }

    goo.look =
        mixed(goo.look, gone.look,
              float(1 / (1 + volume_of(goo.particles, own.cell_size) / volume_of(gone.particles, theirs.cell_size))));
    goo.controls.absorb(gone.controls, gone.mass() / mass);
    goo.pending_volume += gone.pending_volume;
    goo.wanted_cell_size = 0;
    for (Goo& waiting : goos_) {
        if (waiting.merge_target && has(*waiting.merge_target) && index_of(*waiting.merge_target) == other)
            waiting.merge_target = goo.id;
    }
    const size_t own_copies = resampled_count(own, both.cell_size), all = both.particles.size();
    const std::array sources = {EditSource{index, own, own_copies, goo.mass() / mass},
                                EditSource{other, theirs, all - own_copies, gone.mass() / mass}};
    const double density = mass / volume_of(all, both.cell_size);
    remake(std::move(both), density, sources, level);
    remove(other);
    close_gaps();
}

void GooBodies::teleport(int index, dvec3 center, std::optional<dvec3> velocity, const Level& level) {
    check_position(center, goos_[index].body.cell_size);
    if (goos_[index].particles == 0) return;
    const GooMotion motion = solver_->settled_motion(index);
    const auto [way_out, surrounds_collider] = placement_after(index, center - motion.center - drift_of(index), level);
    if (!way_out) report_lost(goos_[index], center);
    disturb(solver_->settled_bounds(index));
    for (int hand = 0; hand < kGrips; ++hand) goos_[index].controls.release(hand);
    goos_[index].controls.note_teleport(center, gravity_);
    center += way_out.value_or(dvec3(0));
    solver_->relocate(index, {center, true, velocity.has_value(), velocity.value_or(dvec3(0))});
    // Drops and streams keep their places relative to the centre, which may now be beyond a wall. Planes have no far
    // side.
    Vector<int> near;
    level.find_without_proxies(solver_->settled_bounds(index), near);
    near.erase(near.begin(), near.begin() + std::ssize(level.planes()));
    if (!near.empty() && !surrounds_collider) solver_->bring_into_sight(index, center, near, level);
    note_edit(index);
}

void GooBodies::translate(int index, dvec3 by, const Level& level) {
    if (goos_[index].particles == 0) return;
    solver_->relocate(index, {by + placement_after(index, by, level).way_out.value_or(dvec3(0))});
    note_edit(index);
}

Placement GooBodies::placement_after(int index, dvec3 move, const Level& level) const {
    constexpr double kBulkRadii = 2.5; // beyond which particles are drops or a stream, and do not decide the place
    return place_among_walls(estimate_particles(index), move, kBulkRadii * goos_[index].body.radius, level,
                             goos_[index].body.layers, normalize_or(-goo_commands(index).gravity, {0, 1, 0}));
}

void GooBodies::grow(int index, double volume) {
    Goo& goo = goos_[index];
    if (goo.particles == 0) throw Error(OOZE_BAD_ARGUMENT, "the goo is empty, so only a tap can add to it", "volume");
    const double each = volume_of(1, goo.body.cell_size), promised = goo.particles + goo.pending_volume / each;
    const double wanted = std::round(promised + volume / each);
    check_total_particles(particles_, wanted - goo.particles);
    if (wanted < kMinParticles) {
        throw Error(OOZE_BAD_ARGUMENT,
                    fmt::format("volume is {:g} but must be from {:g} to {:g} m^3 for this goo", volume,
                                (double(kMinParticles) - promised) * each, room_for_particles() * each),
                    "volume");
    }
    goo.pending_volume += volume;
}

bool GooBodies::resample(int index, double cell_size, const Level& level) {
    if (!has_room_for_cells(goos_[index], cell_size)) return false;
    goos_[index].wanted_cell_size = cell_size;
    if (solver_->latency() == 0) resize_particles(index, level);
    return true;
}

bool GooBodies::has_room_for_cells(const Goo& goo, double cell_size) const {
    return goo.particles * (std::pow(goo.body.cell_size / cell_size, 3) - 1) + 1 <= room_for_particles();
}

void GooBodies::resize_particles(int index, const Level& level) {
    Goo& goo = goos_[index];
    if (goo.particles == 0) return;
    const double suited = suited_cell_size(goo, volume_of(goo.particles, goo.body.cell_size));
    double cell_size = goo.wanted_cell_size > 0 ? goo.wanted_cell_size : goo.body.cell_size;
    if (suited != goo.automatic_cell_size) cell_size *= suited / goo.automatic_cell_size;
    const bool resamples = cell_size != goo.body.cell_size && has_room_for_cells(goo, cell_size);
    // Growth of less than one particle is carried over.
    const double change = clamp(particles_in(goo.pending_volume, goo.body.cell_size),
                                double(kMinParticles) - goo.particles, room_for_particles());
    if (!resamples && change == 0) return;
    const std::optional<ParticleSet> before = recent_particles(index);
    if (!before || !is_whole(index, *before)) return;

    ParticleSet after = {{}, resamples ? cell_size : before->cell_size};
    if (resamples) {
        after.particles = resampled(*before, cell_size, level, goo.body.layers);
    } else {
        after.particles.reserve(before->particles.size() * 5 / 4); // with room for a layer
        after.particles.assign(before->particles.begin(), before->particles.end());
    }
    double density = goo.body.material.density;
    if (resamples) {
        density *= volume_of(goo.particles, before->cell_size) / volume_of(after.particles.size(), cell_size);
        goo.pending_volume *= goo.body.material.density / density;
        goo.automatic_cell_size = suited;
        goo.wanted_cell_size = 0;
    } else if (!change_volume(goo, after, size_t(goo.particles + change), level)) {
        return;
    }
    const std::array sources = {EditSource{index, *before, after.particles.size(), 1}};
    remake(std::move(after), density, sources, level);
}

// One layer at a time, so that no step is slow.
bool GooBodies::change_volume(Goo& goo, ParticleSet& particle_set, size_t wanted, const Level& level) const {
    const Vector<Particle>& particles = particle_set.particles;
    if (particles.size() < wanted)
        add_layer(particle_set, wanted - particles.size(), level, goo.body.layers);
    else
        remove_layer(particle_set, particles.size() - wanted);
    const double added = double(particles.size()) - goo.particles;
    goo.pending_volume = added == 0 ? 0 : goo.pending_volume - added * volume_of(1, particle_set.cell_size);
    if (added != 0) goo.controls.melt(kReformSeconds);
    return added != 0;
}

} // namespace ooze
