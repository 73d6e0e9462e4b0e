#include "api/handlers.h"

namespace ooze::api {

OozeColliderId collider_create(OozeWorld& world, const OozeColliderDef& def) { return world->colliders().add(def); }
void collider_destroy(OozeWorld& world, OozeColliderId id) { world->colliders().remove(id); }

void collider_set_motion(OozeWorld& world, OozeColliderId id, dvec3 velocity, dvec3 spin) {
    world->colliders().set_motion(world->colliders().index_of(id), velocity, radians(spin));
}

void collider_set_surface_motion(OozeWorld& world, OozeColliderId id, dvec3 velocity, dvec3 spin) {
    world->colliders().set_surface_motion(world->colliders().index_of(id), velocity, radians(spin));
}

void collider_move_to(OozeWorld& world, OozeColliderId id, dvec3 position, const std::optional<glm::dquat>& orientation,
                      double seconds) {
    world->colliders().move_to(world->colliders().index_of(id), position, orientation, world->seconds(), seconds);
}

void collider_teleport(OozeWorld& world, OozeColliderId id, dvec3 position,
                       const std::optional<glm::dquat>& orientation) {
    const int index = world->colliders().index_of(id);
    world->colliders().teleport(index, position, orientation.value_or(world->level().collider(index).orientation));
}

void collider_set_layers(OozeWorld& world, OozeColliderId id, uint32_t layers) {
    const int index = world->colliders().index_of(id);
    world->colliders()[index].layers = layers;
    world->colliders().update_layers(index);
}

OozeColliderState collider_get_state(OozeWorld& world, OozeColliderId id) {
    const int index = world->colliders().index_of(id);
    const Collider& collider = world->level().collider(index);
    const Box<double> bounds = world->level().bounds(index);
    const ColliderState& body = world->colliders()[index];
    const glm::quat rotation = collider.orientation;
    OozeColliderState state = {.orientation = {rotation.x, rotation.y, rotation.z, rotation.w}};
    store3(collider.position, state.position);
    store3(bounds.low, state.min);
    store3(bounds.high, state.max);
    store3(body.impulse.linear, state.impulse);
    store3(body.impulse.angular, state.angular_impulse);
    if (body.swallowed && !body.swallowed->leaving) state.swallowed_by = body.swallowed->by;
    return state;
}

} // namespace ooze::api
