// The methods of OozeGoo.
#include "nodes/goo.h"

namespace godot {
namespace {

Floats floats_of(const Variant& vector) { return Floats(vector.as<vec3>()); }
Doubles doubles_of(const Variant& vector) { return Doubles(vector.as<vec3>()); }

} // namespace

void GooNode::declare_commands(ClassInfo& type) {
    using Run = void (*)(GooNode&, Arguments);
    const auto add = [&](const char* name, std::vector<ParameterInfo> parameters, const char* help, Run run) {
        type.method<GooNode>(name, std::move(parameters), kNothing, help, run);
    };
    add("move", {{"velocity", kVector3}},
        "Sets the velocity to keep over the ground, in m/s, until the next call. The goo turns to face that way.",
        [](GooNode& goo, Arguments given) { goo.command(ooze_goo_move, floats_of(given[0])); });
    add("turn", {{"direction", kVector3}}, "Turns the goo to face a direction, whichever way it moves.",
        [](GooNode& goo, Arguments given) { goo.command(ooze_goo_turn, floats_of(given[0])); });
    add("jump", {{"speed", kFloat, Variant(4.0)}},
        "Jumps at this upward speed, in m/s, if the goo stands on anything. Call it when the button is pressed.",
        [](GooNode& goo, Arguments given) { goo.command(ooze_goo_jump, given[0].number()); });
    add("apply_impulse", {{"impulse", kVector3}}, "Applies an impulse, in N s, spread over the whole goo.",
        [](GooNode& goo, Arguments given) { goo.command(ooze_goo_apply_impulse, floats_of(given[0])); });
    add("set_gravity", {{"gravity", kVector3}}, "Gives the goo its own gravity, in m/s^2, and so its own up direction.",
        [](GooNode& goo, Arguments given) { goo.command(ooze_goo_set_gravity, floats_of(given[0])); });
    add("poke", {{"point", kVector3}, {"strength", kFloat, Variant(1.0)}},
        "Dents the goo near a point. A strength of 1 is a firm finger.",
        [](GooNode& goo, Arguments given) { goo.command(ooze_goo_poke, doubles_of(given[0]), given[1].number()); });
    add("grab", {{"point", kVector3}}, "Takes hold of the goo at a point.",
        [](GooNode& goo, Arguments given) { goo.command(ooze_goo_grab, doubles_of(given[0])); });
    add("drag", {{"point", kVector3}}, "Pulls the part held by [method grab] toward a point.",
        [](GooNode& goo, Arguments given) { goo.command(ooze_goo_drag, doubles_of(given[0])); });
    add("release", {}, "Ends a [method grab]. The goo keeps its velocity, so it can be thrown.",
        [](GooNode& goo, Arguments) { goo.command(ooze_goo_release); });
    add("morph", {{"shape", kInt}, {"seconds", kFloat, Variant(0.0)}},
        "Flows into one of [enum Shape]. With 0 seconds, the duration suits the goo's size.",
        [](GooNode& goo, Arguments given) { goo.command(ooze_goo_morph, given[0].integer(), given[1].number()); });
    add("morph_to_mesh", {{"mesh", object_of("Mesh")}, {"seconds", kFloat, Variant(0.0)}},
        "Flows into the shape of a mesh. The first use of each mesh is slow.", [](GooNode& goo, Arguments given) {
            if (given[0].is_null()) throw GodotError("mesh is null");
            goo.ready_world();
            goo.command(ooze_goo_morph, goo.world_instance().assets().shape(given[0]), given[1].number());
        });
    add("grow", {{"volume", kFloat}},
        "Adds this many cubic metres all over the goo. A negative volume shrinks the goo.",
        [](GooNode& goo, Arguments given) {
            goo.command(ooze_goo_grow, given[0].number());
            goo.follow_state();
        });
    add("teleport", {{"position", kVector3}, {"velocity", kVector3, Variant(vec3(0))}},
        "Moves the goo's centre to a position, and sets its velocity in m/s.", [](GooNode& goo, Arguments given) {
            goo.command(ooze_goo_teleport, doubles_of(given[0]), floats_of(given[1]));
            goo.follow_state();
        });
    add("swallow", {{"body", object_of("RigidBody3D")}}, "Draws a body into the goo, which then carries it.",
        [](GooNode& goo, Arguments given) { goo.command(ooze_goo_swallow, goo.collider_of(given[0])); });
    add("spit", {{"body", object_of("RigidBody3D")}, {"velocity", kVector3}},
        "Ejects a swallowed body, at a velocity in m/s relative to the goo's.", [](GooNode& goo, Arguments given) {
            goo.command(ooze_goo_spit, goo.collider_of(given[0]), floats_of(given[1]));
        });
    type.method<GooNode>("split", {{"normal", kVector3, Variant(vec3(1, 0, 0))}}, object_of("OozeGoo"),
                         "Cuts the goo by a plane through its centre. The half that the normal points to becomes a new "
                         "sibling, with the same properties but no script or children.",
                         &GooNode::split);
    type.method<GooNode>("merge", {{"other", object_of("OozeGoo")}}, kNothing,
                         "[param other] joins this goo once the two touch, and is then freed.", &GooNode::merge);
}

void GooNode::declare_state(ClassInfo& type) {
    using Read = Variant (*)(const OozeGooState&);
    const auto add = [&](const char* name, ScriptType result, const char* help, Read read) {
        type.method<GooNode>(name, {}, result, help, [read](GooNode& goo) { return read(goo.state()); });
    };
    add("get_center", kVector3, "The centre of mass. On the GPU back end, all of the goo's state is two steps old.",
        [](const OozeGooState& state) { return Variant(load3(state.center)); });
    add("get_velocity", kVector3, "The velocity of the centre of mass, in m/s.",
        [](const OozeGooState& state) { return Variant(load3(state.velocity)); });
    add("get_orientation", kQuaternion, "The orientation of the goo's shape, whose front is +Z.",
        [](const OozeGooState& state) { return Variant(Quaternion{glm::make_vec4(state.orientation)}); });
    add("get_mass", kFloat, "The mass, in kilograms.", [](const OozeGooState& state) { return Variant(state.mass); });
    add("get_particle_count", kInt, "The number of particles, which the cost of simulation grows with.",
        [](const OozeGooState& state) { return Variant(state.particle_count); });
    add("is_on_floor", kBool, "Whether any part of the goo rests on something.",
        [](const OozeGooState& state) { return Variant(state.grounded != 0); });
    add("get_floor_normal", kVector3, "The normal of the ground under the goo, or zero in the air.",
        [](const OozeGooState& state) { return Variant(load3(state.ground_normal)); });
    add("is_sleeping", kBool, "Whether the goo is at rest, and so not simulated.",
        [](const OozeGooState& state) { return Variant(state.asleep != 0); });
    type.method<GooNode>("get_depth", {{"point", kVector3}}, kFloat,
                         "The distance from a point to the goo's surface, in metres: positive inside.",
                         [](GooNode& goo, Arguments given) {
                             double depth = 0;
                             goo.command(ooze_goo_get_depth, doubles_of(given[0]), &depth);
                             return depth;
                         });
    type.method<GooNode>(
        "get_trail_at", {{"point", kVector3}}, kFloat,
        "The freshness of this goo's trail at a point on the ground, from 0 to 1.",
        [](GooNode& goo, Arguments given) { return goo.trail_.freshness_at(goo.ready_world(), given[0].as<vec3>()); });
}

OozeColliderId GooNode::collider_of(const Variant& node) {
    ready_world();
    world_instance().add_new_nodes();
    const OozeColliderId collider = world_instance().level().collider_of(node.id());
    if (collider.generation == 0) throw GodotError("the body must be in the same world, with a collision shape");
    return collider;
}

Variant GooNode::split(Arguments given) {
    ready_world();
    Variant node = Variant::create("OozeGoo", {{"name", self().get("name")}});
    GooNode& half = *find_as<GooNode>(node);
    for (size_t i = 0; i < type().properties.size(); ++i) half.assign(i, value(i));
    try {
        self().call("add_sibling", node, true);
        if (!half.belongs_to(world_instance()))
            throw GodotError("the parent cannot take a child while it is being set up; use call_deferred");
        world().call(ooze_goo_split, id_, floats_of(given[0]), nullptr, &half.id_);
    } catch (const GodotError&) {
        node.call("queue_free");
        node.call("hide");
        throw;
    }
    half.needs_tuning_ = false;
    half.adopt();
    follow_state();
    return node;
}

void GooNode::merge(Arguments given) {
    GooNode* other = find_as<GooNode>(given[0]);
    if (other == nullptr) throw GodotError("other is null");
    if (&other->ready_world() != &ready_world()) throw GodotError("the other goo is in another world");
    command(ooze_goo_merge, other->id_);
}

} // namespace godot
