#include "world/slime_node.h"

#include "bind/stored_value.h"

namespace godot {
namespace {

enum DisableMode { kRemove, kKeepActive };
/// GeometryInstance3D.ShadowCastingSetting.
enum ShadowCasting { kOff, kOn, kDoubleSided, kShadowsOnly };

} // namespace

void SlimeNode::declare_shared(ClassInfo& type) {
    constexpr const char* kMetres = "0,4096,0.01,or_greater,suffix:m";
    type.group = "Deactivation";
    type.add({"freeze", kBool, false,
              "Stops the body, which keeps its velocity for later. Other bodies pass through a frozen one."});
    type.add({"disable_mode", kInt, kRemove,
              "What the body does while its [member Node.process_mode] is disabled: it freezes, or it goes on.",
              PropertyHint::kEnum, "Remove,Keep Active"});
    type.constants.push_back({"DisableMode", "DISABLE_MODE_REMOVE", kRemove});
    type.constants.push_back({"DisableMode", "DISABLE_MODE_KEEP_ACTIVE", kKeepActive});
    type.group = "Visibility";
    type.add({"layers", kInt, 1, "The render layers, which a camera's cull mask is compared with.",
              PropertyHint::kRenderLayers});
    type.add({"cast_shadow", kInt, kOn, "As [member GeometryInstance3D.cast_shadow].", PropertyHint::kEnum,
              "Off,On,Double-Sided,Shadows Only"});
    type.add({"visibility_range_begin", kFloat, 0.0, "The body is hidden from a camera that is nearer than this.",
              PropertyHint::kRange, kMetres});
    type.add({"visibility_range_end", kFloat, 0.0,
              "The body is hidden from a camera that is farther than this. At 0 there is no limit.",
              PropertyHint::kRange, kMetres});
    type.add({"transparency", kFloat, 0.0,
              "As [member GeometryInstance3D.transparency]. Above 0, the body is drawn as a mesh.",
              PropertyHint::kRange, "0,1,0.01"});
    type.add_object("material_override", "Material", "If set, the body is drawn as a mesh with this material.");
    MousePicking::declare(type);
    type.group = "";
    type.method<SlimeNode>("add_collision_exception_with", {{"body", object_of("Node")}}, kNothing,
                           "Lets the body pass through another node, which may be slime.",
                           [](SlimeNode& slime, Arguments given) { slime.set_exception(given[0], true); });
    type.method<SlimeNode>("remove_collision_exception_with", {{"body", object_of("Node")}}, kNothing,
                           "Undoes [method add_collision_exception_with].",
                           [](SlimeNode& slime, Arguments given) { slime.set_exception(given[0], false); });
    type.method<SlimeNode>("get_collision_exceptions", {}, kArray, "The nodes that the body passes through.",
                           [](SlimeNode& slime) { return living_nodes(slime.exceptions_); });
    type.add_computed({"packed_state", kBytes, Variant::bytes(nullptr, 0),
                       "The state that [method Node.duplicate] and [method PackedScene.pack] copy. Unlike [method "
                       "load_state], setting it leaves the node where it is."},
                      PropertyUsage::kStored, &SlimeNode::stored_state, &SlimeNode::set_stored_state);
    type.method<SlimeNode>("save_state", {}, kBytes,
                           "The body's place, motion, shape and commands as bytes. Its properties are not included.",
                           [](SlimeNode& slime) { return stored_bytes_of(slime.save()); });
    type.method<SlimeNode>(
        "load_state", {{"bytes", kBytes}}, kBool,
        "Restores what [method save_state] gave, in any world. Returns false for bad bytes, and then "
        "changes nothing.",
        [](SlimeNode& slime, Arguments given) {
            slime.load(dictionary_of_stored(given[0], slime.type().name));
            return true;
        });
    type.method<SlimeNode>("get_colliding_bodies", {}, kArray, "The nodes that the body touches.",
                           [](SlimeNode& slime) { return slime.contacts_.nodes(); });
    Contacts::declare_signals(type);
}

bool SlimeNode::is_running() const {
    if ((*this)["freeze"].is_true()) return false;
    return BodyNode::is_running() ||
           ((*this)["disable_mode"].integer() == kKeepActive && !self().call("get_tree").get("paused").is_true());
}

void SlimeNode::set_exception(const Variant& other, bool is_excepted) {
    if (other.is_null()) throw GodotError("a collision exception needs a node");
    if (is_in_tree()) {
        LevelMirror& level = world_instance().level();
        is_excepted ? level.exceptions.add(id(), other.id()) : level.exceptions.remove(id(), other.id());
        level.mark_dirty(other.id());
    }
    is_excepted ? void(exceptions_.insert(other.id())) : void(exceptions_.erase(other.id()));
}

glm::uvec2 SlimeNode::wanted_layers() {
    CollisionExceptions& exceptions = world_instance().level().exceptions;
    return {exceptions.layers_of(id(), (*this)["collision_layer"].as<uint32_t>()),
            exceptions.mask_of(id(), (*this)["collision_mask"].as<uint32_t>())};
}

void SlimeNode::update() {
    if (const glm::uvec2 wanted = wanted_layers(); std::exchange(layers_and_mask_, wanted) != wanted)
        send_layers(wanted.x, wanted.y);
}

void SlimeNode::after_events() {
    mouse_picking_.update(*this);
    contacts_.drop_ended(*this, world_instance());
}

void SlimeNode::send_flags(bool is_paused, glm::uvec2 draw_layers) {
    if (body().kind == OOZE_BODY_NONE) return;
    if (std::exchange(is_paused_, is_paused) != is_paused) world().call(ooze_body_set_paused, body(), int(is_paused));
    if (std::exchange(draw_layers_, draw_layers) == draw_layers) return;
    world().call(ooze_body_set_draw_layers, body(), draw_layers.x, draw_layers.y);
    hide_meshes();
}

void SlimeNode::before_step(float /*seconds*/) {
    send_flags(!is_running(), draw_layers_);
    note_history();
}

void SlimeNode::handle_event(const OozeEvent& event, const Variant& other) {
    if (event.kind != OOZE_EVENT_LANDED && event.kind != OOZE_EVENT_TOUCHED) return;
    // A handler may free the node.
    const ObjectId own = id();
    contacts_.add(*this, other);
    if (find(own) != nullptr) BodyNode::handle_event(event, other);
}

bool SlimeNode::is_within_range() const {
    const float begin = (*this)["visibility_range_begin"].number(), end = (*this)["visibility_range_end"].number();
    const Variant camera = begin > 0 || end > 0 ? self().call("get_viewport").call("get_camera_3d") : Variant();
    if (camera.is_null() || world_instance().is_in_editor()) return true;
    const float away = distance(camera.get("global_position").as<vec3>(), bounds_.center());
    return away >= begin && (end <= 0 || away <= end);
}

uint32_t SlimeNode::update_draw_layers() {
    const bool is_shown = self().call("is_visible_in_tree").is_true() && is_within_range();
    const uint32_t layers = is_shown ? (*this)["layers"].as<uint32_t>() : 0;
    const int casting = (*this)["cast_shadow"].integer();
    const bool is_mesh = (*this)["transparency"].number() > 0 || !(*this)["material_override"].is_null();
    if (std::exchange(is_mesh_, is_mesh) != is_mesh) hide_meshes();
    shown_layers_ = {casting != kShadowsOnly ? layers : 0, casting != kOff ? layers : 0};
    send_flags(is_paused_, is_mesh && world_instance().has_display() ? glm::uvec2(0) : shown_layers_);
    if (has_slime_mesh() && is_mesh) layered_mesh();
    return layers;
}

SlimeMesh& SlimeNode::layered_mesh() {
    slime_mesh().set_layers(shown_layers_.x, shown_layers_.y);
    slime_mesh().set_finish((*this)["material_override"], (*this)["transparency"].number());
    return slime_mesh();
}

void SlimeNode::on_parked() {
    send_flags(true, {0, 0});
    mouse_picking_.stop();
    contacts_.drop_all(*this);
}

void SlimeNode::save_body(const Variant& state) {
    OozeBytes bytes{};
    world().call(ooze_body_save, body(), &bytes);
    state.call("set", "body", Variant::bytes(bytes.data, bytes.size));
}

void SlimeNode::load_body(const Variant& state) {
    const Variant saved = state.at("body");
    const OozeBytes bytes = {saved.span<uint8_t>().data(), saved.span<uint8_t>().size()};
    world().call(ooze_body_load, body(), &bytes);
}

Variant SlimeNode::state_of_body() {
    Variant state = Variant::dictionary({{"kind", type().name}, {"transform", followed_transform()}});
    save_body(state);
    return state;
}

Variant SlimeNode::save() {
    prepared_world();
    return state_of_body();
}

void SlimeNode::restore(const Variant& state) {
    const auto transform = state.at("transform").as<Transform3D>();
    load_body(state);
    place_node(Transform3D::of(transform.rotation() * followed_transform().stretch().axes(), transform.origin));
    if (!is_stale()) follow_state();
    note_history();
}

void SlimeNode::load(const Variant& state) {
    prepared_world();
    restore(state);
    prepare();
}

void SlimeNode::rebuild_with_state() {
    if (has_history() && body().kind != OOZE_BODY_NONE) pending_state_ = state_of_body();
    rebuild();
}

void SlimeNode::on_built(const Transform3D& transform) {
    has_history_ = is_paused_ = false;
    draw_layers_ = glm::uvec2(1);
    contacts_ = {};
    for (const Variant& other : living_nodes(exceptions_).items()) set_exception(other, true);
    // The editor shows what the properties give, and keeps a packed state for the game.
    if (pending_state_.is_null() || world_instance().is_in_editor()) return;
    const Variant state = std::exchange(pending_state_, {});
    restore(state);
    if (state.at("transform").as<Transform3D>() == transform) return;
    self().call("set_global_transform", transform);
    prepare();
}

Variant SlimeNode::stored_state() {
    if (!pending_state_.is_null()) return stored_bytes_of(pending_state_);
    if (!has_history() || body().kind == OOZE_BODY_NONE) return Variant::bytes(nullptr, 0);
    prepare();
    return stored_bytes_of(state_of_body());
}

void SlimeNode::set_stored_state(Arguments given) {
    pending_state_ = given[0].span<uint8_t>().empty() ? Variant() : dictionary_of_stored(given[0], type().name);
    if (!pending_state_.is_null()) rebuild();
}

} // namespace godot
