#include "nodes/tap.h"

#include "bind/settings.h"

namespace godot {

ClassInfo TapNode::declare() {
    ClassInfo type = {
        "OozeTap",
        "OozeNode3D",
        "Node3D",
        "A hose, a faucet or a gun that pours goo.",
        "The tap adds to an [OozeGoo], whose volume may start at 0. [member velocity] turns with the node.",
        make_instance<TapNode>};
    type.add({"pouring", kBool, true, "Whether the tap pours."});
    type.add_object("goo", "OozeGoo", "The [OozeGoo] that the tap adds to.", PropertyHint::kNode);
    add_settings(type, OOZE_DEF_TAP, "Body");
    return type;
}

void TapNode::changed(const PropertyInfo& property) {
    if (property.name == "pouring" || property.name == "velocity")
        is_dirty_ = true;
    else
        rebuild();
}

OozeGooId TapNode::find_goo() const {
    GooNode* goo = find_as<GooNode>((*this)["goo"]);
    if (goo == nullptr || !goo->belongs_to(world_instance())) return {};
    goo->prepare();
    return goo->goo();
}

void TapNode::build() {
    OozeTapDef def = default_def(ooze_tap_def_init);
    write_settings(*this, OOZE_DEF_TAP, OOZE_DEF_TAP, &def);
    def.goo = find_goo();
    if (def.goo.generation == 0) throw GodotError("goo must be an OozeGoo in the same world");
    if (world_instance().is_preview()) return;
    world().call(ooze_tap_create, &def, &id_);
    is_dirty_ = is_pouring_ = true;
    update();
}

void TapNode::tear_down() {
    if (id_.generation != 0) world().call(ooze_tap_destroy, std::exchange(id_, {}));
}

void TapNode::update() {
    if (id_.generation == 0 || !std::exchange(is_dirty_, false)) return;
    const Transform3D transform = global_transform();
    world().call(ooze_tap_place, id_, Doubles(transform.origin),
                 Floats(transform.rotation() * (*this)["velocity"].as<vec3>()));
}

void TapNode::before_step(float /*seconds*/) {
    if (id_.generation == 0) return;
    const GooNode* goo = find_as<GooNode>((*this)["goo"]);
    const bool pours = (*this)["pouring"].is_true() && is_running() && goo != nullptr && goo->is_running();
    if (std::exchange(is_pouring_, pours) != pours) world().call(pours ? ooze_tap_start : ooze_tap_stop, id_);
}

ClassInfo DrainNode::declare() {
    ClassInfo type = {"OozeDrain",
                      "OozeNode3D",
                      "Node3D",
                      "A box in which goo vanishes.",
                      "The box is centred on the node, and does not turn with the node.",
                      make_instance<DrainNode>};
    add_settings(type, OOZE_DEF_DRAIN, "Body");
    return type;
}

void DrainNode::build() {
    OozeDrainDef def = default_def(ooze_drain_def_init);
    write_settings(*this, OOZE_DEF_DRAIN, OOZE_DEF_DRAIN, &def);
    store(global_transform().origin, def.position);
    if (!world_instance().is_preview()) world().call(ooze_drain_create, &def, &id_);
}

void DrainNode::tear_down() {
    if (id_.generation != 0) world().call(ooze_drain_destroy, std::exchange(id_, {}));
}

} // namespace godot
