// The methods of OozeGoo.
#include "nodes/goo.h"
#include "nodes/method_table.h"

namespace godot {
namespace {

Floats floats_of(const Variant& vector) { return Floats(vector.as<vec3>()); }

} // namespace

void GooNode::declare_methods(ClassInfo& type) {
    using Run = void (*)(GooNode&, Arguments);
    const auto add = [&](const char* name, std::vector<ParameterInfo> parameters, const char* help, Run run) {
        type.method<GooNode>(name, std::move(parameters), kNothing, help, run);
    };
    add_goo_methods<GooNode>(type);
    add("morph_to_mesh", {{"mesh", object_of("Mesh")}, {"seconds", kFloat, Variant(0.0)}},
        "Flows into the shape of a mesh. The first use of each mesh is slow.", [](GooNode& goo, Arguments given) {
            if (given[0].is_null()) throw GodotError("mesh is null");
            goo.prepared_world();
            goo.command(ooze_goo_morph, goo.world_instance().assets().shape(given[0]), given[1].number());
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
    type.method<GooNode>(
        "get_absorption_at", {{"point", kVector3}}, kVector3,
        "The absorption of red, green and blue light, per metre, in the goo that is nearest to a point.",
        [](GooNode& goo, Arguments given) {
            OozeGooColor color;
            goo.command(ooze_goo_get_color, Doubles(given[0].as<vec3>()), &color);
            return load3(color.absorption);
        });
    type.method<GooNode>(
        "get_stain_at", {{"point", kVector3}}, kFloat,
        "The freshness of this goo's stain at a point on a collider, from 0 to 1.", [](GooNode& goo, Arguments given) {
            const auto hit =
                goo.prepared_world().get<OozeStainHit>(ooze_world_find_stain, Doubles(given[0].as<vec3>()));
            return packed_id(hit.goo) == packed_id(goo.id_) ? hit.freshness : 0.0f;
        });
    type.method<GooNode>("get_trail_at", {{"point", kVector3}}, kFloat,
                         "The freshness of this goo's trail at a point on the ground, from 0 to 1.",
                         [](GooNode& goo, Arguments given) {
                             return goo.trail_.freshness_at(goo.prepared_world(), given[0].as<vec3>());
                         });
}

OozeColliderId GooNode::collider_of(const Variant& node) {
    prepared_world();
    world_instance().add_new_nodes();
    const NodeCollider* found = world_instance().level().find(node.id());
    if (found == nullptr || !found->exists())
        throw GodotError("the body must be in the same world, with a collision shape");
    return found->collider();
}

Variant GooNode::make_half() const {
    Variant node = Variant::create("OozeGoo", {{"name", self().get("name")}});
    GooNode& half = *find_as<GooNode>(node);
    half.copy_properties(*this);
    half.source_path_ = source_path_.empty() ? self().call("get_path").text() : source_path_;
    return node;
}

Variant GooNode::split(Arguments given) {
    prepared_world();
    Variant node = make_half();
    GooNode& half = *find_as<GooNode>(node);
    try {
        self().call("add_sibling", node, true);
        if (!half.belongs_to(world_instance()))
            throw GodotError("the parent cannot take a child while it is being set up; use call_deferred");
        world().call(ooze_goo_split, id_, floats_of(given[0]), nullptr, &half.id_);
    } catch (const GodotError&) {
        node.call("queue_free");
        if (!node.call("get_parent").is_null()) node.call("get_parent").call("remove_child", node);
        throw;
    }
    half.is_tuning_dirty_ = false;
    half.adopt();
    half.share_flags(*this);
    half.share_areas(*this);
    note_history();
    follow_state();
    return node;
}

void GooNode::merge(Arguments given) {
    GooNode* other = find_as<GooNode>(given[0]);
    if (other == nullptr) throw GodotError("other is null");
    if (&other->prepared_world() != &prepared_world()) throw GodotError("the other goo is in another world");
    command(ooze_goo_merge, other->id_);
}

} // namespace godot
