#include "nodes/world_state.h"

#include <set>

#include "bind/stored_value.h"
#include "nodes/goo.h"

namespace godot {
namespace {

constexpr const char* kKind = "a world";

Variant save_world(BodyNode& any) {
    const Variant entries = Variant::array();
    any.prepared_instance().for_each_body_node([&](BodyNode& body_node) {
        auto* slime = dynamic_cast<SlimeNode*>(&body_node);
        if (slime == nullptr || slime->self().call("is_queued_for_deletion").is_true()) return;
        const auto* goo = dynamic_cast<const GooNode*>(slime);
        entries.call("push_back", Variant::dictionary({{"path", slime->self().call("get_path").text()},
                                                       {"scene", slime->self().get("scene_file_path")},
                                                       {"source", goo != nullptr ? goo->source_path() : ""},
                                                       {"state", slime->save()}}));
    });
    return stored_bytes_of(Variant::dictionary({{"kind", kKind}, {"slimes", entries}}));
}

/// A new node for an entry whose own is gone: a half of the goo that it was split from, or an instance of its scene.
Variant remake_node(const Variant& root, const Variant& entry) {
    const Variant path = entry.at("path"), scene = entry.at("scene"), loader = Variant::singleton("ResourceLoader");
    const Variant parent = root.call("get_node_or_null", path.call("get_base_dir"));
    if (parent.is_null()) return {};
    Variant node;
    if (const auto* source = ExtensionInstance::find_as<GooNode>(root.call("get_node_or_null", entry.at("source"))))
        node = source->make_half();
    else if (scene.text().starts_with("res://") && loader.call("exists", scene, "PackedScene").is_true())
        node = loader.call("load", scene, "PackedScene").call("instantiate");
    else
        return {};
    node.set("name", path.call("get_file"));
    parent.call("add_child", node);
    return node;
}

bool load_world(BodyNode& any, Arguments given) {
    const std::vector<Variant> entries = dictionary_of_stored(given[0], kKind).at("slimes").items();
    const std::shared_ptr<WorldInstance> world_instance = any.prepared_instance().shared_from_this();
    const Variant root = any.self().call("get_tree").get("root");
    std::set<ObjectId> loaded;
    std::string missing;
    for (const Variant& entry : entries) {
        Variant node = root.call("get_node_or_null", entry.at("path"));
        if (node.is_null()) node = remake_node(root, entry);
        auto* slime = ExtensionInstance::find_as<SlimeNode>(node);
        if (slime == nullptr || slime->type().name != entry.at("state").at("kind").text()) {
            missing += " " + entry.at("path").text();
            continue;
        }
        slime->load(entry.at("state"));
        loaded.insert(node.id());
    }
    if (!missing.empty()) throw GodotError("these nodes must be added before the world is loaded:" + missing);
    world_instance->for_each_body_node([&](BodyNode& body_node) {
        if (dynamic_cast<SlimeNode*>(&body_node) == nullptr || loaded.contains(body_node.id())) return;
        body_node.self().set("freeze", true);
        body_node.self().call("queue_free");
    });
    return true;
}

} // namespace

void add_world_state_methods(ClassInfo& type) {
    type.method<BodyNode>("save_world", {}, kBytes,
                          "The state of every goo, soft body and crawler in the node's world, with the goo's stains.",
                          save_world);
    type.method<BodyNode>(
        "load_world", {{"bytes", kBytes}}, kBool,
        "Restores what [method save_world] gave, and frees the slime nodes that it lacks. Nodes are found by their "
        "paths. One that is gone is made again, if it was split from another or is the root of a scene file. Returns "
        "false for bad bytes, or if any other node is missing.",
        load_world);
}

} // namespace godot
