#include "world/bodies/goo_bodies.h"

#include <fmt/format.h>

#include <cmath>

#include "goo/character/painted_parts.h"
#include "goo/particles.h"
#include "goo/placing.h"
#include "world/bodies/goo_limits.h"
#include "world/events/event.h"

namespace ooze {
namespace {

// For a body with automatic cells: the particles that it gets, the fewest for which it shares another body's cells, and
// the range outside which it is resampled.
constexpr double kDefaultParticles = 16'000, kMinSharedParticles = 8'000;
constexpr double kMinAutomaticParticles = 4'000, kMaxAutomaticParticles = 32'000;

/// The smallest change of velocity that wakes the goo, in m/s.
double wake_speed(const Goo& goo) { return 0.05 * std::sqrt(9.81 * goo.body.radius); }

OozeGooDef without_pointers(OozeGooDef def) {
    def.mesh = {};
    def.rig = {};
    def.stretch_curve = def.release_curve = {};
    return def;
}

} // namespace

GooBodies::GooBodies(const OozeWorldDef& def, std::unique_ptr<GooSolver> solver, Models& models)
    : gravity_(load3(def.gravity)),
      settings_{def.substeps, def.max_substeps, def.sleep != 0, OozeSolver(def.solver)},
      next_seed_(uint32_t(def.seed)),
      cell_size_(def.cell_size),
      fall_limit_(def.fall_limit),
      models_(models),
      solver_(std::move(solver)) {}

// A material that would be too stiff at the new size is softened, since the command can no longer be refused.
void GooBodies::resize(Goo& goo, size_t particles, double cell_size, double density) {
    const int max_substeps = settings_.max_substeps;
    const double volume = volume_of(particles, cell_size);
    if (!goo.is_poured && particles > 0) goo.def.volume = float(volume);
    particles_ += int(particles) - goo.particles;
    goo.particles = int(particles);
    const bool has_own_size = particles > 0 && (!goo.is_poured || goo.controls.hold() > 0);
    goo.body = {material_params_of(goo.def), cell_size, ball_radius(has_own_size ? volume : goo.def.volume), true,
                goo.layers()};
    MaterialParams& material = goo.body.material;
    material.density = density;
    const double softer = std::pow(max(substeps_for_sound(goo.body) / max_substeps, 1.0), -2);
    material.bulk_modulus *= softer;
    material.shear_modulus *= softer;
    material.surface_tension *= std::pow(max(substeps_for_tension(goo.body) / max_substeps, 1.0), -2);
}

void GooBodies::update_tree(int index) {
    if (goos_[index].particles == 0) return tree_.remove(index);
    Box<double> box = solver_->settled_motion(index).bounds.grown(2 * goos_[index].body.cell_size);
    box.include(box.shifted(drift_of(index)));
    tree_.set(index, box);
}

double GooBodies::cell_size() const {
    double coarsest = cell_size_;
    for (int i = 0; cell_size_ == 0 && i < count(); ++i) {
        if (has(goos_[i].id)) coarsest = max(coarsest, goos_[i].automatic_cell_size);
    }
    return coarsest;
}

// Bodies with equal cells meet node to node, which is cheaper and more exact.
double GooBodies::choose_cell_size(double volume, double particles) const {
    const double own = std::cbrt(volume * kParticlesPerCell / particles);
    std::optional<double> shared;
    for (const Goo& other : goos_) {
        const double cell = other.automatic_cell_size;
        if (cell == 0 || !has(other.id)) continue;
        const double count = particles_in(volume, cell);
        if (count < kMinSharedParticles || count > kMaxAutomaticParticles) continue;
        if (!shared || abs(std::log(cell / own)) < abs(std::log(*shared / own))) shared = cell;
    }
    return shared.value_or(own);
}

double GooBodies::first_cell_size(const OozeGooDef& def) const {
    const GooBody body = {material_params_of(def), choose_cell_size(def.volume, kDefaultParticles), 0};
    // A small, stiff body takes coarser cells before it is refused, up to the coarsest that the world has.
    const double excess = 1.001 * max(substeps_for_sound(body) / settings_.max_substeps,
                                      std::pow(substeps_for_tension(body) / settings_.max_substeps, 2.0 / 3));
    return excess > 1 && excess * body.cell_size <= cell_size() ? excess * body.cell_size : body.cell_size;
}

double GooBodies::suited_cell_size(const Goo& goo, double volume) const {
    const double cell = goo.automatic_cell_size,
                 count = cell > 0 && !goo.is_poured ? particles_in(volume, cell) : kDefaultParticles;
    // A body that has shrunk gets fewer, so that repeated splitting does not multiply the world's particles so fast.
    if (count < kMinAutomaticParticles) return choose_cell_size(volume, kMinSharedParticles);
    return count > kMaxAutomaticParticles ? choose_cell_size(volume, kDefaultParticles) : cell;
}

Goo GooBodies::make_goo(const OozeGooDef& def) {
    for (const int texture : {def.face, def.pattern}) models_.textures.get_held(texture);
    if (def.shape != OOZE_SHAPE_MESH && (def.model != 0 || def.rig.bone_count > 0))
        throw Error(OOZE_BAD_ARGUMENT, "a goo with a model or a rig must have the shape of a mesh", "shape");
    const Mold& mold = def.shape == OOZE_SHAPE_MESH ? molds_.bake(def.mesh, def.rig) : molds_.get(def.shape);
    Goo goo = {{}, without_pointers(def), {}, 0, look_of(def), {def, molds_, mold, next_seed_}, {}};
    if (def.model != 0) goo.painted = paint_parts(def, mold);
    return goo;
}

PaintedParts GooBodies::paint_parts(const OozeGooDef& def, const Mold& mold) {
    models_.get_held(def.model);
    const PaintedParts painted = {bake_painted_parts(models_, def.model, mold), mold.number, painted_bounds(mold)};
    models_.textures.release(painted.texture);
    return painted;
}

OozeGooId GooBodies::add(const OozeGooDef& def, const Level& level) {
    if (def.volume == 0) return add_empty(def);
    const bool is_automatic = def.cell_size == 0 && cell_size_ == 0;
    const double cell_size = is_automatic ? first_cell_size(def) : def.cell_size > 0 ? def.cell_size : cell_size_;
    const double wanted = particles_in(def.volume, cell_size);
    check_particles(def.volume, cell_size, wanted, particles_);
    const int count = int(wanted);
    check_position(load3(def.position), cell_size);
    check_body_count(ids_.count());
    const GooBody body = {
        material_params_of(def), cell_size, ball_radius(volume_of(count, cell_size)), true, {def.layers, def.mask}};
    check_stiffness(body, settings_.max_substeps);
    Goo goo = make_goo(def);
    goo.body = body;
    goo.particles = count;
    const Seeding seeding = {count,      cell_size,         load3(def.position), load3(def.velocity),
                             next_seed_, !goo.makes_spray()};
    ParticleSet particle_set = {seed_particles(molds_.shape_of(goo.controls.shape().target(), def.mesh), seeding),
                                cell_size};
    ++next_seed_;
    const std::optional<dvec3> way_out =
        place_among_walls(particle_set, dvec3(0), HUGE_VAL, level, body.layers, normalize_or(-gravity_, {0, 1, 0}))
            .way_out;
    if (way_out && *way_out != dvec3(0)) shift(particle_set, *way_out, dvec3(0));
    solver_->add({body, std::move(particle_set.particles), state_for(goo, new_character())});
    goo.automatic_cell_size = is_automatic ? cell_size : 0;
    goo.id = ids_.append();
    if (!way_out) report_lost(goo, load3(def.position));
    goos_.push_back(std::move(goo));
    particles_ += count;
    update_tree(this->count() - 1);
    ++revision_;
    return goos_.back().id;
}

void GooBodies::remove(int index) {
    disturb(solver_->settled_bounds(index));
    tree_.remove(index);
    particles_ -= goos_[index].particles;
    ids_.erase(goos_[index].id);
    if (ids_.is_mostly_gaps()) close_gaps();
}

void GooBodies::close_gaps() {
    if (!ids_.has_gaps()) return;
    const Gaps gaps = ids_.take_gaps();
    gaps.close(goos_);
    solver_->close_gaps(gaps);
    tree_.close(gaps);
    ++revision_;
}

BodyState GooBodies::state_for(const Goo& goo, const Character& character) const {
    const CharacterInput direction = goo.controls.goo_commands(goo.body, gravity_).direction;
    BodyState state = {character};
    for (int i = 0; i < direction.intent.socket_count; ++i) state.sockets[i] = resting_socket(direction, i, character);
    return state;
}

dvec3 GooBodies::center_of_eyes(int index) const {
    const BodyState& state = solver_->state(index);
    const Goo& goo = goos_[index];
    dvec3 center = motion_of(state.character, goo.body).center;
    for (const Socket& eye : std::span(state.sockets).first(goo.controls.eye_count()))
        center += dvec3(eye.offset) * (goo.body.cell_size / goo.controls.eye_count());
    return center;
}

dvec3 GooBodies::base_of(int index) const {
    const Character& character = solver_->state(index).character;
    const GooMotion motion = motion_of(character, goos_[index].body);
    return motion.center +
           dvec3(character.top * goos_[index].controls.shape().bounds().low.y) * goos_[index].body.radius;
}

void GooBodies::tune(int index, const OozeGooDef& def) {
    Goo& goo = goos_[index];
    const GooGait gait(def);
    for (const auto& [texture, old] : {std::pair(def.face, goo.def.face), {def.pattern, goo.def.pattern}}) {
        if (texture != old) models_.textures.get_held(texture);
    }
    OozeGooDef tuned = without_pointers(def);
    tuned.shape = goo.def.shape;
    tuned.volume = goo.def.volume;
    if (goo.is_poured) tuned.hold = float(given_or(def.hold, 0));
    tuned.eyes = goo.def.eyes;
    tuned.cell_size = goo.def.cell_size;
    GooBody body = goo.body;
    body.material = material_params_of(tuned);
    // Merging and resampling leave a density of their own, which keeps the mass.
    if (body.material.density == material_params_of(goo.def).density) body.material.density = goo.body.material.density;
    if (body.material != goo.body.material) check_stiffness(body, settings_.max_substeps);
    goo.body = body;
    const bool keeps_colors = goo.dyes.contrast > 0 && look_of(tuned).absorption == look_of(goo.def).absorption;
    const vec3 mean = goo.look.absorption;
    goo.def = tuned;
    goo.look = look_of(tuned);
    if (keeps_colors)
        goo.look.absorption = mean;
    else
        goo.dyes = {};
    goo.controls.tune(handling_of(tuned), gait, solver_->settled_motion(index).center);
    set_layers(index, {def.layers, def.mask});
}

void GooBodies::set_layers(int index, Layers layers) {
    Goo& goo = goos_[index];
    goo.def.layers = layers.own;
    goo.def.mask = layers.mask;
    goo.body.layers = goo.layers();
    solver_->set_body(index, goo.body);
    goo.controls.wake();
}

void GooBodies::set_paused(int index, bool is_paused) {
    Goo& goo = goos_[index];
    if (std::exchange(goo.is_paused, is_paused) == is_paused) return;
    set_layers(index, {goo.def.layers, goo.def.mask});
    if (goo.particles > 0) disturb(solver_->settled_bounds(index));
}

void GooBodies::redefine(int index, const OozeGooDef& def, const Level& level) {
    const PaintedParts painted = def.model != 0 ? paint_parts(def, molds_.bake(def.mesh, def.rig)) : PaintedParts();
    tune(index, def);
    goos_[index].painted = painted;
    if (!take_eyes_and_cells(index, def, level))
        throw Error(OOZE_BAD_ARGUMENT, "the world has no room for the particles of cells that small", "cell_size");
}

bool GooBodies::take_eyes_and_cells(int index, const OozeGooDef& def, const Level& level) {
    Goo& goo = goos_[index];
    goo.def.eyes = def.eyes;
    goo.controls.replace_sockets(def, molds_);
    const bool is_automatic = def.cell_size == 0 && cell_size_ == 0;
    if (def.cell_size == goo.def.cell_size && is_automatic == (goo.automatic_cell_size > 0)) return true;
    const double wanted = is_automatic ? first_cell_size(goo.def) : def.cell_size > 0 ? def.cell_size : cell_size_;
    const bool has_room = has_room_for_cells(goo, wanted);
    goo.def.cell_size = has_room ? def.cell_size : float(goo.body.cell_size);
    goo.automatic_cell_size = is_automatic && has_room ? wanted : 0;
    const double coarsest = goo.body.cell_size * std::cbrt(goo.particles / (2.0 * kMinParticles));
    return has_room && resample(index, goo.particles > 0 ? min(wanted, coarsest) : wanted, level);
}

dvec3 GooBodies::unseen_drift_of(int index, const Probes& probes) const {
    constexpr double kSquashed = 0.7; // of its extent, that goo keeps in an impact
    const double seconds = solver_->unseen_steps(index) * kStep;
    const Goo& goo = goos_[index];
    if (seconds == 0 || goo.particles == 0) return dvec3(0);
    const GooMotion motion = motion_of(solver_->state(index).character, goo.body);
    const dvec3 gravity = goo_commands(index).gravity, down = normalize_or(gravity, vec3(0));
    dvec3 drift = (motion.velocity + (motion.grounded ? dvec3(0) : gravity * (seconds / 2))) * seconds;
    for (int age = 0; age < min(solver_->unseen_steps(index), int(goo.recent_kicks.size())); ++age)
        drift += goo.recent_kicks[age] * ((age + 0.5) * kStep); // a kick is spread over its step
    for (const dvec3& part : {drift - down * dot(drift, down), down * dot(drift, down)}) {
        if (length(part) < 0.01 * goo.body.cell_size) continue;
        const auto hit =
            probes[goo.def.mask].cast(motion.center, motion.center + part + normalize(part) * goo.body.radius);
        if (!hit) continue;
        const dvec3 normal = hit->normal;
        const double extent = min(dot(abs(normal), motion.bounds.size()) / 2, goo.body.radius),
                     gap = max(dot(motion.center - hit->point, normal) - kSquashed * extent, 0.0);
        drift += normal * max(-dot(drift, normal) - gap, 0.0);
    }
    return drift;
}

void GooBodies::nudge(int index, dvec3 impulse) {
    Goo& goo = goos_[index];
    if (goo.particles > 0) goo.controls.nudge(impulse / goo.mass(), wake_speed(goo));
}

void GooBodies::correct(int index, dvec3 impulse) {
    if (goos_[index].particles == 0) return;
    const dvec3 change = impulse / goos_[index].mass();
    if (length(change) < 0.1 * wake_speed(goos_[index]) || !solver_->try_add_velocity(index, change))
        nudge(index, impulse);
}

void GooBodies::morph(int index, int shape, double seconds) {
    const double fitting = clamp(0.6 * std::sqrt(goos_[index].body.radius / 0.2), 0.25, 1.0);
    goos_[index].controls.morph(molds_, molds_.get(shape), seconds > 0 ? seconds : fitting);
}

void GooBodies::report_lost(const Goo& goo, dvec3 position) {
    pending_events_.push_back(
        event_at(OOZE_EVENT_LOST, name_of(goo.id), position, normalize_or(-gravity_, {0, 1, 0}), goo.body.radius));
}

bool GooBodies::stop_if_lost(int index, dvec3 gravity, const Level& level) {
    constexpr double kStopped = 1; // m/s
    if (fall_limit_ == 0 || goos_[index].particles == 0 || gravity == dvec3(0)) return false;
    const GooMotion motion = solver_->settled_motion(index);
    const dvec3 down = normalize(gravity);
    if (level.distance_below_level(motion.center, down) < fall_limit_) return false;
    if (dot(motion.velocity, down) > kStopped) {
        report_lost(goos_[index], motion.center);
        // The goo is put well past the limit, so that it does not drift back.
        teleport(index, motion.center + down, dvec3(0), level);
    }
    return true;
}

void GooBodies::free_unused_molds(Cleanup cleanup) {
    OrderedSet<int> used;
    for (const Goo& goo : goos_) {
        goo.controls.shape().list_molds(used);
        if (goo.painted.texture != 0) used.insert(goo.painted.mold);
        for (const int texture : {goo.def.face, goo.def.pattern, goo.painted.texture})
            models_.textures.mark_used(texture);
    }
    molds_.free_unused(std::move(used), cleanup);
}

bool GooBodies::edit(const Level& level) {
    const int before = count();
    for (Goo& goo : goos_) goo.pour_pause = max(goo.pour_pause - 1, 0);
    merge_touching(level);
    for (int index = 0; index < count(); ++index) {
        if (goos_[index].is_paused) continue;
        resize_particles(index, level);
        mix_colors(index);
    }
    return count() < before;
}

void GooBodies::prepare(int index, const Probes& probes) {
    Goo& goo = goos_[index];
    if (goo.particles == 0 || goo.is_paused) return;
    GooMotion motion = solver_->settled_motion(index);
    motion.center += drift_of(index);
    if (!goo.controls.prepare(goo.body, motion, gravity_, probes[goo.def.mask], solver_->is_asleep(index))) return;
    const GooCommands commands = goo_commands(index);
    const dvec3 up = normalize_or(-commands.gravity, {0, 1, 0});
    const auto ground = probes[goo.def.mask].cast(motion.center, motion.center - up * (4 * goo.body.radius));
    OozeEvent& event = pending_events_.emplace_back(
        event_at(OOZE_EVENT_FOOTFALL, name_of(goo.id), ground ? ground->point : motion.center - up * goo.body.radius,
                 ground ? ground->normal : vec3(up), goo.body.radius,
                 ground ? probes.level().all()[ground->collider].name : OozeBody{}));
    event.speed = float(length(motion.velocity));
}

void GooBodies::note_kicks(int index, const GooCommands& commands) {
    Goo& goo = goos_[index];
    const Intent& intent = commands.direction.intent;
    const dvec3 up = normalize_or(-commands.gravity, {0, 1, 0}), kick = dvec3(intent.kick) * goo.body.cell_size;
    const double jump = intent.jump * goo.body.cell_size;
    const bool jumps = jump > 0 && solver_->settled_motion(index).grounded &&
                       dot(goo.recent_kicks[0] + goo.recent_kicks[1], up) < jump / 2;
    goo.recent_kicks = {kick + (jumps ? up * jump : dvec3(0)), goo.recent_kicks[0]};
}

bool GooBodies::step(const Probes& probes, bool profiling) {
    const Level& level = probes.level();
    bool has_left_mold = false;
    posed_balls_.clear();
    Scratch<GooCommands> all_commands(goos_.size(), &scratch_);
    for (int index = 0; index < count(); ++index) {
        prepare(index, probes);
        GooCommands& given = all_commands[index] = goo_commands(index);
        given.direction.mold.first_ball = kBallFloats * int(posed_balls_.size());
        goos_[index].controls.shape().pose().append_balls(posed_balls_);
        if (stop_if_lost(index, given.gravity, level)) given = passive_commands(goos_[index].body, dvec3(0));
        note_kicks(index, given);
        given.makes_no_spray = !goos_[index].makes_spray();
        given.is_stopped = goos_[index].particles == 0 || goos_[index].is_paused;
    }
    for (const auto& [index, grip] : nozzles_) all_commands[index].add_grip(grip);
    nozzles_.clear();
    solver_->step({level, settings_, all_commands, molds_.values(), &disturbances_.tree(), profiling, molds_.revision(),
                   &scratch_, posed_balls_});
    for (Goo& goo : goos_) {
        if (goo.is_paused) continue;
        const bool was_morphing = goo.controls.shape().is_under_way();
        goo.controls.advance(goo.body, goo.has_face());
        has_left_mold = has_left_mold || (was_morphing && !goo.controls.shape().is_under_way());
    }
    for (int index = 0; index < count(); ++index) {
        update_tree(index);
        if (solver_->report().substeps > 0 && !solver_->is_asleep(index)) note_change(goos_[index]);
    }
    disturbances_.age();
    return has_left_mold;
}

} // namespace ooze
