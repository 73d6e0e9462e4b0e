#include "nodes/trail.h"

#include "bind/settings.h"

namespace godot {

void NodeTrail::declare_properties(ClassInfo& type, bool is_enabled_by_default) {
    type.group = "Trail";
    type.add({"trail_enabled", kBool, is_enabled_by_default, "Whether the body leaves a wet trail on the ground."});
    add_settings(type, OOZE_DEF_TRAIL, "Trail");
    type.add_object("trail_texture", "Texture2D",
                    "A texture painted on the ground by its alpha, with u across the trail and v along it.");
}

void NodeTrail::update(const ExtensionInstance& node, WorldInstance& world_instance, OozeCrawlerId crawler,
                       OozeGooId goo) {
    if (!is_stale) return;
    end(world_instance.world());
    is_stale = false;
    if (!node["trail_enabled"].is_true()) return;
    OozeTrailDef def = default_def(ooze_trail_def_init);
    write_settings(node, OOZE_DEF_TRAIL, OOZE_DEF_TRAIL, &def);
    def.crawler = crawler;
    def.goo = goo;
    def.texture = world_instance.assets().texture(node["trail_texture"]);
    world_instance.world().call(ooze_trail_create, &def, &id_);
}

void NodeTrail::end(SharedWorld& world) {
    if (exists()) world.call(ooze_trail_destroy, std::exchange(id_, {}));
    is_stale = true;
}

void NodeTrail::show(SharedWorld& world, FallbackMesh& fallback_mesh, vec3 color) const {
    fallback_mesh.show(exists() ? world.list<OozeTrailRung>(ooze_trail_read, id_) : std::span<const OozeTrailRung>(),
                       color);
}

float NodeTrail::freshness_at(SharedWorld& world, vec3 point) const {
    const auto hit = world.get<OozeTrailHit>(ooze_world_find_trail, Doubles(point));
    return exists() && packed_id(hit.trail) == packed_id(id_) ? hit.freshness : 0;
}

} // namespace godot
