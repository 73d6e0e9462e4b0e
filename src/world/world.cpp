#include "world/world.h"

#include <fmt/core.h>

#include <chrono>
#include <cmath>

#include "crawl/blob.h"

namespace ooze {
namespace {

std::unique_ptr<GooSolver> make_solver(const OozeWorldDef& def, Threads& threads, gpu::Queue* queue) {
    if (def.substeps > def.max_substeps) {
        throw Error(OOZE_BAD_ARGUMENT,
                    fmt::format("substeps is {} but must not exceed max_substeps, {}", def.substeps, def.max_substeps),
                    "substeps");
    }
    if (def.backend == OOZE_BACKEND_CPU) return make_cpu_solver(threads, queue);
    if (queue == nullptr) throw Error(OOZE_BAD_ARGUMENT, "the GPU back end needs a runner in `gpu`", "backend");
    return make_gpu_solver(*queue);
}

} // namespace

World::World(const OozeWorldDef& def)
    : max_steps_(def.max_steps),
      threads_(def.threads),
      queue_(def.gpu != nullptr ? std::make_unique<gpu::Queue>(*def.gpu) : nullptr),
      level_(def),
      goos_(def, make_solver(def, threads_, queue_.get())),
      softs_(def, models_, threads_),
      sprites_(def, threads_, queue_.get()),
      emitters_(def, models_, goos_, trails_, queue_.get()) {
    crawl::add_blob(models_);
}

void World::step(double seconds) {
    if (!std::isfinite(seconds) || seconds < 0) {
        throw Error(OOZE_BAD_ARGUMENT, fmt::format("the time to step is {:g} but must be 0 or more seconds", seconds));
    }
    constexpr double kSlack = 1e-4; // steps; a sixtieth of a second that went through a float is still a step
    unspent_seconds_ += seconds;
    const double due = std::floor(unspent_seconds_ / OOZE_STEP_SECONDS + kSlack);
    unspent_seconds_ = clamp(unspent_seconds_ - due * OOZE_STEP_SECONDS, 0.0, OOZE_STEP_SECONDS);
    for (int i = 0; i < min(due, double(max_steps_)); ++i) take_step();
}

void World::take_step() {
    const auto milliseconds_of = [](const auto& work) {
        const auto start = std::chrono::steady_clock::now();
        work();
        return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
    };
    crawl_ms_ = milliseconds_of([&] { crawlers_.step(); });
    goos_.step(level_, profiling_);
    soft_ms_ = milliseconds_of([&] { softs_.step(level_); });
    sprite_ms_ = milliseconds_of([&] { sprites_.step(probe_, profiling_); });
    level_.advance(OOZE_STEP_SECONDS);
    ++steps_;
    crawl_ms_ += milliseconds_of([&] { trails_.step(double(steps_) * OOZE_STEP_SECONDS); });
    emitters_.step();
}

OozeWorldStats World::stats() const {
    const SolverReport& report = goos_.solver().report();
    return {.steps = steps_,
            .memory = goos_.solver().memory(),
            .level_memory = level_.memory(),
            .step_ms = report.step_ms,
            .cell_size = float(goos_.cell_size()),
            .substeps = max(report.substeps, softs_.solver().substeps()),
            .slowed_steps = report.slowed_steps,
            .stalled_steps = report.stalled_steps,
            .crawl_memory = crawlers_.navigation().memory() + trails_.memory(),
            .crawl_ms = crawl_ms_,
            .soft_memory = softs_.solver().memory(),
            .soft_ms = soft_ms_,
            .sprite_ms = sprite_ms_,
            .rippling_sprites = sprites_.rippling()};
}

Profile World::profile() const {
    Profile profile = goos_.solver().report().profile;
    if (profiling_ && sprites_.rippling() > 0) profile.add("waves", sprites_.waves().step_ms());
    return profile;
}

OozeColliderId World::add_collider(const OozeColliderDef& def) {
    level_.add(def);
    const OozeColliderId id = collider_ids_.append();
    if (goos_.count() > 0) goos_.disturb(level_.bounds(index_of(id)));
    softs_.solver().disturb(level_.collider(index_of(id)).rough_bounds());
    crawlers_.navigation().disturb(level_.collider(index_of(id)).rough_bounds());
    return id;
}

void World::set_motion(OozeColliderId id, vec3 velocity, vec3 spin_degrees) {
    const Collider& collider = level_.collider(index_of(id));
    const bool moved = collider.moves();
    level_.set_motion(index_of(id), velocity, spin_degrees);
    if (moved != collider.moves()) crawlers_.navigation().disturb(collider.rough_bounds());
}

void World::remove_collider(OozeColliderId id) {
    goos_.disturb(level_.bounds(index_of(id)));
    softs_.solver().disturb(level_.collider(index_of(id)).rough_bounds());
    crawlers_.navigation().disturb(level_.collider(index_of(id)).rough_bounds());
    level_.remove(index_of(id));
    collider_ids_.erase(id);
}

} // namespace ooze
