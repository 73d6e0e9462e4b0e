#include "nodes/soft_body.h"

#include "nodes/presets.h"

namespace godot {

Class SoftBody::declare() {
    Class type = {
        "OozeSoftBody",
        "OozeNode3D",
        "Node3D",
        "A jelly of springs, made from any mesh.",
        "It is far cheaper than [OozeGoo], and keeps its mesh's paint: a surface with no material is clear goo. "
        "The node follows it as it moves and turns. Moving the node, or changing any property but its layers, "
        "makes it anew. Points and directions are global.",
        make_instance<SoftBody>};
    add_settings(type, OOZE_DEF_SOFT, {"shape"});
    type.add_object("mesh", "Mesh", "With one, it takes this form whatever its shape.");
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

void SoftBody::declare_methods(Class& type) {
    using Run = void (*)(SoftBody&, Arguments);
    const auto add = [&](const char* name, std::vector<Parameter> parameters, const char* help, Run run) {
        type.method<SoftBody>(name, std::move(parameters), kNothing, help, run);
    };
    const Parameter point = {"point", kVector3}, radius = {"radius", kFloat, Value(0.0)};
    add("apply_impulse", {{"impulse", kVector3}}, "In N s, shared by all of it.",
        [](SoftBody& soft, Arguments given) { soft.command(ooze_soft_apply_impulse, Floats(given[0].as<vec3>())); });
    add("poke", {point, {"strength", kFloat, Value(1.0)}}, "Dents it near a point. A strength of 1 is a firm finger.",
        [](SoftBody& soft, Arguments given) {
            soft.command(ooze_soft_poke, Doubles(given[0].as<vec3>()), given[1].number());
        });
    add("grab", {point}, "Takes hold of it at a point.",
        [](SoftBody& soft, Arguments given) { soft.command(ooze_soft_grab, Doubles(given[0].as<vec3>())); });
    add("drag", {point}, "Pulls what [method grab] took toward a point.",
        [](SoftBody& soft, Arguments given) { soft.command(ooze_soft_drag, Doubles(given[0].as<vec3>())); });
    add("release", {}, "Lets go.", [](SoftBody& soft, Arguments) { soft.command(ooze_soft_release); });
    add("pin", {point, radius}, "Fixes its points near a place, or else the nearest, where they are.",
        [](SoftBody& soft, Arguments given) {
            soft.command(ooze_soft_pin, Doubles(given[0].as<vec3>()), given[1].number());
        });
    add("unpin", {point, radius}, "Frees them.", [](SoftBody& soft, Arguments given) {
        soft.command(ooze_soft_unpin, Doubles(given[0].as<vec3>()), given[1].number());
    });
    type.method<SoftBody>("get_center", {}, kVector3, "Its centre of mass.",
                          [](SoftBody& soft) { return load3(soft.state().center); });
    type.method<SoftBody>("get_velocity", {}, kVector3, "Of its centre of mass.",
                          [](SoftBody& soft) { return load3(soft.state().velocity); });
    type.method<SoftBody>("get_volume", {}, kFloat, "In cubic metres, as it is now.",
                          [](SoftBody& soft) { return soft.state().volume; });
    type.method<SoftBody>("is_on_floor", {}, kBool, "Whether it rests on anything.",
                          [](SoftBody& soft) { return soft.state().grounded != 0; });
    type.method<SoftBody>("is_sleeping", {}, kBool, "At rest it is not simulated.",
                          [](SoftBody& soft) { return soft.state().asleep != 0; });
}

void SoftBody::changed(const Property& property) {
    if (property.name.starts_with("collision_"))
        needs_layers_ = true;
    else
        rebuild();
}

void SoftBody::build() {
    OozeSoftDef def = default_def(ooze_soft_def_init);
    write_settings(*this, OOZE_DEF_SOFT, OOZE_DEF_SOFT, &def);
    const Transform3D place = placement();
    store(place.origin, def.position);
    store(Quaternion::of(place.rotation()).xyzw, def.orientation);
    def.scale = std::cbrt(std::abs(determinant(place.rows)));
    const Value& mesh = (*this)["mesh"];
    if (!mesh.is_null()) {
        def.shape = OOZE_SOFT_MODEL;
        def.model = world_instance().assets().model(mesh);
    }
    const vec3 sides = !mesh.is_null()              ? mesh.call("get_aabb").as<Aabb>().size
                       : def.shape == OOZE_SOFT_BOX ? load3(def.box)
                                                    : vec3(2 * def.sphere);
    size_ = def.scale * (sides.x + sides.y + sides.z) / 3;
    write_preset((*this)["look"], OOZE_DEF_SOFT, &def, size_);
    if (world_instance().is_preview()) store(vec3(0), def.velocity);
    world().call(ooze_soft_create, &def, &id_);
    if (world_instance().is_preview()) world().call(ooze_soft_pin, id_, Doubles(place.origin), 100 * size_);
}

void SoftBody::tear_down() {
    if (id_.generation != 0) world().call(ooze_soft_destroy, std::exchange(id_, {}));
    to_origin_.reset();
}

void SoftBody::update() {
    if (std::exchange(needs_layers_, false))
        world().call(ooze_soft_set_layers, id_, layers(), (*this)["collision_mask"].as<uint32_t>());
}

void SoftBody::follow_state() {
    state_ = world().get<OozeSoftState>(ooze_soft_get_state, id_);
    bounds_ = Aabb::between(load3(state_.min), load3(state_.max));
    const mat3 rotation = Quaternion{glm::make_vec4(state_.orientation)}.matrix();
    if (!to_origin_) to_origin_ = (placement().origin - load3(state_.center)) * rotation;
    move_node(load3(state_.center) + rotation * *to_origin_, rotation);
}

void SoftBody::draw_stand_in() {
    const vec4 coat = (*this)["coat"].as<Color>().linear();
    const vec3 color = mix(color_of_look((*this)["look"], size_), vec3(coat), coat.a);
    const auto skin = world().get<OozeSkin>(ooze_soft_read_skin, id_);
    stand_in(StandIn::Finish::kWet)
        .show({skin.positions, 3 * skin.vertex_count}, {skin.indices, 3 * skin.triangle_count}, color);
}

} // namespace godot
