#include "nodes/soft_body.h"

#include "nodes/method_table.h"
#include "nodes/presets.h"

namespace godot {

ClassInfo SoftBodyNode::declare() {
    ClassInfo type = {
        "OozeSoftBody",
        "OozeNode3D",
        "Node3D",
        "A jelly of springs, made from any mesh.",
        "A soft body is far cheaper than [OozeGoo], and keeps its mesh's colours and textures; a surface with no "
        "material is clear goo. The node follows the body's position and rotation. Moving the node teleports the body, "
        "with its pins. Points and directions are global.",
        make_instance<SoftBodyNode>};
    add_settings(type, OOZE_DEF_SOFT, "Body");
    type.add_object("mesh", "Mesh", "If set, the body takes this mesh's form, whatever [member shape] says.");
    add_look(type);
    add_group(type, OOZE_DEF_SOFT, "Motion");
    add_group(type, OOZE_DEF_SOFT, "Collision");
    declare_dynamics(type);
    add_contact_signals(type);
    add_soft_methods<SoftBodyNode>(type);
    return type;
}

void SoftBodyNode::changed(const PropertyInfo& property) {
    if (!is_shared_property(property)) rebuild_with_state();
}

void SoftBodyNode::on_node_moved(const Transform3D& before) {
    const Transform3D now = global_transform();
    const float growth = determinant(now.rows) / determinant(before.rows);
    if (!(std::abs(growth - 1) < 1e-3f)) {
        // The new body is loaded at the old place, and is then moved.
        place_node(before);
        rebuild_with_state();
        return place_node(now);
    }
    const mat3 rotation = now.rotation();
    const float moved = distance(now.origin, before.origin) + size_ * (distance(rotation[0], before.rotation()[0]) +
                                                                       distance(rotation[1], before.rotation()[1]));
    if (moved < 1e-5f * (1 + length(now.origin))) return;
    const Quaternion orientation = Quaternion::of(rotation);
    const Floats rest(vec3(0));
    world().call(ooze_soft_teleport, id_, Doubles(now.origin - rotation * to_origin_.value_or(vec3(0))),
                 value_ptr(orientation.xyzw), note_move_and_is_held() ? rest.values : nullptr);
    follow_state();
}

void SoftBodyNode::build() {
    OozeSoftDef def = default_def(ooze_soft_def_init);
    write_settings(*this, OOZE_DEF_SOFT, OOZE_DEF_SOFT, &def);
    const Transform3D transform = global_transform();
    store(transform.origin, def.position);
    write_layers(def);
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

void SoftBodyNode::follow_state() {
    state_ = world().get<OozeSoftState>(ooze_soft_get_state, id_);
    const mat3 rotation = Quaternion{glm::make_vec4(state_.orientation)}.matrix();
    if (!to_origin_) to_origin_ = (global_transform().origin - load3(state_.center)) * rotation;
    bounds_ = GodotAabb::between(load3(state_.min), load3(state_.max))
                  .shifted(move_node(load3(state_.center) + rotation * *to_origin_, rotation));
}

void SoftBodyNode::update_fallback_meshes() {
    layered_mesh().show_skin(world().get<OozeSkin>(ooze_soft_read_skin, id_), drawn_shift(),
                             resolved_look((*this)["look"], size_), size_, (*this)["coat"].as<Color>().linear());
}

} // namespace godot
