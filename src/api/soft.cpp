#include <ooze/ooze.h>

#include "api/arguments.h"
#include "api/skins.h"

using namespace ooze;
using namespace ooze::api;

namespace {

template <class Work>
OozeResult with_body(OozeWorld* world, OozeSoftId id, const Work& work) {
    return guarded([&] {
        Softs& softs = world_of(world).softs();
        work(softs.solver()[softs.index_of(id)]);
    });
}

OozeResult set_pinned(OozeWorld* world, OozeSoftId id, const double point[3], float radius, bool is_pinned) {
    return with_body(world, id, [&](soft::Body& body) {
        body.pin(vector_within(point, "point", kFar), number_within(radius, "radius", 0, 1e30), is_pinned);
    });
}

} // namespace

void ooze_soft_def_init(OozeSoftDef* def, size_t size) { init_def(def, size, settings_of(OOZE_DEF_SOFT)); }

OozeResult ooze_soft_create(OozeWorld* world, const OozeSoftDef* def, OozeSoftId* id) {
    return guarded([&] {
        required(id, "the place for the id") = {};
        *id = world_of(world).softs().add(take_def(def, settings_of(OOZE_DEF_SOFT)));
    });
}

OozeResult ooze_soft_destroy(OozeWorld* world, OozeSoftId id) {
    return discard(world, [&](World& own) { own.remove_soft(id); });
}

OozeResult ooze_soft_get_state(OozeWorld* world, OozeSoftId id, OozeSoftState* state, size_t size) {
    return with_body(world, id, [&](const soft::Body& body) {
        const glm::quat turn = body.orientation();
        OozeSoftState made = {.volume = body.volume(),
                              .mass = body.settings().mass,
                              .orientation = {turn.x, turn.y, turn.z, turn.w},
                              .grounded = body.is_grounded ? 1 : 0,
                              .asleep = body.is_asleep ? 1 : 0};
        store3(body.origin() + dvec3(body.center()), made.center);
        store3(body.bounds().low, made.min);
        store3(body.bounds().high, made.max);
        store3(body.velocity(), made.velocity);
        give(made, state, size);
    });
}

OozeResult ooze_soft_get_network(OozeWorld* world, OozeSoftId id, OozeSoftNetwork* network, size_t size) {
    return with_body(world, id, [&](const soft::Body& body) {
        const soft::Form& form = body.form();
        const auto count = [&](soft::Role role) {
            return int32_t(std::ranges::count(form.network.springs, role, &soft::Spring::role));
        };
        give(OozeSoftNetwork{.spring_constant = body.spring_constant(),
                             .points = int32_t(form.hull.points.size()),
                             .is_coarser = form.is_cage ? 1 : 0,
                             .caps = form.caps,
                             .edge_springs = count(soft::Role::kEdge),
                             .face_springs = count(soft::Role::kAcross),
                             .braces = count(soft::Role::kBrace)},
             network, size);
    });
}

OozeResult ooze_soft_read_skin(OozeWorld* world, OozeSoftId id, OozeSkin* skin, size_t size) {
    return with_body(world, id, [&](const soft::Body& body) {
        const Softs& softs = world_of(world).softs();
        const int index = softs.index_of(id);
        const Model& model = world_of(world).models().get(softs.skin(index).kind->model);
        give(lend_skin(*world, model, softs.carried(index), body.origin()), skin, size);
    });
}

OozeResult ooze_soft_apply_impulse(OozeWorld* world, OozeSoftId id, const float impulse[3]) {
    return with_body(world, id, [&](soft::Body& body) {
        body.add_velocity(vector_within(impulse, "impulse", kFast * body.settings().mass) / body.settings().mass);
    });
}

OozeResult ooze_soft_poke(OozeWorld* world, OozeSoftId id, const double point[3], float strength) {
    return with_body(world, id, [&](soft::Body& body) {
        body.poke(vector_within(point, "point", kFar), float(number_within(strength, "strength", 0, 100)));
    });
}

OozeResult ooze_soft_pin(OozeWorld* world, OozeSoftId id, const double point[3], float radius) {
    return set_pinned(world, id, point, radius, true);
}

OozeResult ooze_soft_unpin(OozeWorld* world, OozeSoftId id, const double point[3], float radius) {
    return set_pinned(world, id, point, radius, false);
}

OozeResult ooze_soft_grab(OozeWorld* world, OozeSoftId id, const double point[3]) {
    return with_body(world, id, [&](soft::Body& body) { body.grab(vector_within(point, "point", kFar)); });
}

OozeResult ooze_soft_drag(OozeWorld* world, OozeSoftId id, const double point[3]) {
    return with_body(world, id, [&](soft::Body& body) {
        if (!body.is_grabbed())
            throw Error(OOZE_BAD_ARGUMENT, "this soft body is not held; call ooze_soft_grab() first");
        body.drag(vector_within(point, "point", kFar));
    });
}

OozeResult ooze_soft_release(OozeWorld* world, OozeSoftId id) {
    return with_body(world, id, [](soft::Body& body) { body.release(); });
}

OozeResult ooze_soft_set_layers(OozeWorld* world, OozeSoftId id, uint32_t layers, uint32_t mask) {
    return with_body(world, id, [&](soft::Body& body) {
        body.layers = {layers, mask};
        world_of(world).softs().solver().disturb(body.bounds());
        world_of(world).goos().disturb(body.bounds());
    });
}
