#include "api/arguments.h"
#include "api/handlers.h"
#include "api/skins.h"

namespace ooze::api {
namespace {

soft::SoftBody& find_soft(OozeWorld& world, OozeSoftId id) {
    return world->softs().solver()[world->softs().index_of(id)];
}

} // namespace

OozeSoftId soft_create(OozeWorld& world, const OozeSoftDef& def) { return world->softs().add(def); }

void soft_destroy(OozeWorld& world, OozeSoftId id) {
    world->remove_soft(id);
    world->note_discard();
}

OozeSoftState soft_get_state(OozeWorld& world, OozeSoftId id) {
    const soft::SoftBody& body = find_soft(world, id);
    const glm::quat rotation = body.orientation();
    OozeSoftState state = {.volume = body.volume(),
                           .mass = body.settings().mass,
                           .orientation = {rotation.x, rotation.y, rotation.z, rotation.w},
                           .grounded = body.is_grounded ? 1 : 0,
                           .asleep = body.is_asleep ? 1 : 0};
    store3(body.origin() + dvec3(body.center()), state.center);
    store3(body.bounds().low, state.min);
    store3(body.bounds().high, state.max);
    store3(body.velocity(), state.velocity);
    return state;
}

OozeSoftNetwork soft_get_network(OozeWorld& world, OozeSoftId id) {
    const soft::SoftBody& body = find_soft(world, id);
    const soft::RestShape& rest_shape = body.rest_shape();
    const auto count = [&](soft::SpringRole role) {
        return int32_t(std::ranges::count(rest_shape.network.springs, role, &soft::Spring::role));
    };
    return {.spring_constant = body.spring_constant(),
            .points = int32_t(rest_shape.hull.points.size()),
            .is_coarser = rest_shape.is_cage ? 1 : 0,
            .caps = rest_shape.caps,
            .edge_springs = count(soft::SpringRole::kEdge),
            .face_springs = count(soft::SpringRole::kAcross),
            .braces = count(soft::SpringRole::kBrace)};
}

OozeSkin soft_read_skin(OozeWorld& world, OozeSoftId id) {
    const SoftBodies& softs = world->softs();
    const int index = softs.index_of(id);
    const Model& model = world->models().get(softs.skin(index).kind->model);
    return lend_skin(world, model, softs.carried(index), find_soft(world, id).origin());
}

void soft_apply_impulse(OozeWorld& world, OozeSoftId id, dvec3 impulse) {
    soft::SoftBody& body = find_soft(world, id);
    body.add_velocity(velocity_change(impulse, body.settings().mass));
}

void soft_poke(OozeWorld& world, OozeSoftId id, dvec3 point, float strength) {
    find_soft(world, id).poke(point, strength);
}
void soft_pin(OozeWorld& world, OozeSoftId id, dvec3 point, float radius) {
    find_soft(world, id).pin(point, radius, true);
}
void soft_unpin(OozeWorld& world, OozeSoftId id, dvec3 point, float radius) {
    find_soft(world, id).pin(point, radius, false);
}
void soft_grab(OozeWorld& world, OozeSoftId id, dvec3 point) { find_soft(world, id).grab(point); }
void soft_release(OozeWorld& world, OozeSoftId id) { find_soft(world, id).release(); }

void soft_drag(OozeWorld& world, OozeSoftId id, dvec3 point) {
    soft::SoftBody& body = find_soft(world, id);
    if (!body.is_grabbed()) throw Error(OOZE_BAD_ARGUMENT, "this soft body is not held; call ooze_soft_grab() first");
    body.drag(point);
}

void soft_teleport(OozeWorld& world, OozeSoftId id, dvec3 position, const std::optional<glm::dquat>& orientation,
                   const std::optional<dvec3>& velocity) {
    const int index = world->softs().index_of(id);
    world->note_soft_jump(index);
    find_soft(world, id).place(position, orientation, velocity);
    world->note_soft_jump(index);
}

void soft_set_gravity(OozeWorld& world, OozeSoftId id, const std::optional<dvec3>& gravity) {
    soft::SoftBody& body = find_soft(world, id);
    if (const std::optional<vec3> own = gravity; std::exchange(body.gravity, own) != own) body.wake();
}

void soft_set_layers(OozeWorld& world, OozeSoftId id, uint32_t layers, uint32_t mask) {
    soft::SoftBody& body = find_soft(world, id);
    (body.is_paused() ? *body.paused_layers : body.layers) = {layers, mask};
    world->softs().solver().disturb(body.bounds());
    world->goos().disturb(body.bounds());
}

} // namespace ooze::api
