#include <ooze/ooze.h>

#include "api/boundary.h"

using namespace ooze;
using namespace ooze::api;

namespace {

thread_local std::string last_error, last_error_setting;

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

OozeResult ooze_world_get_stats(OozeWorld* world, OozeWorldStats* stats, size_t size) {
    return guarded([&] { give(world_of(world).stats(), stats, size); });
}

OozeResult ooze_world_set_profiling(OozeWorld* world, int32_t on) {
    return guarded([&] { world_of(world).set_profiling(on != 0); });
}

OozeResult ooze_world_get_profile(OozeWorld* world, const OozePassTime** passes, size_t* count) {
    return guarded([&] {
        const std::vector<OozePassTime>& timed =
            (required(world, "the world").profile = world_of(world).profile()).passes();
        required(passes, "passes") = timed.data();
        required(count, "count") = timed.size();
    });
}

void ooze_collider_def_init(OozeColliderDef* def, size_t size) { init_def(def, size, settings_of(OOZE_DEF_COLLIDER)); }

OozeResult ooze_collider_create(OozeWorld* world, const OozeColliderDef* def, OozeColliderId* id) {
    return guarded([&] {
        required(id, "the place for the id") = {};
        *id = world_of(world).add_collider(take_def(def, settings_of(OOZE_DEF_COLLIDER)));
    });
}

OozeResult ooze_collider_destroy(OozeWorld* world, OozeColliderId id) {
    return guarded([&] { world_of(world).remove_collider(id); });
}

OozeResult ooze_collider_set_motion(OozeWorld* world, OozeColliderId id, const float velocity[3], const float spin[3]) {
    return guarded([&] {
        OozeColliderDef motion;
        ooze_collider_def_init(&motion, sizeof motion);
        std::copy_n(&required(velocity, "velocity"), 3, motion.velocity);
        std::copy_n(&required(spin, "spin"), 3, motion.spin);
        check_settings(settings_of(OOZE_DEF_COLLIDER), &motion);
        world_of(world).set_motion(id, load3(velocity), load3(spin));
    });
}

OozeResult ooze_collider_get_state(OozeWorld* world, OozeColliderId id, OozeColliderState* state, size_t size) {
    return guarded([&] {
        const int index = world_of(world).index_of(id);
        const Collider& collider = world->world.level().collider(index);
        const Box<double> bounds = world->world.level().bounds(index);
        OozeColliderState now{};
        store3(collider.position, now.position);
        store3(bounds.low, now.min);
        store3(bounds.high, now.max);
        store3(dvec3(collider.orientation.x, collider.orientation.y, collider.orientation.z), now.orientation);
        now.orientation[3] = float(collider.orientation.w);
        give(now, state, size);
    });
}
