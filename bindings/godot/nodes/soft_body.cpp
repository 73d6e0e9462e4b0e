#include "nodes/soft_body.h"

#include "nodes/presets.h"

namespace godot {

ClassInfo SoftBodyNode::declare() {
    ClassInfo type = {
        "OozeSoftBody",
        "OozeNode3D",
        "Node3D",
        "A jelly of springs, made from any mesh.",
        "A soft body is far cheaper than [OozeGoo], and keeps its mesh's colours and textures; a surface with no "
        "material is clear goo. The node follows the body's position and rotation. Moving the node, or changing any "
        "property but the collision layers, recreates the body. Points and directions are global.",
        make_instance<SoftBodyNode>};
    add_settings(type, OOZE_DEF_SOFT, {"shape"});
    type.add_object("mesh", "Mesh", "If set, the body takes this mesh's form, whatever [member shape] says.");
    add_settings(type, OOZE_DEF_SOFT, {"box as size", "sphere as radius", "rounding", "divisions", "max_points"});
    add_look(type);
    add_settings(type, OOZE_DEF_SOFT, {"color as coat"});
    type.group = "Motion";
    add_settings(type, OOZE_DEF_SOFT, {"mass", "stiffness", "damping", "friction", "velocity as initial_velocity"});
    add_layers(type, OOZE_DEF_SOFT);
    add_contact_signals(type);
    declare_methods(type);
    return type;
}

void SoftBodyNode::declare_methods(ClassInfo& type) {
    using Run = void (*)(SoftBodyNode&, Arguments);
    const auto add = [&](const char* name, std::vector<ParameterInfo> parameters, const char* help, Run run) {
        type.method<SoftBodyNode>(name, std::move(parameters), kNothing, help, run);
    };
    const ParameterInfo point = {"point", kVector3}, radius = {"radius", kFloat, Variant(0.0)};
    add("apply_impulse", {{"impulse", kVector3}}, "Applies an impulse, in N s, spread over the whole body.",
        [](SoftBodyNode& soft, Arguments given) {
            soft.command(ooze_soft_apply_impulse, Floats(given[0].as<vec3>()));
        });
    add("poke", {point, {"strength", kFloat, Variant(1.0)}},
        "Dents the body near a point. A strength of 1 is a firm finger.", [](SoftBodyNode& soft, Arguments given) {
            soft.command(ooze_soft_poke, Doubles(given[0].as<vec3>()), given[1].number());
        });
    add("grab", {point}, "Takes hold of the body at a point.",
        [](SoftBodyNode& soft, Arguments given) { soft.command(ooze_soft_grab, Doubles(given[0].as<vec3>())); });
    add("drag", {point}, "Pulls the part held by [method grab] toward a point.",
        [](SoftBodyNode& soft, Arguments given) { soft.command(ooze_soft_drag, Doubles(given[0].as<vec3>())); });
    add("release", {}, "Ends a [method grab].", [](SoftBodyNode& soft, Arguments) { soft.command(ooze_soft_release); });
    add("pin", {point, radius},
        "Fixes in place the body's points within [param radius] metres of a point, or else the nearest one.",
        [](SoftBodyNode& soft, Arguments given) {
            soft.command(ooze_soft_pin, Doubles(given[0].as<vec3>()), given[1].number());
        });
    add("unpin", {point, radius}, "Frees the points that [method pin] would fix with the same arguments.",
        [](SoftBodyNode& soft, Arguments given) {
            soft.command(ooze_soft_unpin, Doubles(given[0].as<vec3>()), given[1].number());
        });
    type.method<SoftBodyNode>("get_center", {}, kVector3, "The centre of mass.",
                              [](SoftBodyNode& soft) { return load3(soft.state().center); });
    type.method<SoftBodyNode>("get_velocity", {}, kVector3, "The velocity of the centre of mass, in m/s.",
                              [](SoftBodyNode& soft) { return load3(soft.state().velocity); });
    type.method<SoftBodyNode>("get_volume", {}, kFloat, "The current volume, in cubic metres.",
                              [](SoftBodyNode& soft) { return soft.state().volume; });
    type.method<SoftBodyNode>("is_on_floor", {}, kBool, "Whether the body rests on anything.",
                              [](SoftBodyNode& soft) { return soft.state().grounded != 0; });
    type.method<SoftBodyNode>("is_sleeping", {}, kBool, "Whether the body is at rest, and so not simulated.",
                              [](SoftBodyNode& soft) { return soft.state().asleep != 0; });
}

void SoftBodyNode::changed(const PropertyInfo& property) {
    if (property.name.starts_with("collision_"))
        needs_layers_ = true;
    else
        rebuild();
}

void SoftBodyNode::build() {
    OozeSoftDef def = default_def(ooze_soft_def_init);
    write_settings(*this, OOZE_DEF_SOFT, OOZE_DEF_SOFT, &def);
    const Transform3D transform = global_transform();
    store(transform.origin, def.position);
    store(Quaternion::of(transform.rotation()).xyzw, def.orientation);
    def.scale = std::cbrt(std::abs(determinant(transform.rows)));
    const Variant& mesh = (*this)["mesh"];
    if (!mesh.is_null()) {
        def.shape = OOZE_SOFT_MODEL;
        def.model = world_instance().assets().model(mesh);
    }
    const vec3 sides = !mesh.is_null()              ? mesh.call("get_aabb").as<GodotAabb>().size
                       : def.shape == OOZE_SOFT_BOX ? load3(def.box)
                                                    : vec3(2 * def.sphere);
    size_ = def.scale * (sides.x + sides.y + sides.z) / 3;
    write_preset((*this)["look"], OOZE_DEF_SOFT, &def, size_);
    if (world_instance().is_preview()) store(vec3(0), def.velocity);
    world().call(ooze_soft_create, &def, &id_);
    if (world_instance().is_preview()) world().call(ooze_soft_pin, id_, Doubles(transform.origin), 100 * size_);
}

void SoftBodyNode::tear_down() {
    if (id_.generation != 0) world().call(ooze_soft_destroy, std::exchange(id_, {}));
    to_origin_.reset();
}

void SoftBodyNode::update() {
    if (std::exchange(needs_layers_, false))
        world().call(ooze_soft_set_layers, id_, layers(), (*this)["collision_mask"].as<uint32_t>());
}

void SoftBodyNode::follow_state() {
    state_ = world().get<OozeSoftState>(ooze_soft_get_state, id_);
    bounds_ = GodotAabb::between(load3(state_.min), load3(state_.max));
    const mat3 rotation = Quaternion{glm::make_vec4(state_.orientation)}.matrix();
    if (!to_origin_) to_origin_ = (global_transform().origin - load3(state_.center)) * rotation;
    move_node(load3(state_.center) + rotation * *to_origin_, rotation);
}

void SoftBodyNode::update_fallback_meshes() {
    const vec4 coat = (*this)["coat"].as<Color>().linear();
    const vec3 color = mix(color_of_look((*this)["look"], size_), vec3(coat), coat.a);
    const auto skin = world().get<OozeSkin>(ooze_soft_read_skin, id_);
    fallback_mesh(FallbackMesh::Finish::kWet)
        .show({skin.positions, 3 * skin.vertex_count}, {skin.indices, 3 * skin.triangle_count}, color);
}

} // namespace godot
