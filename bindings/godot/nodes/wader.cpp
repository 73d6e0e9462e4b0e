#include "nodes/wader.h"

namespace godot {

ClassInfo WaderNode::declare() {
    ClassInfo type = {"OozeWader",
                      "OozeNode3D",
                      "Node3D",
                      "Lets goo slow, hold, float or bounce the CharacterBody3D that is its parent.",
                      "The character needs no change to its script. After each of the character's moves through goo, "
                      "the wader takes back part of the move along the ground, and changes the character's vertical "
                      "velocity.",
                      make_instance<WaderNode>};
    type.add({"mass", kFloat, 70.0, "The character's mass. A light character floats, and is slowed more.",
              PropertyHint::kRange, "0.1,1000,0.1,or_greater,suffix:kg"});
    type.add({"drag", kFloat, 1.0, "Multiplies the goo's drag.", PropertyHint::kRange, "0,4,0.01,or_greater"});
    type.add({"stick", kFloat, 0.0,
              "How much of the goo's grip acts. At 1, goo that can bear the character's weight holds it fast.",
              PropertyHint::kRange, "0,1,0.01"});
    type.add({"bounce", kFloat, 0.0,
              "The fraction of its speed with which a character that falls on goo is thrown back.",
              PropertyHint::kRange, "0,1,0.01,or_greater"});
    type.method<WaderNode>("get_submerged", {}, kFloat, "The fraction of the character that is in goo.",
                           [](WaderNode& wader) { return wader.submerged_; });
    type.signals = {{"goo_entered", {{"goo", object_of("OozeGoo")}}, "The character has come into goo."},
                    {"goo_exited", {}, "The character is out of all goo."}};
    return type;
}

void WaderNode::add_warnings(std::vector<std::string>& lines) {
    if (!self().call("get_parent").is_a("CharacterBody3D"))
        lines.emplace_back("A wader must be a child of a CharacterBody3D.");
}

OozeWading WaderNode::wade(const Variant& character, vec3 up, vec3 velocity) {
    std::optional<GodotAabb> bounds;
    const auto transform = character.call("get_global_transform").as<Transform3D>();
    for (const CollisionPiece& piece : shapes_of_body(character)) {
        const auto own =
            piece.resource.call("get_debug_mesh").call("get_aabb").as<GodotAabb>().transformed(piece.transform);
        bounds = bounds ? bounds->merged(own) : own;
    }
    if (!bounds) return {};
    const float radius = std::max((bounds->size.x + bounds->size.z) / 4, 0.01f);
    const vec3 center = transform * bounds->center(), half = up * std::max(bounds->size.y / 2 - radius, 0.0f);
    OozeQueryDef query = default_def(ooze_query_def_init);
    query.mask = world_instance().level().exceptions.mask_of(0, character.get("collision_mask").as<uint32_t>());
    return world().get<OozeWading>(ooze_world_wade, Doubles(center - half), Doubles(center + half), radius,
                                   Floats(velocity), &query);
}

void WaderNode::before_step(float seconds) {
    constexpr float kStrideSeconds = 0.05f; // for which drag acts on each push of the legs
    constexpr float kSlowestBounce = 1;     // m/s
    const Variant character = self().call("get_parent");
    if (!character.is_a("CharacterBody3D") || world_instance().is_in_editor() || !is_running()) return;
    const auto position = character.get("global_position").as<vec3>(), up = character.get("up_direction").as<vec3>(),
               velocity = character.get("velocity").as<vec3>();
    vec3 moved = position - std::exchange(last_position_, position).value_or(position);
    if (length(moved) > 2 * length(velocity) * seconds + 0.1f) moved = vec3(0); // a teleport
    const OozeWading wading = wade(character, up, moved / seconds);
    const float rise_before = std::exchange(last_rise_, dot(velocity, up));
    submerged_ = wading.submerged;
    const bool was_dry = std::exchange(goo_, world_instance().node_of({OOZE_BODY_GOO, {.goo = wading.goo}}).id()) == 0;
    if (wading.goo.generation == 0) return;

    const float mass = std::max((*this)["mass"].number(), 0.1f),
                damping = (*this)["drag"].number() * wading.damping / mass;
    const float held = std::clamp((*this)["stick"].number() * std::min(wading.grip / (9.8f * mass), 1.0f), 0.0f, 1.0f);
    const vec3 along = moved - up * dot(moved, up);
    character.call("move_and_collide", along * ((1 - held) / (1 + damping * kStrideSeconds) - 1));
    last_position_ = character.get("global_position").as<vec3>();

    const float bounce = (*this)["bounce"].number(), fall = -std::min(last_rise_, rise_before);
    float rise = (last_rise_ + dot(load3(wading.lift), up) * seconds / mass) * (1 - held) / (1 + damping * seconds);
    if (bounce > 0 && was_dry && fall > kSlowestBounce)
        rise = bounce * fall;
    else if (bounce > 0 && last_rise_ > kSlowestBounce)
        rise = last_rise_;
    character.set("velocity", velocity + up * (rise - std::exchange(last_rise_, rise)));
}

void WaderNode::after_events() {
    if (std::exchange(announced_goo_, goo_) == goo_) return;
    const CategoryTimer timer(TimeCategory::kScripts);
    goo_ != 0 ? emit("goo_entered", Variant::object(goo_)) : emit("goo_exited");
}

} // namespace godot
