#include <fmt/core.h>
#include <ooze/ooze.h>

#include <glm/gtc/quaternion.hpp>

#include "api/arguments.h"
#include "goo/surface.h"

using namespace ooze;
using namespace ooze::api;

namespace {

/// Calls work(the world's goos, this one's index).
template <class Work>
OozeResult with_goo(OozeWorld* world, OozeGooId id, const Work& work) {
    return guarded([&] { work(world_of(world).goos(), world_of(world).goos().index_of(id)); });
}

template <class Work>
OozeResult with_controls(OozeWorld* world, OozeGooId id, const Work& work) {
    return with_goo(world, id, [&](Goos& goos, int index) { work(goos[index].controls); });
}

void store_orientation(const mat3& axes, float* to) {
    const glm::quat turn = quat_cast(axes);
    std::ranges::copy(std::array{turn.x, turn.y, turn.z, turn.w}, to);
}

OozeGooState state_of(Goos& goos, int index) {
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
    state.mass = goo.mass();
    state.cell_size = float(goo.body.cell_size);
    store3(motion.grounded ? character.ground_normal : vec3(0), state.ground_normal);
    store_orientation(axes_of(character), state.orientation);
    store3(character.gaze, state.gaze);
    const vec3 film = tint_of(goo.look, goo.body.radius);
    store3(film * film, state.color);
    state.blink = goo.controls.blink();
    state.eye_count = goo.controls.has_eyes() ? Controls::kEyes : 0;
    state.socket_count = goo.controls.socket_count();
    return state;
}

OozeSocket socket_of(Goos& goos, int index, int number) {
    const int count = goos[index].controls.socket_count();
    if (number < 0 || number >= count)
        throw Error(OOZE_BAD_ARGUMENT,
                    fmt::format("there is no socket {}; the goo has {}, numbered from 0", number, count));
    const BodyState& state = goos.solver().state(index);
    const Direction direction = goos.orders(index).direction;
    const Socket socket = state.sockets[number].normal != vec3(0) ? state.sockets[number]
                                                                  : resting_socket(direction, number, state.character);
    const GooBody& body = goos[index].body;
    OozeSocket placed{};
    store3(motion_of(state.character, body).center + dvec3(socket.offset) * body.cell_size, placed.position);
    store3(socket.normal, placed.normal);
    const vec3 resting = axes_of(state.character) * vec3(direction.sockets[number].normal);
    store_orientation(mat3_cast(glm::quat(resting, socket.normal)) * axes_of(state.character), placed.orientation);
    return placed;
}

} // namespace

void ooze_goo_def_init(OozeGooDef* def, size_t size) { init_def(def, size, settings_of(OOZE_DEF_GOO)); }

OozeResult ooze_goo_create(OozeWorld* world, const OozeGooDef* def, OozeGooId* id) {
    return guarded([&] {
        required(id, "the place for the id") = {};
        *id = world_of(world).goos().add(take_def(def, settings_of(OOZE_DEF_GOO)), world_of(world).level());
    });
}

OozeResult ooze_goo_destroy(OozeWorld* world, OozeGooId id) {
    return discard(world, [&](World& own) { own.goos().remove(own.goos().index_of(id)); });
}

int32_t ooze_goo_exists(OozeWorld* world, OozeGooId id) {
    return world != nullptr && world_of(world).goos().has(id) ? 1 : 0;
}

OozeResult ooze_goo_get_state(OozeWorld* world, OozeGooId id, OozeGooState* state, size_t size) {
    return with_goo(world, id, [&](Goos& goos, int index) { give(state_of(goos, index), state, size); });
}

OozeResult ooze_goo_read_particles(OozeWorld* world, OozeGooId id, const OozeParticle** particles, size_t* count) {
    return with_goo(world, id, [&](Goos& goos, int index) {
        const double cell_size = goos[index].body.cell_size;
        world->particles.clear();
        for (const Particle& particle : goos.solver().read_particles(index)) {
            OozeParticle& lent = world->particles.emplace_back();
            store3(lattice_position(particle) * cell_size, lent.position);
            store3(dvec3(velocity_of(particle)) * cell_size, lent.velocity);
        }
        required(particles, "particles") = world->particles.data();
        required(count, "count") = world->particles.size();
    });
}

OozeResult ooze_goo_read_surface(OozeWorld* world, OozeGooId id, OozeSurface* surface, size_t size) {
    return with_goo(world, id, [&](Goos& goos, int index) {
        const Surface& lent = world->surface =
            surface_of(goos.solver().read_particles(index), goos[index].body.cell_size);
        const double* positions = lent.positions.empty() ? nullptr : &lent.positions[0].x;
        give(OozeSurface{positions, lent.indices.data(), lent.positions.size(), lent.indices.size() / 3,
                         enclosed_volume(lent)},
             surface, size);
    });
}

OozeResult ooze_goo_move(OozeWorld* world, OozeGooId id, const float velocity[3]) {
    return with_controls(world, id,
                         [&](Controls& controls) { controls.move(vector_within(velocity, "velocity", kFast)); });
}

OozeResult ooze_goo_turn(OozeWorld* world, OozeGooId id, const float direction[3]) {
    return with_controls(world, id, [&](Controls& controls) { controls.turn(unit_vector(direction, "direction")); });
}

OozeResult ooze_goo_jump(OozeWorld* world, OozeGooId id, float speed) {
    return with_controls(world, id,
                         [&](Controls& controls) { controls.jump(number_within(speed, "speed", 0, kFast)); });
}

