#include <fmt/format.h>

#include <glm/gtc/quaternion.hpp>

#include "api/arguments.h"
#include "api/handlers.h"

int32_t ooze_goo_exists(OozeWorld* world, OozeGooId id) { return world != nullptr && (*world)->goos().has(id) ? 1 : 0; }

namespace ooze::api {
namespace {

int goo_index(OozeWorld& world, OozeGooId id) { return world->goos().index_of(id); }
Goo& find_goo(OozeWorld& world, OozeGooId id) { return world->goos()[goo_index(world, id)]; }

void store_orientation(const mat3& axes, float* to) {
    const glm::quat rotation = quat_cast(axes);
    std::ranges::copy(std::array{rotation.x, rotation.y, rotation.z, rotation.w}, to);
}

} // namespace

OozeGooId goo_create(OozeWorld& world, const OozeGooDef& def) {
    if (def.model != 0) world->compact();
    return world->goos().add(def, world->level());
}

void goo_destroy(OozeWorld& world, OozeGooId id) {
    world->goos().remove(goo_index(world, id));
    world->note_discard();
}

OozeGooState goo_get_state(OozeWorld& world, OozeGooId id) {
    const int index = goo_index(world, id);
    const GooBodies& goos = world->goos();
    const Goo& goo = goos[index];
    const Character& character = goos.solver().state(index).character;
    const GooMotion motion = motion_of(character, goo.body);
    OozeGooState state{};
    state.asleep = goos.solver().is_asleep(index) ? 1 : 0;
    store3(motion.center, state.center);
    store3(motion.bounds.low, state.min);
    store3(motion.bounds.high, state.max);
    store3(state.asleep != 0 ? dvec3(0) : motion.velocity, state.velocity);
    state.particle_count = goo.particles;
    state.grounded = motion.grounded ? 1 : 0;
    state.mass = goo.mass() + goo.body.material.density * volume_of(1, goo.body.cell_size) *
                                  particles_in(goo.pending_volume, goo.body.cell_size);
    state.cell_size = float(goo.body.cell_size);
    store3(motion.grounded ? character.ground_normal : vec3(0), state.ground_normal);
    store_orientation(axes_of(character), state.orientation);
    const Expression& expression = goo.controls.expression();
    const vec4 gaze = expression.gaze(goos.center_of_eyes(index), axes_of(character));
    store3(gaze_of(character, gaze), state.gaze);
    const vec3 film = tint_of(goo.look, goo.body.radius);
    store3(film * film, state.color);
    state.blink = goo.controls.eye_count() > 0 ? expression.blink() : 0;
    state.breath = expression.breath();
    state.eye_count = goo.controls.eye_count();
    state.socket_count = goo.controls.socket_count();
    store3(goos.unseen_drift_of(index, world->probes()), state.drift);
    store3(goo.controls.wanted_velocity(), state.move);
    state.shape = min(goo.controls.shape().target().number, int(OOZE_SHAPE_MESH));
    state.expression = goo.expression;
    return state;
}

std::span<const OozeParticle> goo_read_particles(OozeWorld& world, OozeGooId id) {
    const double cell_size = find_goo(world, id).body.cell_size;
    world.particles.clear();
    for (const Particle& particle : world->goos().solver().read_particles(goo_index(world, id))) {
        OozeParticle& lent = world.particles.emplace_back();
        store3(lattice_position(particle) * cell_size, lent.position);
        store3(dvec3(velocity_of(particle)) * cell_size, lent.velocity);
    }
    return world.particles;
}

std::span<const OozeGooColor> goo_read_colors(OozeWorld& world, OozeGooId id) {
    const Goo& goo = find_goo(world, id);
    world.colors.clear();
    for (const Particle& particle : world->goos().solver().read_particles(goo_index(world, id)))
        store3(goo.absorption_of(particle), world.colors.emplace_back().absorption);
    return world.colors;
}

OozeGooColor goo_get_color(OozeWorld& world, OozeGooId id, dvec3 point) {
    OozeGooColor color;
    store3(world->goos().absorption_near(goo_index(world, id), point), color.absorption);
    return color;
}

void goo_paint(OozeWorld& world, OozeGooId id, dvec3 point, float radius, dvec3 absorption) {
    world->goos().paint(goo_index(world, id), point, radius, absorption);
}

OozeStainHit world_find_stain(OozeWorld& world, dvec3 point) { return world->stains().find(point); }

std::span<const OozeStain> world_read_stains(OozeWorld& world) {
    world->stains().list(world.stains);
    return world.stains;
}

void goo_move(OozeWorld& world, OozeGooId id, dvec3 velocity) { find_goo(world, id).controls.move(velocity); }
void goo_turn(OozeWorld& world, OozeGooId id, dvec3 direction) { find_goo(world, id).controls.turn(direction); }
void goo_jump(OozeWorld& world, OozeGooId id, float speed) { find_goo(world, id).controls.jump(speed); }
void goo_grab(OozeWorld& world, OozeGooId id, dvec3 point) { goo_grab_with(world, id, 0, point); }
void goo_drag(OozeWorld& world, OozeGooId id, dvec3 point) { goo_drag_with(world, id, 0, point); }
void goo_release(OozeWorld& world, OozeGooId id) { goo_release_with(world, id, 0); }
void goo_grab_with(OozeWorld& world, OozeGooId id, int32_t hand, dvec3 point) {
    find_goo(world, id).controls.grab(hand, point);
}
void goo_drag_with(OozeWorld& world, OozeGooId id, int32_t hand, dvec3 point) {
    find_goo(world, id).controls.drag(hand, point);
}
void goo_release_with(OozeWorld& world, OozeGooId id, int32_t hand) { find_goo(world, id).controls.release(hand); }
void goo_set_hold(OozeWorld& world, OozeGooId id, float hold) { find_goo(world, id).controls.set_hold(hold); }

void goo_apply_impulse(OozeWorld& world, OozeGooId id, dvec3 impulse) {
    Goo& goo = find_goo(world, id);
    if (goo.particles > 0) goo.controls.kick(velocity_change(impulse, goo.mass()));
}

void goo_nudge(OozeWorld& world, OozeGooId id, dvec3 impulse) {
    const Goo& goo = find_goo(world, id);
    if (goo.particles > 0) world->goos().nudge(goo_index(world, id), velocity_change(impulse, goo.mass()) * goo.mass());
}

void goo_set_gravity(OozeWorld& world, OozeGooId id, const std::optional<dvec3>& gravity) {
    find_goo(world, id).controls.set_gravity(gravity);
}

void goo_poke(OozeWorld& world, OozeGooId id, dvec3 point, float strength) {
    find_goo(world, id).controls.poke(point, strength);
}

void goo_morph(OozeWorld& world, OozeGooId id, int32_t shape, float seconds) {
    world->goos().morph(goo_index(world, id), shape, seconds);
}

void goo_pose(OozeWorld& world, OozeGooId id, const float* matrices, size_t count) {
    find_goo(world, id).controls.pose({matrices, 16 * min<size_t>(count, kMaxBones + 1)});
}

void goo_look_at(OozeWorld& world, OozeGooId id, const std::optional<dvec3>& point) {
    find_goo(world, id).controls.look_at(point);
}

void goo_set_expression(OozeWorld& world, OozeGooId id, int32_t expression) {
    Goo& goo = find_goo(world, id);
    if (const int count = goo.def.face_columns * goo.def.face_rows; expression >= count) {
        throw Error(
            OOZE_BAD_ARGUMENT,
            fmt::format("expression is {}, but the face's columns and rows hold only {}, from 0", expression, count),
            "expression");
    }
    goo.expression = expression;
}

void goo_set_layers(OozeWorld& world, OozeGooId id, uint32_t layers, uint32_t mask) {
    world->goos().set_layers(goo_index(world, id), {layers, mask});
}

void goo_swallow(OozeWorld& world, OozeGooId id, OozeColliderId collider) {
    world->carried_colliders().swallow(goo_index(world, id), world->colliders().index_of(collider));
}

void goo_spit(OozeWorld& world, OozeGooId id, OozeColliderId collider, dvec3 velocity) {
    world->carried_colliders().spit(goo_index(world, id), world->colliders().index_of(collider), velocity);
    world->string_sources().attach_spat(goo_index(world, id), collider, velocity);
}

OozeGooDef goo_get_def(OozeWorld& world, OozeGooId id) {
    const Goo& goo = find_goo(world, id);
    OozeGooDef def = goo.def;
    def.hold = float(goo.controls.hold());
    return def;
}

void goo_tune(OozeWorld& world, OozeGooId id, const OozeGooDef& def) { world->goos().tune(goo_index(world, id), def); }

void goo_redefine(OozeWorld& world, OozeGooId id, const OozeGooDef& def) {
    world->compact();
    world->goos().redefine(goo_index(world, id), def, world->level());
}

void goo_grow(OozeWorld& world, OozeGooId id, float volume) { world->goos().grow(goo_index(world, id), volume); }

void goo_teleport(OozeWorld& world, OozeGooId id, dvec3 position, const std::optional<dvec3>& velocity) {
    world->goos().teleport(goo_index(world, id), position, velocity, world->level());
}

OozeGooId goo_split(OozeWorld& world, OozeGooId id, dvec3 normal, const std::optional<dvec3>& point) {
    return world->goos().split(goo_index(world, id), normal, point, world->level());
}

void goo_merge(OozeWorld& world, OozeGooId id, OozeGooId other) {
    world->goos().merge_on_touch(goo_index(world, id), goo_index(world, other));
}

int32_t goo_add_socket(OozeWorld& world, OozeGooId id, dvec3 direction) {
    return find_goo(world, id).controls.add_socket(world->goos().molds(), direction);
}

OozeSocket goo_get_socket(OozeWorld& world, OozeGooId id, int32_t socket) {
    const int index = goo_index(world, id);
    const GooBodies& goos = world->goos();
    const int count = goos[index].controls.socket_count();
    if (socket < 0 || socket >= count) {
        throw Error(OOZE_BAD_ARGUMENT,
                    fmt::format("there is no socket {}; the goo has {}, numbered from 0", socket, count));
    }
    const BodyState& state = goos.solver().state(index);
    const CharacterInput direction = goos.goo_commands(index).direction;
    const Socket current = state.sockets[socket].normal != vec3(0) ? state.sockets[socket]
                                                                   : resting_socket(direction, socket, state.character);
    const GooBody& body = goos[index].body;
    OozeSocket result{};
    const dvec3 position = motion_of(state.character, body).center + dvec3(current.offset) * body.cell_size;
    store3(position + (position - goos.base_of(index)) * double(goos[index].controls.expression().breath() - 1),
           result.position);
    store3(current.normal, result.normal);
    const vec3 resting = axes_of(state.character) * vec3(direction.sockets[socket].normal);
    store_orientation(mat3_cast(glm::quat(resting, current.normal)) * axes_of(state.character), result.orientation);
    return result;
}

} // namespace ooze::api
