#include <ooze/ooze.h>

#include "api/boundary.h"
#include "world/resolve.h"
#include "world/snapshot/snapshot.h"

using namespace ooze;
using namespace ooze::api;

namespace {

thread_local std::string last_error, last_error_setting;

std::span<const std::byte> bytes_of(const OozeBytes& bytes) {
    if (bytes.size == 0) return {};
    return {&required(static_cast<const std::byte*>(bytes.data), "the bytes' data"), bytes.size};
}

template <class Def>
void resolve(OozeDefKind kind, void* def) {
    auto* given = static_cast<Def*>(def);
    const Def whole = resolved(take_def(given, settings_of(kind)));
    give(whole, given, whole.size);
}

} // namespace

void ooze::api::set_last_error(const Error& error) {
    last_error = error.what();
    last_error_setting = error.setting();
}

const char* ooze_last_error(void) { return last_error.c_str(); }
const char* ooze_last_error_setting(void) { return last_error_setting.c_str(); }
const char* ooze_version(void) { return OOZE_VERSION_TEXT; }
const char* ooze_simd_target(void) { return simd_target_name(); }
int32_t ooze_default_threads(void) { return Threads::default_count(); }

const OozeSetting* ooze_setting(OozeDefKind kind, size_t index) {
    const SettingsTable table = settings_of(kind);
    return index < table.size() ? &table[index] : nullptr;
}

OozeResult ooze_def_resolve(OozeDefKind kind, void* def) {
    return guarded([&] {
        required(static_cast<std::byte*>(def), "the definition");
        if (kind == OOZE_DEF_GOO) resolve<OozeGooDef>(kind, def);
        if (kind == OOZE_DEF_SPRITE) resolve<OozeSpriteDef>(kind, def);
        if (kind == OOZE_DEF_CRAWLER) resolve<OozeCrawlerDef>(kind, def);
    });
}

void ooze_world_def_init(OozeWorldDef* def, size_t size) { init_def(def, size, settings_of(OOZE_DEF_WORLD)); }

OozeResult ooze_world_create(const OozeWorldDef* def, OozeWorld** world) {
    return guarded([&] {
        required(world, "the place for the world") = nullptr;
        *world = new OozeWorld(take_def(def, settings_of(OOZE_DEF_WORLD)));
    });
}

void ooze_world_destroy(OozeWorld* world) { delete world; }

OozeResult ooze_world_step(OozeWorld* world, double seconds) {
    return guarded([&] { world_of(world).step(seconds); });
}

OozeResult ooze_world_sync(OozeWorld* world) {
    return guarded([&] { world_of(world).goos().solver().sync(); });
}

void ooze_quality_def_init(OozeQualityDef* def, size_t size) { init_def(def, size, settings_of(OOZE_DEF_QUALITY)); }

OozeResult ooze_world_adapt(OozeWorld* world, const OozeQualityDef* def) {
    return guarded([&] { world_of(world).adapt(take_def(def, settings_of(OOZE_DEF_QUALITY))); });
}

OozeResult ooze_world_get_stats(OozeWorld* world, OozeWorldStats* stats, size_t size) {
    return guarded([&] { give(world_of(world).stats(), stats, size); });
}

OozeResult ooze_world_set_profiling(OozeWorld* world, int32_t on) {
    return guarded([&] { world_of(world).set_profiling(on != 0); });
}

OozeResult ooze_world_get_profile(OozeWorld* world, const OozePassTime** passes, size_t* count) {
    return guarded([&] {
        const Vector<OozePassTime>& timed = (required(world, "the world").profile = world_of(world).profile()).passes();
        required(passes, "passes") = timed.data();
        required(count, "count") = timed.size();
    });
}

OozeResult ooze_world_get_events(OozeWorld* world, const OozeEvent** events, size_t* count) {
    return guarded([&] {
        required(events, "events") = world_of(world).events().data();
        required(count, "count") = world_of(world).events().size();
    });
}

OozeResult ooze_world_save(OozeWorld* world, const OozeBytes* extra, OozeBytes* snapshot) {
    return guarded([&] {
        required(snapshot, "the place for the snapshot");
        World& saved = world_of(world);
        save_world(saved, extra != nullptr ? bytes_of(*extra) : std::span<const std::byte>(), world->snapshot);
        *snapshot = {world->snapshot.data(), world->snapshot.size()};
    });
}

OozeResult ooze_world_load(OozeWorld* world, const OozeBytes* snapshot) {
    return guarded([&] {
        std::unique_ptr<World> loaded = load_world(bytes_of(required(snapshot, "the snapshot")), world_of(world).def());
        loaded->set_profiling(world->world->is_profiling());
        world->renderer.reset();
        world->world = std::move(loaded);
    });
}

OozeResult ooze_snapshot_check(const OozeBytes* snapshot, OozeBytes* extra) {
    return guarded([&] {
        const std::span<const std::byte> found = extra_of(bytes_of(required(snapshot, "the snapshot")));
        if (extra != nullptr) *extra = {found.data(), found.size()};
    });
}