OozeResult ooze_goo_apply_impulse(OozeWorld* world, OozeGooId id, const float impulse[3]) {
    return with_goo(world, id, [&](Goos& goos, int index) {
        const double mass = goos[index].mass();
        goos[index].controls.kick(vector_within(impulse, "impulse", kFast * mass) / mass);
    });
}

OozeResult ooze_goo_set_gravity(OozeWorld* world, OozeGooId id, const float gravity[3]) {
    return with_controls(world, id,
                         [&](Controls& controls) { controls.set_gravity(vector_if_given(gravity, "gravity", 1e4)); });
}

OozeResult ooze_goo_poke(OozeWorld* world, OozeGooId id, const double point[3], float strength) {
    return with_controls(world, id, [&](Controls& controls) {
        controls.poke(vector_within(point, "point", kFar), number_within(strength, "strength", 0, 100));
    });
}

OozeResult ooze_goo_grab(OozeWorld* world, OozeGooId id, const double point[3]) {
    return with_controls(world, id, [&](Controls& controls) { controls.grab(vector_within(point, "point", kFar)); });
}

OozeResult ooze_goo_drag(OozeWorld* world, OozeGooId id, const double point[3]) {
    return with_controls(world, id, [&](Controls& controls) { controls.drag(vector_within(point, "point", kFar)); });
}

OozeResult ooze_goo_release(OozeWorld* world, OozeGooId id) {
    return with_controls(world, id, [](Controls& controls) { controls.release(); });
}

OozeResult ooze_world_add_shape(OozeWorld* world, const OozeMesh* mesh, int32_t* shape) {
    return guarded([&] {
        required(shape, "the place for the shape") = -1;
        *shape = world_of(world).goos().molds().add(required(mesh, "the mesh"));
    });
}

OozeResult ooze_world_release_shape(OozeWorld* world, int32_t shape) {
    return discard(world, [&](World& own) { own.goos().molds().release(shape); });
}

OozeResult ooze_goo_morph(OozeWorld* world, OozeGooId id, int32_t shape, float seconds) {
    return with_goo(
        world, id, [&](Goos& goos, int index) { goos.morph(index, shape, number_within(seconds, "seconds", 0, 1e6)); });
}

OozeResult ooze_goo_set_hold(OozeWorld* world, OozeGooId id, float hold) {
    return with_controls(world, id,
                         [&](Controls& controls) { controls.set_hold(number_within(hold, "hold", 0, kMaxHold)); });
}

OozeResult ooze_goo_set_layers(OozeWorld* world, OozeGooId id, uint32_t layers, uint32_t mask) {
    return with_goo(world, id, [&](Goos& goos, int index) { goos.set_layers(index, {layers, mask}); });
}

OozeResult ooze_goo_swallow(OozeWorld* world, OozeGooId id, OozeColliderId collider) {
    return with_goo(world, id, [&](Goos& /*goos*/, int index) {
        world_of(world).carried_colliders().swallow(index, world_of(world).colliders().index_of(collider));
    });
}

OozeResult ooze_goo_spit(OozeWorld* world, OozeGooId id, OozeColliderId collider, const float velocity[3]) {
    return with_goo(world, id, [&](Goos& /*goos*/, int index) {
        world_of(world).carried_colliders().spit(index, world_of(world).colliders().index_of(collider),
                                                 vector_within(velocity, "velocity", kFast));
    });
}

OozeResult ooze_goo_tune(OozeWorld* world, OozeGooId id, const OozeGooDef* def) {
    return with_goo(world, id,
                    [&](Goos& goos, int index) { goos.tune(index, take_def(def, settings_of(OOZE_DEF_GOO))); });
}

OozeResult ooze_goo_grow(OozeWorld* world, OozeGooId id, float volume) {
    return with_goo(world, id, [&](Goos& goos, int index) {
        goos.grow(index, number_within(volume, "volume", -1e9, 1e9), world_of(world).level());
    });
}

OozeResult ooze_goo_teleport(OozeWorld* world, OozeGooId id, const double position[3], const float velocity[3]) {
    return with_goo(world, id, [&](Goos& goos, int index) {
        goos.teleport(index, vector_within(position, "position", kFar), vector_if_given(velocity, "velocity", kFast),
                      world_of(world).level());
    });
}

OozeResult ooze_goo_split(OozeWorld* world, OozeGooId id, const float normal[3], const double point[3],
                          OozeGooId* half) {
    return with_goo(world, id, [&](Goos& goos, int index) {
        required(half, "the place for the id") = {};
        *half = goos.split(index, unit_vector(normal, "normal"), vector_if_given(point, "point", kFar));
    });
}

OozeResult ooze_goo_merge(OozeWorld* world, OozeGooId id, OozeGooId other) {
    return with_goo(world, id, [&](Goos& goos, int index) { goos.merge_on_touch(index, goos.index_of(other)); });
}

OozeResult ooze_goo_add_socket(OozeWorld* world, OozeGooId id, const float direction[3], int32_t* socket) {
    return with_goo(world, id, [&](Goos& goos, int index) {
        required(socket, "the place for the socket") = -1;
        *socket = goos[index].controls.add_socket(goos.molds(), unit_vector(direction, "direction"));
    });
}

OozeResult ooze_goo_get_socket(OozeWorld* world, OozeGooId id, int32_t socket, OozeSocket* state, size_t size) {
    return with_goo(world, id, [&](Goos& goos, int index) { give(socket_of(goos, index, socket), state, size); });
}
