#include "nodes/trail.h"

#include "bind/settings.h"

namespace godot {

void Trail::add_to(Class& type, bool is_on) {
    type.group = "Trail";
    type.add({"trail_enabled", kBool, is_on, "It leaves a wet trail on the ground."});
    add_settings(
        type, OOZE_DEF_TRAIL,
        {"width as trail_width", "seconds as trail_seconds", "tint as trail_tint", "max_marks as trail_max_marks"});
    type.add_object("trail_texture", "Texture2D",
                    "Painted on the ground by its alpha, with u across the trail and v along it.");
    add_settings(type, OOZE_DEF_TRAIL, {"texture_length as trail_texture_length"});
}

void Trail::update(const Instance& node, WorldInstance& world_instance, OozeCrawlerId crawler, OozeGooId goo) {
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

void Trail::end(World& world) {
    if (exists()) world.call(ooze_trail_destroy, std::exchange(id_, {}));
    is_stale = true;
}

void Trail::show(World& world, StandIn& stand_in, vec3 color) const {
    stand_in.show(exists() ? world.list<OozeTrailRung>(ooze_trail_read, id_) : std::span<const OozeTrailRung>(), color);
}

float Trail::freshness_at(World& world, vec3 point) const {
    const auto hit = world.get<OozeTrailHit>(ooze_world_find_trail, Doubles(point));
    return exists() && number_of(hit.trail) == number_of(id_) ? hit.freshness : 0;
}

} // namespace godot
