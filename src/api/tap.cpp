#include "api/handlers.h"

namespace ooze::api {

OozeTapId tap_create(OozeWorld& world, const OozeTapDef& def) { return world->taps().add(def); }
void tap_destroy(OozeWorld& world, OozeTapId id) { world->taps().remove(id); }
void tap_stop(OozeWorld& world, OozeTapId id) { world->taps()[id].is_open = false; }
void tap_start(OozeWorld& world, OozeTapId id) { world->taps()[id].is_open = true; }

void tap_place(OozeWorld& world, OozeTapId id, dvec3 position, const std::optional<dvec3>& velocity) {
    OozeTapDef& def = world->taps()[id].def;
    store3(position, def.position);
    if (velocity) store3(*velocity, def.velocity);
}

OozeDrainId drain_create(OozeWorld& world, const OozeDrainDef& def) { return world->drains().add(def); }
void drain_destroy(OozeWorld& world, OozeDrainId id) { world->drains().remove(id); }

} // namespace ooze::api
