#include <ooze/ooze.h>

#include "api/arguments.h"
#include "core/turn.h"

using namespace ooze;
using namespace ooze::api;

namespace {

/// Calls work(the world's colliders, this one's index).
template <class Work>
OozeResult with_collider(OozeWorld* world, OozeColliderId id, const Work& work) {
    return guarded([&] { work(world_of(world).colliders(), world_of(world).colliders().index_of(id)); });
}

std::optional<glm::dquat> turn_if_given(const float* orientation) {
    return orientation != nullptr ? std::optional(turn_of(orientation)) : std::nullopt;
}

} // namespace

void ooze_collider_def_init(OozeColliderDef* def, size_t size) { init_def(def, size, settings_of(OOZE_DEF_COLLIDER)); }

OozeResult ooze_collider_create(OozeWorld* world, const OozeColliderDef* def, OozeColliderId* id) {
    return guarded([&] {
        required(id, "the place for the id") = {};
        *id = world_of(world).colliders().add(take_def(def, settings_of(OOZE_DEF_COLLIDER)));
    });
}

OozeResult ooze_collider_destroy(OozeWorld* world, OozeColliderId id) {
    return guarded([&] { world_of(world).colliders().remove(id); });
}

OozeResult ooze_collider_set_motion(OozeWorld* world, OozeColliderId id, const float velocity[3], const float spin[3]) {
    return with_collider(world, id, [&](Colliders& colliders, int index) {
        colliders.set_motion(index, vector_within(velocity, "velocity", kFast),
                             radians(vector_within(spin, "spin", 1e5)));
    });
}

OozeResult ooze_collider_move_to(OozeWorld* world, OozeColliderId id, const double position[3],
                                 const float orientation[4], double seconds) {
    return with_collider(world, id, [&](Colliders& colliders, int index) {
        colliders.move_to(index, vector_within(position, "position", kFar), turn_if_given(orientation),
                          world_of(world).seconds(), number_within(seconds, "seconds", 0, 1e9));
    });
}

OozeResult ooze_collider_teleport(OozeWorld* world, OozeColliderId id, const double position[3],
                                  const float orientation[4]) {
    return with_collider(world, id, [&](Colliders& colliders, int index) {
        colliders.teleport(index, vector_within(position, "position", kFar),
                           turn_if_given(orientation).value_or(world_of(world).level().collider(index).orientation));
    });
}

OozeResult ooze_collider_set_layers(OozeWorld* world, OozeColliderId id, uint32_t layers) {
    return with_collider(world, id, [&](Colliders& colliders, int index) {
        colliders[index].layers = layers;
        colliders.show(index);
    });
}

OozeResult ooze_collider_get_state(OozeWorld* world, OozeColliderId id, OozeColliderState* state, size_t size) {
    return with_collider(world, id, [&](Colliders& colliders, int index) {
        const Collider& solid = world_of(world).level().collider(index);
        const Box<double> bounds = world_of(world).level().bounds(index);
        const Prop& prop = colliders[index];
        const glm::quat turn = solid.orientation;
        OozeColliderState now = {.orientation = {turn.x, turn.y, turn.z, turn.w}};
        store3(solid.position, now.position);
        store3(bounds.low, now.min);
        store3(bounds.high, now.max);
        store3(prop.impulse.linear, now.impulse);
        store3(prop.impulse.angular, now.angular_impulse);
        if (prop.swallowed && !prop.swallowed->leaving) now.swallowed_by = prop.swallowed->by;
        give(now, state, size);
    });
}
