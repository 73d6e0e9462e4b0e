#include "nodes/goo.h"

#include <algorithm>

#include "nodes/presets.h"

namespace godot {
namespace {

/// After a morph to another shape the goo has no rig, and so takes no pose.
void pose_if_rigged(OozeWorld* world, OozeGooId id, const float* matrices, size_t count) {
    static_cast<void>(ooze_goo_pose(world, id, matrices, count));
}

} // namespace

ClassInfo GooNode::declare() {
    ClassInfo type = {
        "OozeGoo",
        "OozeNode3D",
        "Node3D",
        "Clear, wet goo that holds a shape, walks and jumps.",
        "Goo collides with the scene with no set-up, pushes and is pushed by [RigidBody3D]s, and is a body to an "
        "[Area3D]. The node follows the goo's centre but does not rotate; setting its position teleports the goo. "
        "Points and directions are global. Add an [OozeSocket] child for anything that should ride on the "
        "surface.\nIn a running game, a new shape or mesh starts a morph, and a new volume makes the goo grow or "
        "shrink.",
        make_instance<GooNode>};
    add_settings(type, OOZE_DEF_GOO, "Body");
    type.add_object("mesh", "Mesh", "The mesh for [constant SHAPE_MESH]. It need not be closed.");
    type.add_object(
        "skinned_mesh", "MeshInstance3D",
        "A skinned mesh that the goo fills and follows, in place of its shape. Hide that node, and animate its "
        "skeleton as usual.",
        PropertyHint::kNode);
    type.add({"painted", kBool, false, "Shows the opaque materials of the goo's mesh on the goo."});
    type.add_object("material", "OozeMaterial", "How the goo flows. With no material, the slime preset is used.");
    add_look(type);
    add_group(type, OOZE_DEF_GOO, "Character");
    add_group(type, OOZE_DEF_GOO, "Gait");
    StrideCurves::declare_properties(type);
    add_group(type, OOZE_DEF_GOO, "Eyes");
    add_group(type, OOZE_DEF_GOO, "Face");
    type.add_object("face", "Texture2D", "An image, or a sheet of expressions, that is shown on the goo's front.");
    type.add_object("pattern", "Texture2D", "An image that repeats all over the goo.");
    add_group(type, OOZE_DEF_GOO, "Flow");
    add_group(type, OOZE_DEF_GOO, "Stain");
    NodeTrail::declare_properties(type, /*is_enabled_by_default=*/false);
    add_group(type, OOZE_DEF_GOO, "Collision");
    declare_dynamics(type);
    type.add_computed({"sync_state", kBytes, Variant::bytes(nullptr, 0),
                       "The goo's motion, size, shape and expression in 40 bytes, for a [MultiplayerSynchronizer] to "
                       "replicate on change. A goo on which it is set becomes a puppet, until it is set to no bytes."},
                      PropertyUsage::kScripts, &GooNode::sync_state, &GooNode::set_sync_state);
    type.group = "Sync";
    type.add({"sync_latency", kFloat, 0.0, "For a puppet, the time that [member sync_state] spends on the network.",
              PropertyHint::kRange, "0,0.5,0.001,suffix:s"});
    add_contact_signals(type);
    type.signals.push_back({"footfall", {{"point", kVector3}}, "The goo has put its foot down, or has ended a hop."});
    type.signals.push_back(
        {"divided", {{"half", object_of("OozeGoo")}}, "[method split] has cut [param half] from this goo."});
    type.signals.push_back(
        {"merged", {{"other", object_of("OozeGoo")}}, "[param other] has joined this goo, and is about to be freed."});
    type.signals.push_back(
        {"bubble_popped", {{"point", kVector3}, {"radius", kFloat}}, "A bubble inside the goo has reached the air."});
    type.signals.push_back(
        {"lost", {}, "The goo has fallen far below the level, and stays there until it is moved or freed."});
    declare_methods(type);
    return type;
}

void GooNode::changed(const PropertyInfo& property) {
    const std::string& name = property.name;
    const auto is_among = [&](std::initializer_list<std::string_view> names) {
        return std::ranges::count(names, name) != 0;
    };
    const bool is_shape = is_among({"shape", "mesh", "skinned_mesh"}), is_volume = name == "volume";
    const bool is_definition =
        is_among({"painted", "cell_size", "eyes", "eye_count", "eye_size", "eye_spacing", "eye_place"});
    if (is_shared_property(property) || property.group == "Sync") return;
    if (NodeTrail::is_trail_property(property))
        trail_.is_stale = true;
    else if (is_editor() || ((is_shape || is_volume || is_definition) && !has_history()) ||
             (is_volume && (state_.particle_count == 0 || !((*this)["volume"].number() > 0))))
        rebuild();
    else if (is_shape || is_volume || is_definition)
        (is_shape ? is_shape_dirty_ : is_volume ? is_volume_dirty_ : is_definition_dirty_) = true;
    else if (name == "hold" && (*this)["hold"].number() >= 0)
        is_hold_dirty_ = true;
    else if (name != "initial_velocity")
        is_tuning_dirty_ = true;
}

OozeGooDef GooNode::definition() {
    constexpr float kPouredSize = 0.15f; // m of poured goo, through which a look's tint is seen
    OozeGooDef def = default_def(ooze_goo_def_init);
    write_settings(*this, OOZE_DEF_GOO, OOZE_DEF_GOO, &def);
    for (const char* preset : {"material", "look"})
        write_preset((*this)[preset], OOZE_DEF_GOO, &def, def.volume > 0 ? std::cbrt(def.volume) : kPouredSize);
    curves_.write(*this, def);
    def.face = world_instance().assets().texture((*this)["face"]);
    def.pattern = world_instance().assets().texture((*this)["pattern"]);
    return def;
}

std::optional<MeshArrays> GooNode::add_shape(OozeGooDef& def) {
    const Variant& skinned = (*this)["skinned_mesh"];
    pose_ = skinned.is_null() ? std::nullopt : std::optional<SkeletonPose>(skinned);
    if (pose_) def.shape = OOZE_SHAPE_MESH;
    std::optional<MeshArrays> arrays;
    if (def.shape == OOZE_SHAPE_MESH) {
        const Variant mesh = pose_ ? skinned.get("mesh") : (*this)["mesh"];
        if (mesh.is_null())
            throw GodotError("the shape is Mesh, but it has no mesh; set the mesh property or choose another shape");
        def.mesh = arrays.emplace(mesh).view();
        if (pose_) def.rig = {arrays->bones.data(), arrays->weights.data(), pose_->bone_count()};
        if ((*this)["painted"].is_true()) def.model = world_instance().assets().model(mesh);
    }
    return arrays;
}

void GooNode::reshape() {
    OozeGooDef def = definition();
    const bool morphs = std::exchange(is_shape_dirty_, false);
    is_definition_dirty_ = false;
    const std::optional<MeshArrays> arrays = morphs || (*this)["painted"].is_true() ? add_shape(def) : std::nullopt;
    sockets_.clear();
    SlimeNode::update();
    write_layers(def);
    world().call(ooze_goo_redefine, id_, &def);
    if (!morphs) return;
    int32_t shape = def.shape;
    if (arrays && pose_)
        world().call(ooze_world_add_skinned_shape, &def.mesh, &def.rig, &shape);
    else if (arrays)
        world().call(ooze_world_add_shape, &def.mesh, &shape);
    world().call(ooze_goo_morph, id_, shape, 0.0f);
    if (arrays) world().call(ooze_world_release_shape, shape);
}

void GooNode::build() {
    OozeGooDef def = definition();
    const Transform3D transform = global_transform();
    store(transform.origin, def.position);
    write_layers(def);
    const std::optional<MeshArrays> arrays = add_shape(def);
    if (world_instance().is_preview()) store(vec3(0), def.velocity);
    world().call(ooze_goo_create, &def, &id_);
    if (world_instance().is_preview()) world().call(ooze_goo_set_gravity, id_, Floats(vec3(0, -1e-3f, 0)));
    if (const vec3 front = transform.rotation()[2]; front.z < 0.9999f) world().call(ooze_goo_turn, id_, Floats(front));
    is_tuning_dirty_ = is_hold_dirty_ = false;
    is_shape_dirty_ = is_definition_dirty_ = is_volume_dirty_ = false;
}

void GooNode::tear_down() {
    trail_.end(world());
    if (world().call(ooze_goo_exists, id_) != 0) world().call(ooze_goo_destroy, id_);
    id_ = {};
    sockets_.clear();
}

void GooNode::update() {
    if (world().call(ooze_goo_exists, id_) == 0) return;
    if (std::exchange(is_tuning_dirty_, false)) {
        const OozeGooDef def = definition();
        world().call(ooze_goo_tune, id_, &def);
        is_shown_asleep_ = false;
    }
    if (is_shape_dirty_ || is_definition_dirty_) {
        reshape();
        follow_state();
    }
    if (std::exchange(is_volume_dirty_, false)) {
        world().call(ooze_goo_grow, id_, (*this)["volume"].number() - volume_of(world(), id_));
        follow_state();
    }
    if (std::exchange(is_hold_dirty_, false)) world().call(ooze_goo_set_hold, id_, (*this)["hold"].number());
    SlimeNode::update();
    if (const std::span pose = pose_ ? pose_->read() : std::span<const glm::mat4>(); !pose.empty())
        world().call(pose_if_rigged, id_, &pose[0][0].x, pose.size());
    trail_.update(*this, world_instance(), {}, id_);
}

void GooNode::on_node_moved(const Transform3D& before) {
    const Transform3D now = global_transform();
    if (distance(now.rotation()[2], before.rotation()[2]) > 1e-4f)
        world().call(ooze_goo_turn, id_, Floats(now.rotation()[2]));
    if (distance(now.origin, before.origin) < 1e-5f * (1 + length(now.origin))) return;
    const Floats rest(vec3(0));
    world().call(ooze_goo_teleport, id_, Doubles(now.origin), note_move_and_is_held() ? rest.values : nullptr);
    follow_state();
}

void GooNode::load_body(const Variant& state) {
    DynamicNode::load_body(state);
    sockets_.clear();
    trail_.is_stale = true;
}

Variant GooNode::sync_state() {
    if (puppet_) return puppet_->bytes();
    if (!sender_) sender_.emplace();
    if (is_in_tree()) prepare();
    return is_built() ? sender_->bytes(state_, gravity(), world_instance().clock().seconds())
                      : Variant::bytes(nullptr, 0);
}

void GooNode::set_sync_state(Arguments given) {
    if (!given[0].span<uint8_t>().empty())
        (puppet_ ? *puppet_ : puppet_.emplace()).receive(given[0]);
    else if (std::exchange(puppet_, {}) && is_built())
        world().call(ooze_goo_move, id_, Floats(vec3(0)));
}

void GooNode::before_step(float seconds) {
    DynamicNode::before_step(seconds);
    if (!puppet_ || body().kind == OOZE_BODY_NONE || !is_running()) return;
    if (puppet_->steer(world(), id_, state_, gravity(), seconds, (*this)["sync_latency"].number())) follow_state();
}

void GooNode::follow_state() {
    if (world().call(ooze_goo_exists, id_) == 0) { // the goo has merged, and its node is about to be freed
        trail_.end(world());
        id_ = {};
        return hide_meshes();
    }
    state_ = world().get<OozeGooState>(ooze_goo_get_state, id_);
    const vec3 drift = load3(state_.drift), shift = drift + move_node(load3(state_.center) + drift);
    bounds_ = GodotAabb::between(load3(state_.min), load3(state_.max)).shifted(shift).grown(state_.cell_size / 4);
    place_sockets(drift);
}

void GooNode::place_sockets(vec3 drift) {
    if (self().call("get_child_count").integer() == 0) return;
    std::vector<std::optional<Transform3D>> placed;
    for (const Variant& child : self().call("get_children").items()) {
        const auto* node = find_as<SocketNode>(child);
        if (node == nullptr) continue;
        const auto direction = (*node)["direction"].as<vec3>();
        auto socket = std::ranges::find(sockets_, direction, &Socket::direction);
        if (socket == sockets_.end()) {
            socket = sockets_.insert(socket, {direction});
            guarded([&] { world().call(ooze_goo_add_socket, id_, Floats(direction), &socket->number); });
        }
        if (socket->number < 0) continue;
        placed.resize(sockets_.size());
        std::optional<Transform3D>& transform = placed[socket - sockets_.begin()];
        if (!transform) {
            const auto pose = world().get<OozeSocket>(ooze_goo_get_socket, id_, socket->number);
            transform = socket->pose.update(
                Transform3D::of(Quaternion{glm::make_vec4(pose.orientation)}.matrix(), load3(pose.position) + drift),
                step_clock());
        }
        child.call("set_global_transform", *transform);
    }
}

void GooNode::handle_event(const OozeEvent& event, const Variant& other) {
    if (event.kind == OOZE_EVENT_SPLIT) {
        emit("divided", other);
    } else if (event.kind == OOZE_EVENT_MERGED) {
        if (!other.is_null()) other.call("queue_free");
        emit("merged", other);
    } else if (event.kind == OOZE_EVENT_FOOTFALL) {
        emit("footfall", load3(event.point));
    } else if (event.kind == OOZE_EVENT_LOST) {
        emit("lost");
    } else if (event.kind == OOZE_EVENT_BUBBLE_POPPED) {
        emit("bubble_popped", load3(event.point), event.size);
    } else {
        DynamicNode::handle_event(event, other);
    }
}

void GooNode::update_fallback_meshes() {
    const bool shows_marks = !world_instance().has_display();
    if (shows_marks) trail_.show(world(), fallback_mesh(FallbackMesh::Finish::kTrail), load3(state_.color));
    if (world().call(ooze_goo_exists, id_) == 0) return;
    if (shows_marks && ((*this)["stain_enabled"].is_true() || has_shown_stains_)) {
        std::vector<OozeStain> own;
        std::ranges::copy_if(world().list<OozeStain>(ooze_world_read_stains), std::back_inserter(own),
                             [&](const OozeStain& stain) { return packed_id(stain.goo) == packed_id(id_); });
        fallback_mesh(FallbackMesh::Finish::kStain).show(own);
        has_shown_stains_ = !own.empty();
    }
    const bool is_still = state_.asleep != 0 && state_.breath == 1, is_new = !has_slime_mesh();
    layered_mesh().show_eyes(world().list<OozeEye>(ooze_goo_read_eyes, id_));
    if (!std::exchange(is_shown_asleep_, is_still) || !is_still || is_new)
        slime_mesh().show_goo(world(), id_, (*this)["face"], (*this)["pattern"]);
}

void GooNode::add_warnings(std::vector<std::string>& lines) {
    if (distance(self().get("scale").as<vec3>(), vec3(1)) > 1e-3f)
        lines.emplace_back("Scale does not change goo. Set its volume instead.");
    if (!(*this)["mesh"].is_null() && (*this)["shape"].integer() != OOZE_SHAPE_MESH)
        lines.emplace_back("The mesh is used only if the shape is Mesh.");
}

} // namespace godot
