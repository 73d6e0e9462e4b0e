#include "world/contacts.h"

#include <algorithm>

namespace godot {
namespace {

void announce(const char* signal, ObjectId slime, const std::vector<ObjectId>& others) {
    const CategoryTimer timer(TimeCategory::kScripts);
    for (const ObjectId id : others) {
        if (const Variant other = Variant::object(id);
            other.is_a("RigidBody3D") && other.get("contact_monitor").is_true() &&
            other.get("max_contacts_reported").integer() > 0 && !Variant::object(slime).is_null())
            other.call("emit_signal", signal, Variant::object(slime));
        if (!Variant::object(id).is_null() && !Variant::object(slime).is_null())
            Variant::object(slime).call("emit_signal", signal, Variant::object(id));
    }
}

} // namespace

void Contacts::declare_signals(ClassInfo& type) {
    type.signals.push_back(
        {"body_entered", {{"body", object_of("Node")}}, "The body has begun to touch another node."});
    type.signals.push_back({"body_exited", {{"body", object_of("Node")}}, "The body no longer touches another node."});
}

void Contacts::add(const BodyNode& slime, const Variant& other) {
    if (other.is_null() || std::ranges::count(touched_, other.id()) != 0) return;
    touched_.push_back(other.id());
    announce("body_entered", slime.id(), {other.id()});
}

void Contacts::drop_ended(const BodyNode& slime, WorldInstance& world_instance) {
    constexpr int kTicksBetweenChecks = 6;
    if (touched_.empty() || ++tick_count_ % kTicksBetweenChecks != 0) return;
    const vec3 size = slime.bounds().size;
    OozeQueryDef query = default_def(ooze_query_def_init);
    query.kinds = OOZE_BODY_COLLIDER;
    std::vector<ObjectId> near, ended;
    for (const OozeHit& hit :
         world_instance.world().list<OozeHit>(ooze_world_overlap_sphere, Doubles(slime.bounds().center()),
                                              0.6f * std::max({size.x, size.y, size.z}), &query))
        near.push_back(world_instance.node_of(hit.body).id());
    std::erase_if(touched_, [&](ObjectId id) {
        const auto* other = dynamic_cast<const BodyNode*>(ExtensionInstance::find(id));
        if (other != nullptr ? other->belongs_to(world_instance) && other->bounds().touches(slime.bounds().grown(0.02f))
                             : std::ranges::count(near, id) != 0)
            return false;
        ended.push_back(id);
        return true;
    });
    announce("body_exited", slime.id(), ended);
}

void Contacts::drop_all(const BodyNode& slime) { announce("body_exited", slime.id(), std::exchange(touched_, {})); }

} // namespace godot
