// The methods of OozeGoo2D.
#include "bind/stored_value.h"
#include "plane/goo_2d.h"

namespace godot {

void Goo2DNode::declare_methods(ClassInfo& type) {
    using Run = void (*)(Goo2DNode&, Arguments, const PlaneUnits&);
    const auto add = [&](const char* name, std::vector<ParameterInfo> parameters, const char* help, Run run) {
        type.method<Goo2DNode>(name, std::move(parameters), kNothing, help,
                               [run](Goo2DNode& goo, Arguments given) { run(goo, given, goo.ready().units()); });
    };
    const auto query = [&](const char* name, ScriptType result, const char* help, auto read) {
        type.method<Goo2DNode>(name, {}, result, help, [read](Goo2DNode& goo) {
            const PlaneUnits& units = goo.ready().units();
            return read(goo.state_, units);
        });
    };
    add("move", {{"velocity", kVector2}},
        "Sets the velocity that the goo keeps relative to the ground, until the next call. With [member climbs], the "
        "goo follows that velocity up walls and along ceilings.",
        [](Goo2DNode& goo, Arguments given, const PlaneUnits& units) {
            const vec3 velocity = units.to_metres(given[0].as<vec2>());
            goo.command(ooze_goo_turn, Floats(vec3(glm::sign(velocity.x) * 0.45f, 0, 1))); // the face stays in view
            goo.command(ooze_goo_move, Floats(velocity));
        });
    add("jump", {{"speed", kFloat, Variant(400.0)}}, "Makes the goo jump, if it is standing on anything.",
        [](Goo2DNode& goo, Arguments given, const PlaneUnits& units) {
            goo.command(ooze_goo_jump, given[0].number() / units.pixels_per_metre);
        });
    add("apply_impulse", {{"impulse", kVector2}}, "Applies an impulse, which is spread over the whole goo.",
        [](Goo2DNode& goo, Arguments given, const PlaneUnits& units) {
            goo.command(ooze_goo_apply_impulse,
                        Floats(units.to_metres(given[0].as<vec2>()) * PlaneUnits::kKilogramsPerMass));
        });
    add("poke", {{"point", kVector2}, {"strength", kFloat, Variant(1.0)}},
        "Dents the goo at a point on or near its outline.",
        [](Goo2DNode& goo, Arguments given, const PlaneUnits& units) {
            goo.command(ooze_goo_poke, Doubles(units.to_metres(given[0].as<vec2>())), given[1].number());
        });
    add("teleport", {{"position", kVector2}, {"velocity", kVector2, Variant(vec2(0))}},
        "Moves the goo's centre to a position immediately.",
        [](Goo2DNode& goo, Arguments given, const PlaneUnits& units) {
            goo.command(ooze_goo_teleport, Doubles(units.to_metres(given[0].as<vec2>())),
                        Floats(units.to_metres(given[1].as<vec2>())));
            goo.follow_state(nullptr);
        });
    add("merge", {{"other", object_of("OozeGoo2D")}},
        "[param other] joins this goo once the two touch, and is then freed.",
        [](Goo2DNode& goo, Arguments given, const PlaneUnits&) {
            auto* other = find_as<Goo2DNode>(given[0]);
            if (other == nullptr || &other->ready() != &goo.ready())
                throw GodotError("other must be a goo in the same world");
            goo.command(ooze_goo_merge, other->id_);
        });
    type.method<Goo2DNode>(
        "split", {{"normal", kVector2, Variant(vec2(1, 0))}}, object_of("OozeGoo2D"),
        "Cuts the goo by a line through its centre. The half that the normal points to becomes a new "
        "sibling, with the same properties but no script or children.",
        &Goo2DNode::split);
    query("get_velocity", kVector2, "The velocity of the goo's centre of mass.",
          [](const OozeGooState& state, const PlaneUnits& units) { return units.to_pixels(load3(state.velocity)); });
    type.method<Goo2DNode>("get_gravity", {}, kVector2, "The gravity that acts on the goo.", [](Goo2DNode& goo) {
        const PlaneUnits& units = goo.ready().units();
        return units.to_pixels(goo.gravity());
    });
    query("get_mass", kFloat, "The goo's mass, to compare with a [RigidBody2D]'s. It is about 4 at the default size.",
          [](const OozeGooState& state, const PlaneUnits&) { return state.mass / PlaneUnits::kKilogramsPerMass; });
    query("is_on_floor", kBool, "True if part of the goo rests on a body or on other goo.",
          [](const OozeGooState& state, const PlaneUnits&) { return state.grounded != 0; });
    query("get_bounds", kRect2, "The goo's bounding box.", [](const OozeGooState& state, const PlaneUnits& units) {
        const vec2 low = units.to_pixels(load3(state.min)), high = units.to_pixels(load3(state.max));
        return Rect2{min(low, high), abs(high - low)};
    });
    type.method<Goo2DNode>("save_state", {}, kBytes, "The goo's place, motion, shape and commands as bytes.",
                           [](Goo2DNode& goo) {
                               goo.ready();
                               return stored_bytes_of(goo.save());
                           });
    type.method<Goo2DNode>(
        "load_state", {{"bytes", kBytes}}, kBool,
        "Restores what [method save_state] gave. Returns false for bad bytes, and then changes nothing.",
        [](Goo2DNode& goo, Arguments given) {
            goo.ready();
            goo.load(dictionary_of_stored(given[0], goo.type().name));
            return true;
        });
}

Variant Goo2DNode::split(Arguments given) {
    const PlaneUnits& units = ready().units();
    Variant node = Variant::create(
        "OozeGoo2D",
        {{"name", self().get("name")}, {"modulate", self().get("modulate")}, {"z_index", self().get("z_index")}});
    Goo2DNode& half = *find_as<Goo2DNode>(node);
    half.copy_properties(*this);
    try {
        self().call("add_sibling", node, true);
        if (!half.plane_world_)
            throw GodotError("the parent cannot take a child while it is being set up; use call_deferred");
        command(ooze_goo_split, Floats(units.to_metres(given[0].as<vec2>())), nullptr, &half.id_);
    } catch (const GodotError&) {
        node.call("free");
        throw;
    }
    half.is_stale_ = false;
    half.is_paused_ = is_paused_;
    half.sent_radius_ = sent_radius_;
    half.sent_shape_ = sent_shape_;
    half.share_areas(*this);
    half.follow_state(nullptr);
    follow_state(nullptr);
    return node;
}

} // namespace godot
