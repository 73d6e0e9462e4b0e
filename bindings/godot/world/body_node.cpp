#include "world/body_node.h"

namespace godot {

ClassInfo BodyNode::declare() {
    ClassInfo type = {"OozeNode3D", "Node3D", "Node3D", "The base class of Ooze's 3D nodes.",
                      "All Ooze nodes of one [World3D] collide with one another, and with that world's bodies, meshes, "
                      "[GridMap]s and CSG shapes. Put a node in the group [code]ooze_ignore[/code] to let slime pass "
                      "through the node and its children."};
    type.method<BodyNode>("get_bounds", {}, kAabb, "The body's bounding box, in global space.",
                          [](BodyNode& body_node) {
                              body_node.prepared_world();
                              return body_node.bounds_;
                          });
    type.method<BodyNode>(
        "get_statistics", {}, kDictionary,
        "Statistics of the node's whole world: backend, steps, substeps, cell_size, colliders and memory. CPU time so "
        "far, in milliseconds, is in plugin_ms, runner_ms, library_ms and waiting_ms.",
        [](BodyNode& body_node) {
            body_node.prepared_world();
            return body_node.world_instance_->statistics();
        });
    type.method<BodyNode>("cast_ray", {{"from", kVector3}, {"to", kVector3}, {"mask", kInt, Variant(OOZE_ALL_LAYERS)}},
                          kDictionary,
                          "Finds the first slime surface in the node's world between two global points, and returns "
                          "its position, normal and collider. The dictionary is empty for a miss.",
                          &BodyNode::cast_ray);
    type.method<BodyNode>("wade", {{"from", kVector3}, {"to", kVector3}, {"radius", kFloat}, {"velocity", kVector3}},
                          kDictionary,
                          "What the goo in the node's world does to a capsule between two global points. The "
                          "dictionary is empty for a dry "
                          "capsule. Otherwise it has goo, goo_velocity, submerged (a fraction), depth (m), drag, lift "
                          "and grip (N), damping "
                          "(N s/m) and stiffness (N/m).",
                          &BodyNode::wade);
    return type;
}

SignalInfo touched_signal() {
    return {"touched",
            {{"other", object_of("Node")}, {"point", kVector3}, {"normal", kVector3}, {"speed", kFloat}},
            "The body has begun to touch another node, other than by landing."};
}

void add_contact_signals(ClassInfo& type) {
    type.signals.push_back({"landed", touched_signal().parameters, "The body has come down on another node."});
    type.signals.push_back(touched_signal());
}

void BodyNode::handle_event(const OozeEvent& event, const Variant& other) {
    if (event.kind == OOZE_EVENT_LANDED || event.kind == OOZE_EVENT_TOUCHED)
        emit(event.kind == OOZE_EVENT_LANDED ? "landed" : "touched", other, load3(event.point), load3(event.normal),
             event.speed);
}

Variant BodyNode::cast_ray(Arguments given) {
    const vec3 from = given[0].as<vec3>(), direction = given[1].as<vec3>() - from;
    OozeQueryDef query = default_def(ooze_query_def_init);
    query.mask = prepared_instance().level().exceptions.mask_of(0, given[2].as<uint32_t>());
    const auto hit =
        prepared_world().get<OozeHit>(ooze_world_cast_ray, Doubles(from), Floats(direction), length(direction), &query);
    if (hit.body.kind == OOZE_BODY_NONE) return Variant::dictionary({});
    return Variant::dictionary({{"position", load3(hit.point)},
                                {"normal", load3(hit.normal)},
                                {"collider", world_instance_->node_of(hit.body)}});
}

Variant BodyNode::wade(Arguments given) {
    const auto wading =
        prepared_world().get<OozeWading>(ooze_world_wade, Doubles(given[0].as<vec3>()), Doubles(given[1].as<vec3>()),
                                         given[2].number(), Floats(given[3].as<vec3>()), nullptr);
    if (wading.goo.generation == 0) return Variant::dictionary({});
    return Variant::dictionary({{"goo", world_instance_->node_of({OOZE_BODY_GOO, {.goo = wading.goo}})},
                                {"goo_velocity", load3(wading.goo_velocity)},
                                {"submerged", wading.submerged},
                                {"depth", wading.depth},
                                {"drag", load3(wading.drag)},
                                {"lift", load3(wading.lift)},
                                {"grip", wading.grip},
                                {"damping", wading.damping},
                                {"stiffness", wading.stiffness}});
}

void BodyNode::notify(int what) {
    if (what == kEnterTree) {
        const std::shared_ptr<WorldInstance> now = WorldInstance::of(self());
        if (world_instance_ && world_instance_ != now) {
            guarded([&] { on_changing_world(); });
            leave_world();
        }
        world_instance_ = now;
        world_instance_->join(*this);
        is_in_tree_ = true;
    } else if (what == kExitTree && is_built_ && is_persistent() && !world_instance_->is_in_editor()) {
        is_in_tree_ = false;
        world_instance_->park(*this);
        hide_meshes();
        on_parked();
    } else if (what == kExitTree || what == kPredelete) {
        leave_world();
    }
}

void BodyNode::leave_world() {
    if (!world_instance_) return;
    destroy_body();
    is_in_tree_ = false;
    is_stale_ = true;
    std::exchange(world_instance_, {})->leave(*this);
}

void BodyNode::changed(const PropertyInfo& /*property*/) { rebuild(); }

void BodyNode::destroy_body() {
    guarded([&] { tear_down(); });
    hide_meshes();
    pose_ = {};
    is_built_ = false;
    world_instance_->refresh_preview();
}

void BodyNode::hide_meshes() {
    fallback_meshes_.clear();
    slime_mesh_.reset();
    seconds_shown_ = -1;
}

void BodyNode::show_as_meshes(double seconds) {
    if (std::exchange(seconds_shown_, seconds) != seconds) update_fallback_meshes();
}

void BodyNode::follow_step() {
    is_following_step_ = true;
    guarded([&] { follow_state(); });
    is_following_step_ = false;
}

void BodyNode::adopt() {
    is_built_ = true;
    is_stale_ = false;
    dependency_fingerprint_ = dependency_fingerprint();
    last_transform_ = global_transform();
    follow_state();
}

void BodyNode::prepare() {
    if (!is_in_tree_) return;
    if (!is_persistent() && !self().call("is_visible_in_tree").is_true()) {
        if (is_built_) destroy_body();
        return rebuild();
    }
    std::string error_text = error_text_;
    try {
        if (const Transform3D now = global_transform(), before = std::exchange(last_transform_, now); before != now) {
            is_built_ && !is_stale_ && !world_instance_->is_in_editor() ? on_node_moved(before) : rebuild();
            world_instance_->refresh_preview();
            self().call("update_configuration_warnings");
        }
        if (const uint64_t now = dependency_fingerprint(); std::exchange(dependency_fingerprint_, now) != now)
            rebuild();
        if (is_stale_) {
            destroy_body();
            self().call("update_configuration_warnings");
            world_instance_->add_new_nodes();
            error_text.clear();
            const Transform3D transform = last_transform_;
            build();
            adopt();
            on_built(transform);
        }
        if (is_built_) update();
    } catch (const GodotError& failure) {
        error_text = failure.what();
        if (is_stale_) destroy_body();
        is_stale_ = false;
    }
    if (std::exchange(error_text_, error_text) == error_text) return;
    self().call("update_configuration_warnings");
    if (!error_text.empty() && !world_instance_->is_in_editor())
        report_error(self().call("get_path").text() + ": " + error_text);
}

WorldInstance& BodyNode::prepared_instance() const {
    if (!is_in_tree_) throw GodotError("the node is not in the scene tree; add it first");
    return *world_instance_;
}

SharedWorld& BodyNode::prepared_world() {
    prepared_instance();
    prepare();
    if (!is_built_)
        throw GodotError(error_text_.empty() ? "the node is hidden, and so has no body"
                                             : "the node has no body: " + error_text_);
    return world();
}

void BodyNode::place_node(const Transform3D& transform) {
    self().call("set_global_transform", transform);
    last_transform_ = global_transform();
}

vec3 BodyNode::move_node(vec3 position, const std::optional<mat3>& rotation) {
    const bool has_jumped = !is_following_step_ && distance(position, pose_.latest().origin) > 0.01f;
    const Transform3D pose = pose_.update(Transform3D::of(rotation.value_or(mat3(1)), position), step_clock());
    const Transform3D wanted = Transform3D::of(
        rotation ? pose.axes() * last_transform_.stretch().axes() : last_transform_.axes(), pose.origin);
    if (world_instance_->is_in_editor()) return pose.origin - position;
    if (wanted != last_transform_) place_node(wanted);
    if (has_jumped) self().call("reset_physics_interpolation");
    return pose.origin - position;
}

vec3 BodyNode::drawn_shift() const {
    if (world_instance_->is_in_editor()) return vec3(0);
    return self().call("get_global_transform_interpolated").as<Transform3D>().origin - pose_.latest().origin;
}

std::vector<std::string> BodyNode::warnings() {
    std::vector<std::string> lines;
    if (!error_text_.empty()) lines.push_back("Ooze cannot create this body: " + error_text_ + ".");
    add_warnings(lines);
    return lines;
}

SlimeMesh& BodyNode::slime_mesh() {
    return slime_mesh_ ? *slime_mesh_ : slime_mesh_.emplace(world_instance_->scenario());
}

FallbackMesh& BodyNode::fallback_mesh(FallbackMesh::Finish finish) {
    return fallback_meshes_.try_emplace(finish, world_instance_->scenario(), finish).first->second;
}

} // namespace godot
