// What scripts may ask of goo.
#include "nodes/goo.h"

namespace godot {
namespace {

Floats floats_of(const Value& vector) { return Floats(vector.as<vec3>()); }
Doubles doubles_of(const Value& vector) { return Doubles(vector.as<vec3>()); }

} // namespace

void Goo::declare_commands(Class& type) {
    using Run = void (*)(Goo&, Arguments);
    const auto add = [&](const char* name, std::vector<Parameter> parameters, const char* help, Run run) {
        type.method<Goo>(name, std::move(parameters), kNothing, help, run);
    };
    add("move", {{"velocity", kVector3}},
        "The velocity to keep over the ground, until the next call. It turns to face that way.",
        [](Goo& goo, Arguments given) { goo.command(ooze_goo_move, floats_of(given[0])); });
    add("turn", {{"direction", kVector3}}, "Faces this way, whichever way it moves.",
        [](Goo& goo, Arguments given) { goo.command(ooze_goo_turn, floats_of(given[0])); });
    add("jump", {{"speed", kFloat, Value(4.0)}},
        "Leaps at this upward speed if it stands on anything. Call it when the button is pressed.",
        [](Goo& goo, Arguments given) { goo.command(ooze_goo_jump, given[0].number()); });
    add("apply_impulse", {{"impulse", kVector3}}, "In N s, shared by all of it.",
        [](Goo& goo, Arguments given) { goo.command(ooze_goo_apply_impulse, floats_of(given[0])); });
    add("set_gravity", {{"gravity", kVector3}}, "Gives it a gravity of its own, and so its own up.",
        [](Goo& goo, Arguments given) { goo.command(ooze_goo_set_gravity, floats_of(given[0])); });
    add("poke", {{"point", kVector3}, {"strength", kFloat, Value(1.0)}},
        "Dents it near a point. A strength of 1 is a firm finger.",
        [](Goo& goo, Arguments given) { goo.command(ooze_goo_poke, doubles_of(given[0]), given[1].number()); });
    add("grab", {{"point", kVector3}}, "Takes hold of it at a point.",
        [](Goo& goo, Arguments given) { goo.command(ooze_goo_grab, doubles_of(given[0])); });
    add("drag", {{"point", kVector3}}, "Pulls what [method grab] took toward a point.",
        [](Goo& goo, Arguments given) { goo.command(ooze_goo_drag, doubles_of(given[0])); });
    add("release", {}, "Lets go. It keeps its speed, so it can be thrown.",
        [](Goo& goo, Arguments) { goo.command(ooze_goo_release); });
    add("morph", {{"shape", kInt}, {"seconds", kFloat, Value(0.0)}},
        "Flows into one of [enum Shape]. 0 seconds suits its size.",
        [](Goo& goo, Arguments given) { goo.command(ooze_goo_morph, given[0].integer(), given[1].number()); });
    add("morph_to_mesh", {{"mesh", object_of("Mesh")}, {"seconds", kFloat, Value(0.0)}},
        "Flows into the shape of a mesh. The first use of each mesh is slow.", [](Goo& goo, Arguments given) {
            if (given[0].is_null()) throw Failure("mesh is null");
            goo.ready_world();
            goo.command(ooze_goo_morph, goo.world_instance().assets().shape(given[0]), given[1].number());
        });
    add("grow", {{"volume", kFloat}}, "Adds this many cubic metres all over it, or takes them if it is negative.",
        [](Goo& goo, Arguments given) {
            goo.command(ooze_goo_grow, given[0].number());
            goo.follow_state();
        });
    add("teleport", {{"position", kVector3}, {"velocity", kVector3, Value(vec3(0))}},
        "Puts its centre there, with this velocity.", [](Goo& goo, Arguments given) {
            goo.command(ooze_goo_teleport, doubles_of(given[0]), floats_of(given[1]));
            goo.follow_state();
        });
    add("swallow", {{"body", object_of("RigidBody3D")}}, "Draws a body in, and carries it.",
        [](Goo& goo, Arguments given) { goo.command(ooze_goo_swallow, goo.collider_of(given[0])); });
    add("spit", {{"body", object_of("RigidBody3D")}, {"velocity", kVector3}},
        "Sends a swallowed body off, at a velocity relative to its own.",
        [](Goo& goo, Arguments given) { goo.command(ooze_goo_spit, goo.collider_of(given[0]), floats_of(given[1])); });
    type.method<Goo>(
        "split", {{"normal", kVector3, Value(vec3(1, 0, 0))}}, object_of("OozeGoo"),
        "Cuts it by a plane through its centre. What lies along the normal becomes a new sibling, with the "
        "same properties but no script or children.",
        &Goo::split);
    type.method<Goo>("merge", {{"other", object_of("OozeGoo")}}, kNothing,
                     "The other joins it once they touch, and is then freed.", &Goo::merge);
}

void Goo::declare_state(Class& type) {
    using Read = Value (*)(const OozeGooState&);
    const auto add = [&](const char* name, Type result, const char* help, Read read) {
        type.method<Goo>(name, {}, result, help, [read](Goo& goo) { return read(goo.state()); });
    };
    add("get_center", kVector3, "Its centre of mass. On the GPU, this and the rest of its state are two steps old.",
        [](const OozeGooState& state) { return Value(load3(state.center)); });
    add("get_velocity", kVector3, "Of its centre of mass.",
        [](const OozeGooState& state) { return Value(load3(state.velocity)); });
    add("get_orientation", kQuaternion, "Of its shape, whose front is +Z.",
        [](const OozeGooState& state) { return Value(Quaternion{glm::make_vec4(state.orientation)}); });
    add("get_mass", kFloat, "In kilograms.", [](const OozeGooState& state) { return Value(state.mass); });
    add("get_particle_count", kInt, "What it costs goes with this.",
        [](const OozeGooState& state) { return Value(state.particle_count); });
    add("is_on_floor", kBool, "Whether some of it rests on anything.",
        [](const OozeGooState& state) { return Value(state.grounded != 0); });
    add("get_floor_normal", kVector3, "Zero in the air.",
        [](const OozeGooState& state) { return Value(load3(state.ground_normal)); });
    add("is_sleeping", kBool, "At rest it is not simulated.",
        [](const OozeGooState& state) { return Value(state.asleep != 0); });
    type.method<Goo>("get_depth", {{"point", kVector3}}, kFloat, "Metres from a point to its surface: positive inside.",
                     [](Goo& goo, Arguments given) {
                         double depth = 0;
                         goo.command(ooze_goo_get_depth, doubles_of(given[0]), &depth);
                         return depth;
                     });
    type.method<Goo>(
        "get_trail_at", {{"point", kVector3}}, kFloat, "How fresh its trail is at a point on the ground, from 0 to 1.",
        [](Goo& goo, Arguments given) { return goo.trail_.freshness_at(goo.ready_world(), given[0].as<vec3>()); });
}

OozeColliderId Goo::collider_of(const Value& node) {
    ready_world();
    world_instance().catch_up();
    const OozeColliderId collider = world_instance().level().collider_of(node.id());
    if (collider.generation == 0) throw Failure("the body must be in the same world, with a collision shape");
    return collider;
}

Value Goo::split(Arguments given) {
    ready_world();
    Value node = Value::create("OozeGoo", {{"name", self().get("name")}});
    Goo& half = *find_as<Goo>(node);
    for (size_t i = 0; i < type().properties.size(); ++i) half.assign(i, value(i));
    try {
        self().call("add_sibling", node, true);
        if (!half.lives_in(world_instance()))
            throw Failure("its parent takes no child while it is being set up; use call_deferred");
        world().call(ooze_goo_split, id_, floats_of(given[0]), nullptr, &half.id_);
    } catch (const Failure&) {
        node.call("queue_free");
        node.call("hide");
        throw;
    }
    half.needs_tuning_ = false;
    half.adopt();
    follow_state();
    return node;
}

void Goo::merge(Arguments given) {
    Goo* other = find_as<Goo>(given[0]);
    if (other == nullptr) throw Failure("other is null");
    if (&other->ready_world() != &ready_world()) throw Failure("the other goo is in another world");
    command(ooze_goo_merge, other->id_);
}

} // namespace godot
