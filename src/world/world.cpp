#include "world/world.h"

#include <fmt/format.h>

#include <chrono>
#include <cmath>

#include "crawl/blob_model.h"
#include "world/asset_cleanup.h"
#include "world/coupling/time_skip.h"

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
    : def_(def),
      threads_(def.threads, def.run_tasks, def.user),
      queue_(def.gpu != nullptr ? std::make_unique<gpu::Queue>(*def.gpu) : nullptr),
      level_(def),
      goos_(def, make_solver(def, threads_, queue_.get()), models_),
      softs_(def, models_, threads_),
      sprites_(def, threads_, queue_.get()),
      emitters_(def, models_, goos_, trails_, queue_.get()) {
    crawl::add_blob(models_);
}

void World::step(double seconds) {
    if (!std::isfinite(seconds) || seconds < 0) {
        throw Error(OOZE_BAD_ARGUMENT, fmt::format("the time to step is {:g} but must be 0 or more seconds", seconds));
    }
    constexpr double kSlack = 1e-4; // steps; 1/60 s rounded to a float still counts as one step
    seconds += std::exchange(put_off_, 0);
    const int wanted = int(min(std::ceil((seconds - lead_) / OOZE_STEP_SECONDS - kSlack), 1e6));
    if (const int ready = goos_.steps_to_take(wanted); ready < wanted) {
        const double possible = lead_ + ready * OOZE_STEP_SECONDS;
        put_off_ = min(seconds - possible, def_.max_steps * OOZE_STEP_SECONDS);
        seconds = possible;
    }
    // The world takes whole fixed steps until it reaches or passes the host's time. `lead_` is the excess in seconds,
    // over which drawing interpolates. `behind`, `due` and `ahead` are in steps.
    const double behind = seconds / OOZE_STEP_SECONDS - lead_ / OOZE_STEP_SECONDS,
                 due = max(std::ceil(behind - kSlack), 0.0);
    const int steps = int(min(due, double(def_.max_steps)));
    const double ahead = steps - behind;
    const double old_lead = std::exchange(lead_, ahead > kSlack ? ahead * OOZE_STEP_SECONDS : 0);
    const double taken = steps * OOZE_STEP_SECONDS;

    compact();
    event_detector_.clear();
    take_goo_events();
    // Seconds that max_steps leaves unsimulated.
    const double dropped = due > steps ? -ahead * OOZE_STEP_SECONDS : 0;
    if (dropped > 0) {
        skip_time(*this, double(steps_) * OOZE_STEP_SECONDS, dropped);
        sprites_.scale_glides(taken / (taken + dropped));
    }
    for (int i = 1; i <= steps; ++i) take_step(i == steps && (lead_ > 0 || draw_delay_));
    if (steps > 0) {
        coupling_.settle(steps, taken + dropped + std::exchange(settled_lead_, lead_) - lead_, dropped);
        carried_colliders_.carry(steps);
    }
    colliders_.end_call(steps > 0, lead_ > 0 ? lead_ / (steps > 0 ? taken : old_lead) : 0);
    softs_.touch();
    sprites_.set_lead(float(drawn_lead() / OOZE_STEP_SECONDS));
    log_approximations(due > steps);
}

void World::set_draw_delay(double seconds) {
    if (std::exchange(draw_delay_, seconds) == seconds) return;
    softs_.touch();
    sprites_.set_lead(float(drawn_lead() / OOZE_STEP_SECONDS));
}

void World::compact(Cleanup cleanup) {
    const auto close = [](auto&... kinds) { (kinds.close_gaps(), ...); };
    close(colliders_, goos_, softs_, crawlers_, trails_, sprites_, emitters_);
    if (std::exchange(discards_, 0) == 0 && cleanup != Cleanup::kFull) return;
    free_unused_assets(*this, cleanup);
    meshes_.forget_destroyed();
}

// Compacts once the discards outnumber the live objects, so that each discard costs constant amortized time.
void World::note_discard() {
    constexpr int kMinDiscards = 16;
    const auto count = [](const auto&... kinds) { return (kinds.live_count() + ...); };
    if (++discards_ >
        kMinDiscards + count(colliders_, goos_, softs_, crawlers_, trails_, sprites_, emitters_) + models_.count())
        compact();
}

void World::adapt(const OozeQualityDef& def) {
    compact();
    quality_.adapt(def, steps_);
}

