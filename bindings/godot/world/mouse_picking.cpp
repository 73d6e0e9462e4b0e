#include "world/mouse_picking.h"

#include <algorithm>

namespace godot {
namespace {

constexpr std::array kSignals = {"input_event", "mouse_entered", "mouse_exited"};

bool is_wanted(const BodyNode& slime) {
    return slime["input_ray_pickable"].is_true() && std::ranges::any_of(kSignals, [&](const char* signal) {
               return slime.self().call("has_connections", signal).is_true();
           });
}

} // namespace

void MousePicking::declare(ClassInfo& type) {
    type.group = "Input";
    type.add({"input_ray_pickable", kBool, true, "As [member CollisionObject3D.input_ray_pickable]."});
    type.signals.push_back({"input_event",
                            {{"camera", object_of("Node")},
                             {"event", object_of("InputEvent")},
                             {"event_position", kVector3},
                             {"normal", kVector3},
                             {"shape_idx", kInt}},
                            "As [signal CollisionObject3D.input_event]."});
    type.signals.push_back({"mouse_entered", {}, "As [signal CollisionObject3D.mouse_entered]."});
    type.signals.push_back({"mouse_exited", {}, "As [signal CollisionObject3D.mouse_exited]."});
}

void MousePicking::stop() {
    connections_.clear();
    if (const Variant area = Variant::object(std::exchange(area_, {}).id()); !area.is_null()) area.call("queue_free");
}

void MousePicking::update(const BodyNode& slime) {
    constexpr int kTicksBetweenChecks = 16, kInternal = 2;
    if (tick_count_++ % kTicksBetweenChecks == 0 && is_wanted(slime) == area_.is_null()) {
        if (!area_.is_null()) return stop();
        area_ = Variant::create("Area3D", {{"monitoring", false}, {"monitorable", false}, {"top_level", true}});
        shape_ = Variant::create("CylinderShape3D");
        area_.call("add_child", Variant::create("CollisionShape3D", {{"shape", shape_}}));
        slime.self().call("add_child", area_, false, kInternal);
        for (const char* signal : kSignals) {
            connections_.emplace_back(area_, signal, [signal, id = slime.id()](Arguments given) {
                const Variant node = Variant::object(id);
                given.size() == 0 ? node.call("emit_signal", signal)
                                  : node.call("emit_signal", signal, given[0], given[1], given[2], given[3], given[4]);
            });
        }
    }
    if (area_.is_null()) return;
    const GodotAabb& bounds = slime.bounds();
    area_.set("collision_layer", slime.layers());
    area_.call("set_global_transform", Transform3D{mat3(1), bounds.center()});
    shape_.set("radius", (bounds.size.x + bounds.size.z) / 4);
    shape_.set("height", bounds.size.y);
}

} // namespace godot
