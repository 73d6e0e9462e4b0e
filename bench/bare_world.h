// Worlds that are filled through the C API alone, with no scene.
#pragma once

#include <ooze/ooze.h>

#include "stage/handles.h"
#include "stage/vectors.h"

namespace bench {

template <class Def>
Def default_def(void (*init)(Def*, size_t)) {
    Def def;
    init(&def, sizeof def);
    return def;
}

/// An empty world that runs on one thread.
inline stage::WorldHandle make_bare_world(bool has_floor) {
    OozeWorldDef def = default_def(ooze_world_def_init);
    def.floor = has_floor ? 1 : 0;
    def.threads = 1;
    OozeWorld* world = nullptr;
    stage::check(ooze_world_create(&def, &world));
    return stage::WorldHandle(world);
}

inline OozeColliderId add_box(OozeWorld* world, stage::vec3 size, stage::dvec3 position) {
    OozeColliderDef def = default_def(ooze_collider_def_init);
    stage::put3(size, def.box);
    stage::put3(position, def.position);
    OozeColliderId id;
    stage::check(ooze_collider_create(world, &def, &id));
    return id;
}

} // namespace bench