void World::take_goo_events() {
    for (const OozeEvent& event : goos_.take_events()) {
        event_detector_.add(event);
        if (event.kind == OOZE_EVENT_SPLIT) string_sources_.join_halves(event);
        if (event.kind != OOZE_EVENT_MERGED) continue;
        const auto transfer = [&](auto&... holders) { (holders.transfer(event.other.as.goo, event.body.as.goo), ...); };
        transfer(carried_colliders_, taps_, strings_);
    }
}

void World::log_approximations(bool has_dropped_time) {
    const SolverReport& report = goos_.solver().report();
    const std::array<std::pair<bool, const char*>, 3> warnings = {
        {{has_dropped_time, "a frame was longer than max_steps steps, so the world has fallen behind the host's time"},
         {report.slowed_steps > 0, "goo moved fast enough to want more than max_substeps, and may have been slowed"},
         {report.stalled_steps > 0, "goo on the GPU waited for a step while its grid grew"}}};
    for (size_t i = 0; def_.log != nullptr && i < warnings.size(); ++i) {
        if (warnings[i].first && !std::exchange(has_warned_[i], true)) def_.log(def_.user, warnings[i].second);
    }
}

void World::take_step(bool is_interpolated) {
    const auto milliseconds_of = [](const auto& work) {
        const auto start = std::chrono::steady_clock::now();
        work();
        return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
    };
    const double end = double(steps_ + 1) * OOZE_STEP_SECONDS;
    colliders_.begin_step(end);
    event_detector_.record_velocities();
    crawl_ms_ = milliseconds_of([&] { crawlers_.step(); });
    coupling_.before_goo();
    quality_.before_step();
    discards_ += goos_.edit(level_) ? 1 : 0;
    drains_.step(steps_);
    taps_.step();
    discards_ += goos_.step(probes_, profiling_) ? 1 : 0;
    quality_.after_step();
    take_goo_events();
    coupling_.before_softs();
    soft_ms_ = milliseconds_of([&] { softs_.step(level_, is_interpolated); });
    coupling_.after_softs();
    sprite_ms_ = milliseconds_of([&] { sprites_.step(probes_, profiling_); });
    level_.advance(OOZE_STEP_SECONDS);
    colliders_.end_step(end);
    event_detector_.detect(++steps_);
    stains_.step(end);
    strings_.step();
    string_sources_.step(steps_);
    crawl_ms_ += milliseconds_of([&] { trails_.step(end); });
    emitters_.step();
}

OozeWorldStats World::stats() {
    compact();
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
            .rippling_sprites = sprites_.rippling(),
            .lead = float(lead_)};
}

Profile World::profile() const {
    Profile profile = goos_.solver().report().profile;
    if (profiling_ && sprites_.rippling() > 0) profile.add("waves", sprites_.waves().step_ms());
    return profile;
}

void World::disturb(const Box<double>& box, uint32_t layers, bool has_jumped) {
    if (layers == 0) return;
    crawlers_.navigation().disturb(box, layers);
    if (!has_jumped) return;
    if (goos_.live_count() > 0) goos_.disturb(box);
    softs_.solver().disturb(box);
}

void World::remove_soft(OozeSoftId id) {
    if (goos_.live_count() > 0) goos_.disturb(softs_.solver()[softs_.index_of(id)].bounds());
    softs_.remove(id);
}

void World::note_soft_jump(int index) {
    if (goos_.live_count() > 0) goos_.disturb(softs_.solver()[index].bounds());
    softs_.note_jump(index);
}

void World::serialize(Archive& archive) {
    if (!archive.is_loading()) compact(Cleanup::kFull);
    archive("steps", steps_);
    archive("lead", lead_);
    archive("settled_lead", settled_lead_);
    archive("level", level_);
    archive("colliders", colliders_);
    archive("models", models_);
    archive("goos", goos_);
    archive("softs", softs_);
    archive("crawlers", crawlers_);
    archive("trails", trails_);
    archive("sprites", sprites_);
    archive("emitters", emitters_);
    archive("taps", taps_);
    archive("drains", drains_);
    archive("stains", stains_);
    archive("strings", strings_);
    archive("string_sources", string_sources_);
    archive("coupling", coupling_);
    archive("events", event_detector_);
    sprites_.set_lead(float(lead_ / OOZE_STEP_SECONDS));
}

} // namespace ooze
