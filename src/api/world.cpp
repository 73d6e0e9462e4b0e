#include "api/arguments.h"
#include "api/handlers.h"
#include "world/snapshot/snapshot.h"

void ooze_world_destroy(OozeWorld* world) { delete world; }
int32_t ooze_world_is_stepping(OozeWorld* world) { return world != nullptr && !world->step.is_done() ? 1 : 0; }

namespace ooze::api {
namespace {

std::span<const std::byte> bytes_of(const OozeBytes& bytes) {
    if (bytes.size == 0) return {};
    return {non_null(static_cast<const std::byte*>(bytes.data), "the bytes' data"), bytes.size};
}

} // namespace

OozeWorld* world_create(const OozeWorldDef& def) { return new OozeWorld(def); }
void world_step(OozeWorld& world, double seconds) { world->step(seconds); }

// A runner is only ever called on the host's thread. The CPU back end's step does not call one.
void world_start_step(OozeWorld& world, double seconds) {
    if (world->def().backend == OOZE_BACKEND_GPU) return world->step(seconds);
    world.step.start([&stepped = *world, seconds] { stepped.step(seconds); });
}

void world_finish_step(OozeWorld& world) { world.step.finish(); }
void world_set_draw_delay(OozeWorld& world, double seconds) { world->set_draw_delay(seconds); }
void world_sync(OozeWorld& world) { world->goos().solver().sync(); }
void world_adapt(OozeWorld& world, const OozeQualityDef& def) { world->adapt(def); }
OozeWorldStats world_get_stats(OozeWorld& world) { return world->stats(); }
void world_set_profiling(OozeWorld& world, bool on) { world->set_profiling(on); }
std::span<const OozeEvent> world_get_events(OozeWorld& world) { return world->events(); }

std::span<const OozePassTime> world_get_profile(OozeWorld& world) {
    world.profile = world->profile();
    return world.profile.passes();
}

OozeBytes world_save(OozeWorld& world, const OozeBytes* extra) {
    save_world(*world, extra != nullptr ? bytes_of(*extra) : std::span<const std::byte>(), world.snapshot);
    return {world.snapshot.data(), world.snapshot.size()};
}

void world_load(OozeWorld& world, const OozeBytes& snapshot) {
    std::unique_ptr<World> loaded = load_world(bytes_of(snapshot), world->def());
    loaded->set_profiling(world->is_profiling());
    world.renderer.reset();
    world.user_data = {};
    world.world = std::move(loaded);
}

OozeBytes body_save(OozeWorld& world, OozeBody body) {
    save_body(*world, body, world.snapshot);
    return {world.snapshot.data(), world.snapshot.size()};
}

void body_load(OozeWorld& world, OozeBody body, const OozeBytes& state) { load_body(*world, body, bytes_of(state)); }

OozeBytes snapshot_check(const OozeBytes& snapshot) {
    const std::span<const std::byte> extra = extra_of(bytes_of(snapshot));
    return {extra.data(), extra.size()};
}

} // namespace ooze::api
