#include "plane/goo_2d.h"

#include "bind/stored_value.h"
#include "nodes/presets.h"

namespace godot {
namespace {

float volume_of_ball(float radius) { return 4 * glm::pi<float>() / 3 * radius * radius * radius; }

} // namespace

ClassInfo Goo2DNode::declare() {
    ClassInfo type = {
        "OozeGoo2D",
        "Node2D",
        "Node2D",
        "Goo in a 2D game, which squeezes, sticks, splits and merges.",
        "The goo collides with 2D bodies and tile maps, and pushes and is pushed by [RigidBody2D]s. The "
        "node follows the goo's centre, and setting its position teleports the goo. Points and velocities "
        "are global, in pixels. To an [Area2D] or a ray, the goo is a rectangle of its size.",
        make_instance<Goo2DNode>};
    type.add({"radius", kFloat, 32.0, "The radius of a ball of the goo's size. A change makes the goo grow or shrink.",
              PropertyHint::kRange, "4,512,0.1,or_greater,suffix:px"});
    type.add_object("goo_material", "OozeMaterial", "How the goo flows. With no material, the slime preset is used.");
    add_look(type);
    for (const char* name : {"shape", "eyes", "hold", "gait", "jiggle", "climbs", "air_control"})
        type.add(property_of(OOZE_DEF_GOO, name));
    type.group = "Lighting";
    type.add(
        {"toward_light", kVector2, vec2(-0.5f, -0.7f), "The direction on the screen from which the main light comes."});
    type.add({"drop_shadow", kFloat, 0.35, "The strength of the tinted shadow on what is behind the goo.",
              PropertyHint::kRange, "0,1,0.01"});
    type.group = "Forces";
    declare_area_properties(type, "Area2D");
    type.group = "Collision";
    for (const auto& [setting, name] : {std::pair("layers", "collision_layer"), {"mask", "collision_mask"}}) {
        PropertyInfo property = property_of(OOZE_DEF_GOO, setting);
        property.name = name;
        property.hint = PropertyHint::kPhysicsLayers2D;
        type.add(std::move(property));
    }
    type.group = "";
    type.add_computed({"packed_state", kBytes, Variant::bytes(nullptr, 0),
                       "The state that [method Node.duplicate] and [method PackedScene.pack] copy."},
                      PropertyUsage::kStored, &Goo2DNode::stored_state, &Goo2DNode::set_stored_state);
    const std::vector<ParameterInfo> contact = {
        {"other", object_of("Node")}, {"point", kVector2}, {"normal", kVector2}, {"speed", kFloat}};
    type.signals = {
        {"landed", contact, "The goo has come down on another node."},
        {"touched", contact, "The goo has begun to touch another node, other than by landing."},
        {"divided", {{"half", object_of("OozeGoo2D")}}, "[method split] has cut [param half] from this goo."},
        {"merged",
         {{"other", object_of("OozeGoo2D")}},
         "[param other] has joined this goo, and is about to be freed."}};
    declare_methods(type);
    return type;
}

void Goo2DNode::notify(int what) {
    if (what == kEnterTree) {
        plane_world_ = PlaneWorld::of(self());
        plane_world_->nodes.push_back(id());
        canvas_.emplace(plane_world_->shaders(), self().call("get_canvas_item").rid());
        is_stale_ = true;
    } else if (what == kPredelete) {
        is_freed_ = true;
    } else if (what == kDraw) {
        needs_drawing_ = true; // Godot has cleared the node's item
    } else if (what == kExitTree && plane_world_) {
        if (exists() && !is_freed_ && !is_editor()) guarded([&] { pending_state_ = save(); });
        tear_down();
        canvas_.reset();
        std::erase(plane_world_->nodes, id());
        plane_world_.reset();
    }
}

std::vector<std::string> Goo2DNode::warnings() {
    if (error_text_.empty()) return {};
    return {"Ooze cannot create this body: " + error_text_ + "."};
}

void Goo2DNode::changed(const PropertyInfo& property) {
    is_stale_ = is_stale_ || (property.group != "Lighting" && property.group != "Forces");
    needs_drawing_ = true;
}

float Goo2DNode::radius() const { return (*this)["radius"].number() / plane_world_->units().pixels_per_metre; }

OozeGooDef Goo2DNode::definition() const {
    constexpr float kCellsInRadius = 5.5f;
    OozeGooDef def = default_def(ooze_goo_def_init);
    write_settings(*this, OOZE_DEF_GOO, OOZE_DEF_GOO, &def);
    def.volume = volume_of_ball(radius());
    for (const char* preset : {"goo_material", "look"}) write_preset((*this)[preset], OOZE_DEF_GOO, &def, radius());
    def.cell_size = exists() ? state_.cell_size : radius() / kCellsInRadius;
    def.plane[2] = 1;
    // The walls keep a squeezed goo from hiding its volume along z.
    def.plane_thickness = 2.4f * radius();
    return def;
}

void Goo2DNode::build() {
    if (!((*this)["radius"].number() > 0)) throw GodotError("radius must be above 0");
    if ((*this)["shape"].integer() == OOZE_SHAPE_MESH) throw GodotError("2D goo cannot have the shape of a mesh");
    if (is_editor()) tear_down();
    SharedWorld& world = plane_world_->world();
    OozeGooDef def = definition();
    const float old_radius = std::exchange(sent_radius_, (*this)["radius"].number());
    const int old_shape = std::exchange(sent_shape_, def.shape);
    if (exists()) {
        world.call(ooze_goo_redefine, id_, &def);
        if (old_shape != sent_shape_) world.call(ooze_goo_morph, id_, def.shape, 0.0f);
        if (old_radius != sent_radius_) world.call(ooze_goo_grow, id_, def.volume - volume_of(world, id_));
        return;
    }
    last_position_ = self().get("global_position").as<vec2>();
    const vec3 position = plane_world_->units().to_metres(last_position_);
    store(position, def.position);
    const PlaneLevel::NearGoo near = {GodotAabb{position}.grown(radius()), 0, def.mask};
    if (!is_editor()) plane_world_->level().follow({&near, 1}, 0);
    world.call(ooze_goo_create, &def, &id_);
    is_paused_ = false;
    forget_areas();
    if (!pending_state_.is_null() && !is_editor()) {
        load(std::exchange(pending_state_, {}));
        if (distance(load3(state_.center), position) > 0.01f * radius())
            world.call(ooze_goo_teleport, id_, Doubles(position), nullptr);
    }
    follow_state(nullptr);
}

void Goo2DNode::tear_down() {
    if (exists() && plane_world_->world().call(ooze_goo_exists, id_) != 0)
        plane_world_->world().call(ooze_goo_destroy, id_);
    plane_world_->proxies().remove(id());
    id_ = {};
    pose_ = {};
}

void Goo2DNode::prepare() {
    if (std::exchange(is_stale_, false)) {
        error_text_.clear();
        try {
            build();
        } catch (const GodotError& failure) {
            error_text_ = failure.what();
            if (!is_editor()) report_error(self().call("get_path").text() + ": " + error_text_);
        }
        self().call("update_configuration_warnings");
    }
    const auto position = self().get("global_position").as<vec2>();
    if (!exists() || is_editor() || distance(std::exchange(last_position_, position), position) < 0.01f) return;
    plane_world_->world().call(ooze_goo_teleport, id_, Doubles(plane_world_->units().to_metres(position)), nullptr);
    follow_state(nullptr);
}

PlaneWorld& Goo2DNode::ready() {
    if (!plane_world_) throw GodotError("the node is not in the scene tree; add it first");
    prepare();
    if (!exists()) throw GodotError("the node has no body: " + (error_text_.empty() ? "it has merged" : error_text_));
    return *plane_world_;
}

PlaneLevel::NearGoo Goo2DNode::surroundings() const {
    return {GodotAabb::between(load3(state_.min), load3(state_.max)), length(load3(state_.velocity)),
            (*this)["collision_mask"].as<uint32_t>()};
}

bool Goo2DNode::before_step() {
    prepare();
    if (!exists()) return false;
    const bool runs = self().call("can_process").is_true();
    if (std::exchange(is_paused_, !runs) == runs)
        plane_world_->world().call(ooze_body_set_paused, OozeBody{OOZE_BODY_GOO, {.goo = id_}}, int(!runs));
    return runs;
}

void Goo2DNode::apply_forces(float seconds) {
    if (!exists() || is_paused_) return;
    const vec3 change = follow_areas(*this, plane_world_->proxies().effect_on(id()), load3(state_.velocity), seconds);
    if (change != vec3(0)) plane_world_->world().call(ooze_goo_nudge, id_, Floats(change * float(state_.mass)));
}

void Goo2DNode::update_proxy() {
    const auto layers = (*this)["collision_layer"].as<uint32_t>();
    if (!exists() || is_paused_ || layers == 0) return plane_world_->proxies().remove(id());
    plane_world_->proxies().update(id(), surroundings().bounds, layers);
}

void Goo2DNode::follow_state(const StepClock* clock) {
    if (plane_world_->world().call(ooze_goo_exists, id_) == 0) return tear_down();
    state_ = plane_world_->world().get<OozeGooState>(ooze_goo_get_state, id_);
    if (clock == nullptr || state_.asleep == 0 || state_.eye_count > 0) needs_drawing_ = true;
    if (is_editor()) return;
    const bool has_jumped = clock == nullptr && distance(load3(state_.center), pose_.latest().origin) > 0.01f;
    self().set("global_position",
               plane_world_->units().to_pixels(pose_.update({mat3(1), load3(state_.center)}, clock).origin));
    last_position_ = self().get("global_position").as<vec2>();
    if (has_jumped) self().call("reset_physics_interpolation");
}

void Goo2DNode::handle_event(const OozeEvent& event, const Variant& other) {
    if (!plane_world_) return;
    const PlaneUnits& units = plane_world_->units();
    if (event.kind == OOZE_EVENT_SPLIT) {
        emit("divided", other);
    } else if (event.kind == OOZE_EVENT_MERGED) {
        if (!other.is_null()) other.call("hide");
        if (!other.is_null()) other.call("queue_free");
        emit("merged", other);
    } else if (event.kind == OOZE_EVENT_LANDED || event.kind == OOZE_EVENT_TOUCHED) {
        emit(event.kind == OOZE_EVENT_LANDED ? "landed" : "touched", other, units.to_pixels(load3(event.point)),
             vec2(event.normal[0], -event.normal[1]), event.speed * units.pixels_per_metre);
    }
}

void Goo2DNode::before_frame() {
    prepare();
    if (!exists() || !self().call("is_visible_in_tree").is_true() || !std::exchange(needs_drawing_, false)) return;
    const float size = std::cbrt(volume_of(plane_world_->world(), id_) / volume_of_ball(1));
    canvas_->draw(plane_world_->world(), id_, size, self(), plane_world_->units());
}

Variant Goo2DNode::save() {
    OozeBytes bytes{};
    plane_world_->world().call(ooze_body_save, OozeBody{OOZE_BODY_GOO, {.goo = id_}}, &bytes);
    return Variant::dictionary({{"kind", type().name}, {"body", Variant::bytes(bytes.data, bytes.size)}});
}

void Goo2DNode::load(const Variant& state) {
    const Variant saved = state.at("body");
    const OozeBytes bytes = {saved.span<uint8_t>().data(), saved.span<uint8_t>().size()};
    plane_world_->world().call(ooze_body_load, OozeBody{OOZE_BODY_GOO, {.goo = id_}}, &bytes);
    set_own_gravity({}); // the state holds the gravity of where it was saved
    follow_state(nullptr);
}

Variant Goo2DNode::stored_state() {
    if (!pending_state_.is_null()) return stored_bytes_of(pending_state_);
    return exists() && !is_editor() ? stored_bytes_of(save()) : Variant::bytes(nullptr, 0);
}

void Goo2DNode::set_stored_state(Arguments given) {
    pending_state_ = given[0].span<uint8_t>().empty() ? Variant() : dictionary_of_stored(given[0], type().name);
    if (pending_state_.is_null() || !plane_world_) return;
    tear_down();
    is_stale_ = true;
}

} // namespace godot
