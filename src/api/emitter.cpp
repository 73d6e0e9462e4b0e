#include <ooze/ooze.h>

#include "api/arguments.h"

using namespace ooze;
using namespace ooze::api;

void ooze_emitter_def_init(OozeEmitterDef* def, size_t size) { init_def(def, size, settings_of(OOZE_DEF_EMITTER)); }

OozeResult ooze_emitter_create(OozeWorld* world, const OozeEmitterDef* def, OozeEmitterId* id) {
    return guarded([&] {
        required(id, "the place for the id") = {};
        *id = world_of(world).emitters().add(take_def(def, settings_of(OOZE_DEF_EMITTER)));
    });
}

OozeResult ooze_emitter_destroy(OozeWorld* world, OozeEmitterId id) {
    return discard(world, [&](World& own) { own.emitters().remove(id); });
}

OozeResult ooze_emitter_get_state(OozeWorld* world, OozeEmitterId id, OozeEmitterState* state, size_t size) {
    return guarded([&] {
        const particles::Emitter& emitter = world_of(world).emitters().follow_goo(id);
        OozeEmitterState made = {.count = uint32_t(emitter.count())};
        store3(emitter.bounds().low, made.min);
        store3(emitter.bounds().high, made.max);
        give(made, state, size);
    });
}

OozeResult ooze_emitter_place(OozeWorld* world, OozeEmitterId id, const double position[3],
                              const float orientation[4]) {
    return guarded([&] {
        particles::Emitter& emitter = world_of(world).emitters()[id];
        emitter.place(vector_within(position, "position", kFar),
                      orientation != nullptr ? turn_of(orientation) : emitter.turn());
    });
}

OozeResult ooze_emitter_stop(OozeWorld* world, OozeEmitterId id) {
    return guarded([&] { world_of(world).emitters()[id].stop(); });
}

OozeResult ooze_emitter_read(OozeWorld* world, OozeEmitterId id, const OozeMote** motes, size_t* count) {
    return guarded([&] {
        required(world, "the world").motes = world_of(world).emitters().read(id);
        required(motes, "motes") = world->motes.data();
        required(count, "count") = world->motes.size();
    });
}
