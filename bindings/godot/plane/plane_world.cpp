#include "plane/plane_world.h"

#include <algorithm>

#include "plane/goo_2d.h"
#include "world/project.h"

namespace godot {
namespace {

OozeWorldDef plane_world_def(const PlaneUnits& units) {
    OozeWorldDef def = world_def_of_project();
    def.backend = OOZE_BACKEND_CPU;
    def.fall_limit = 0; // the library knows only the part of the level that is near goo
    store(units.to_metres(project_setting("physics/2d/default_gravity").number() *
                          project_setting("physics/2d/default_gravity_vector").as<vec2>()),
          def.gravity);
    return def;
}

} // namespace

std::shared_ptr<PlaneWorld> PlaneWorld::of(const Variant& node) {
    static std::map<ObjectId, std::weak_ptr<PlaneWorld>> worlds; // by World2D
    std::erase_if(worlds, [](const auto& entry) { return entry.second.expired(); });
    const Variant world_2d = node.call("get_world_2d");
    std::shared_ptr<PlaneWorld> found = worlds[world_2d.id()].lock();
    if (!found) worlds[world_2d.id()] = found = std::make_shared<PlaneWorld>(world_2d, node.call("get_tree"));
    return found;
}

PlaneWorld::PlaneWorld(const Variant& world_2d, const Variant& tree)
    : def_(plane_world_def(units_)),
      world_(def_),
      level_(world_, world_2d.get("space").rid(), units_),
      proxies_(world_2d.get("space").rid(), units_),
      ticks_(
          tree, "physics_frame", [this](Arguments) { tick(); }, true),
      frames_(rendering_server(), "frame_pre_draw", [this](Arguments) { for_each_node(&Goo2DNode::before_frame); }),
      additions_(tree, "node_added", [this](Arguments given) { proxies_.add_body(given[0]); }),
      removals_(tree, "node_removed", [this](Arguments given) { proxies_.remove_body(given[0].id()); }) {
    for (const Variant& body : tree.get("root").call("find_children", "*", "PhysicsBody2D", true, false).items())
        proxies_.add_body(body);
}

void PlaneWorld::for_each_node(const std::function<void(Goo2DNode&)>& work) {
    const CategoryTimer timer(TimeCategory::kPlugin);
    for (const ObjectId id : std::vector(nodes)) {
        if (std::ranges::count(nodes, id) != 0)
            guarded([&] { work(*static_cast<Goo2DNode*>(ExtensionInstance::find(id))); });
    }
}

Variant PlaneWorld::node_of(const OozeBody& body) const {
    if (body.kind == OOZE_BODY_COLLIDER) return level_.node_of(body.as.collider);
    for (const ObjectId id : nodes) {
        const OozeGooId own = static_cast<const Goo2DNode*>(ExtensionInstance::find(id))->goo();
        if (body.kind == OOZE_BODY_GOO && packed_id(own) == packed_id(body.as.goo)) return Variant::object(id);
    }
    return {};
}

void PlaneWorld::tick() {
    const auto kept = shared_from_this(); // a signal's handler may free the last node
    std::vector<PlaneLevel::NearGoo> goos;
    double seconds = 0;
    for_each_node([&](Goo2DNode& node) {
        if (!node.before_step()) return node.update_proxy();
        goos.push_back(node.surroundings());
        seconds = node.self().call("get_physics_process_delta_time").as<double>();
    });
    if (seconds <= 0 || is_editor()) return;
    for_each_node([&](Goo2DNode& node) { node.apply_forces(float(seconds)); });
    level_.follow(goos, seconds);
    clock_.advance(world_, seconds);
    level_.apply_impulses();
    std::vector<std::tuple<OozeEvent, ObjectId, ObjectId>> events;
    for (const OozeEvent& event : world_.list<OozeEvent>(ooze_world_get_events))
        events.emplace_back(event, node_of(event.body).id(), node_of(event.other).id());
    for_each_node([&](Goo2DNode& node) {
        node.follow_state(&clock_);
        node.update_proxy();
    });
    const auto deliver = [](const OozeEvent& event, ObjectId body, ObjectId other) {
        if (auto* node = dynamic_cast<Goo2DNode*>(ExtensionInstance::find(body)))
            node->handle_event(event, Variant::object(other));
    };
    for (auto& [event, body, other] : events) {
        deliver(event, body, other);
        store(-load3(event.normal), event.normal);
        if (event.kind == OOZE_EVENT_TOUCHED) deliver(event, other, body);
    }
}

} // namespace godot
