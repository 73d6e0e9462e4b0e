#include "world/world.h"

#include <fmt/core.h>

#include <cmath>

#include "goo/particles.h"

namespace ooze {
namespace {

constexpr double kDefaultParticles = 16'000;
constexpr double kMinParticles = 27, kMaxParticles = 8'000'000;
constexpr double kMaxCellsOut = 5e8;

void check_stiffness(const GooBody& body, int max_substeps) {
    const double for_sound = std::ceil(substeps_for_sound(body)), for_tension = std::ceil(substeps_for_tension(body));
    if (max(for_sound, for_tension) <= max_substeps) return;
    const Substance& s = body.substance;
    const auto [setting, value] = for_tension > for_sound ? std::pair("surface_tension", s.surface_tension)
                                  : s.bulk_modulus > 4 * s.shear_modulus / 3
                                      ? std::pair("bulk_modulus", s.bulk_modulus)
                                      : std::pair("shear_modulus", s.shear_modulus);
    throw Error(
        OOZE_BAD_ARGUMENT,
        fmt::format("the material is too stiff: {} {:g} needs {:.0f} substeps with cells of {:g} m, but max_substeps "
                    "is {}; soften it, or raise cell_size or max_substeps",
                    setting, value, max(for_sound, for_tension), body.cell_size, max_substeps),
        setting);
}

} // namespace

World::World(const OozeWorldDef& def)
    : settings_{load3(def.gravity), def.substeps, def.max_substeps},
      max_steps_(def.max_steps),
      next_seed_(uint32_t(def.seed)),
      cell_size_(def.cell_size),
      threads_(def.threads),
      queue_(def.gpu != nullptr ? std::make_unique<gpu::Queue>(*def.gpu) : nullptr),
      level_(def) {
    if (def.substeps > def.max_substeps) {
        throw Error(OOZE_BAD_ARGUMENT,
                    fmt::format("substeps is {} but must not exceed max_substeps, {}", def.substeps, def.max_substeps),
                    "substeps");
    }
    if (def.backend == OOZE_BACKEND_GPU && !queue_)
        throw Error(OOZE_BAD_ARGUMENT, "the GPU back end needs a runner in `gpu`", "backend");
    goo_ = def.backend == OOZE_BACKEND_GPU ? make_gpu_solver(*queue_) : make_cpu_solver(threads_, queue_.get());
}

void World::step(double seconds) {
    if (!std::isfinite(seconds) || seconds < 0) {
        throw Error(OOZE_BAD_ARGUMENT, fmt::format("the time to step is {:g} but must be 0 or more seconds", seconds));
    }
    constexpr double kSlack = 1e-4; // steps; a sixtieth of a second that went through a float is still a step
    unspent_seconds_ += seconds;
    const double due = std::floor(unspent_seconds_ / OOZE_STEP_SECONDS + kSlack);
    unspent_seconds_ = clamp(unspent_seconds_ - due * OOZE_STEP_SECONDS, 0.0, OOZE_STEP_SECONDS);
    for (int i = 0; i < min(due, double(max_steps_)); ++i) {
        goo_->step(level_, settings_, profiling_);
        level_.advance(OOZE_STEP_SECONDS);
        ++steps_;
    }
}

OozeWorldStats World::stats() const {
    const SolverReport& report = goo_->report();
    return {.steps = steps_,
            .memory = goo_->memory(),
            .level_memory = level_.memory(),
            .step_ms = report.step_ms,
            .cell_size = float(cell_size_),
            .substeps = report.substeps,
            .slowed_steps = report.slowed_steps,
            .stalled_steps = report.stalled_steps};
}

OozeColliderId World::add_collider(const OozeColliderDef& def) {
    level_.add(def);
    return collider_ids_.append();
}

void World::remove_collider(OozeColliderId id) {
    level_.remove(index_of(id));
    collider_ids_.erase(id);
}

int World::count_particles(const OozeGooDef& def, double cell_size) const {
    const double count = std::round(def.volume * kParticlesPerCell / std::pow(cell_size, 3));
    double room = kMaxParticles;
    for (const Goo& goo : goos_) room -= goo.particles;
    if (count < kMinParticles || count > room) {
        throw Error(
            OOZE_BAD_ARGUMENT,
            fmt::format("volume {:g} makes {:.0f} particles with cells of {:g} m, but must make from {:.0f} to {:.0f}; "
                        "change it or cell_size",
                        def.volume, count, cell_size, kMinParticles, room),
            "volume");
    }
    if (max_of(abs(load3(def.position))) > kMaxCellsOut * cell_size) {
        throw Error(OOZE_BAD_ARGUMENT,
                    fmt::format("position must be within {:g} m of the origin with cells of {:g} m",
                                kMaxCellsOut * cell_size, cell_size),
                    "position");
    }
    return int(count);
}

OozeGooId World::add_goo(const OozeGooDef& def) {
    const double cell_size =
        cell_size_ > 0 ? cell_size_ : std::cbrt(def.volume * kParticlesPerCell / kDefaultParticles);
    const int count = count_particles(def, cell_size);
    const GooBody body = {substance_of(def), cell_size, ball_radius(def.volume)};
    check_stiffness(body, settings_.max_substeps);
    const Shape shape =
        def.shape == OOZE_SHAPE_MESH ? mesh_shape(make_soup(def.mesh, "shape")) : built_in_shape(OozeShape(def.shape));
    goo_->add(body, seed_particles(shape, {count, cell_size, load3(def.position), load3(def.velocity), next_seed_}));
    ++next_seed_;
    cell_size_ = cell_size;
    goos_.push_back({count, look_of(def)});
    return goo_ids_.append();
}

void World::remove_goo(OozeGooId id) {
    const int body = index_of(id);
    goo_->remove(body);
    goos_.erase(goos_.begin() + body);
    goo_ids_.erase(id);
    ++removals_;
}

} // namespace ooze
