#include "api/handlers.h"

namespace ooze::api {

OozeEmitterId emitter_create(OozeWorld& world, const OozeEmitterDef& def) { return world->emitters().add(def); }

void emitter_destroy(OozeWorld& world, OozeEmitterId id) {
    world->emitters().remove(id);
    world->note_discard();
}

OozeEmitterState emitter_get_state(OozeWorld& world, OozeEmitterId id) {
    const particles::Emitter& emitter = world->emitters().follow_goo(id);
    OozeEmitterState state = {.count = uint32_t(emitter.count())};
    store3(emitter.bounds().low, state.min);
    store3(emitter.bounds().high, state.max);
    return state;
}

void emitter_place(OozeWorld& world, OozeEmitterId id, dvec3 position, const std::optional<glm::dquat>& orientation) {
    particles::Emitter& emitter = world->emitters()[id];
    emitter.place(position, orientation.value_or(emitter.turn()));
}

void emitter_stop(OozeWorld& world, OozeEmitterId id) { world->emitters()[id].stop(); }

void emitter_set_paused(OozeWorld& world, OozeEmitterId id, bool paused) { world->emitters()[id].is_paused = paused; }

std::span<const OozeMote> emitter_read(OozeWorld& world, OozeEmitterId id) {
    world.emitter_particles = world->emitters().read(id);
    return world.emitter_particles;
}

} // namespace ooze::api
