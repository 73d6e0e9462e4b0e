#include "world/member.h"

namespace godot {
namespace {

constexpr const char* kPlainMeshWarning =
    "Only the Forward+ renderer can draw clear, wet slime, so it is shown as a plain mesh.";

bool warns_of_plain_meshes() { return project_setting("ooze/rendering/warn_of_plain_meshes").is_true(); }

} // namespace

Class Member::declare() {
    Class type = {
        "OozeNode3D", "Node3D", "Node3D", "What all of Ooze's 3D nodes share.",
        "All such nodes of one [World3D] meet one another, and its bodies, meshes, [GridMap]s and CSG shapes. "
        "Put a node in the group [code]ooze_ignore[/code] to have slime pass through it and its children.\n"
        "One that is hidden leaves the simulation, and starts afresh where it is when it is shown."};
    type.method<Member>("get_bounds", {}, kAabb, "The box around it, in global space.", [](Member& member) {
        member.ready_world();
        return member.bounds_;
    });
    type.method<Member>(
        "get_statistics", {}, kDictionary,
        "Of its whole world: backend, steps, substeps, cell_size, colliders and memory. The CPU's time so "
        "far is in plugin_ms, runner_ms, library_ms and waiting_ms.",
        [](Member& member) {
            member.ready_world();
            return member.world_instance_->statistics();
        });
    type.method<Member>("cast_ray", {{"from", kVector3}, {"to", kVector3}, {"mask", kInt, Value(OOZE_ALL_LAYERS)}},
                        kDictionary,
                        "The first surface of any slime of its world between two global points: position, normal and "
                        "collider. It is empty for a miss.",
                        &Member::cast_ray);
    return type;
}

void add_contact_signals(Class& type) {
    const std::vector<Parameter> contact = {
        {"other", object_of("Node")}, {"point", kVector3}, {"normal", kVector3}, {"speed", kFloat}};
    type.signals.push_back({"landed", contact, "It came down on another node."});
    type.signals.push_back({"touched", contact, "It began to touch another node in any other way."});
}

void Member::hear(const OozeEvent& event, const Value& other) {
    if (event.kind == OOZE_EVENT_LANDED || event.kind == OOZE_EVENT_TOUCHED)
        emit(event.kind == OOZE_EVENT_LANDED ? "landed" : "touched", other, load3(event.point), load3(event.normal),
             event.speed);
}

Value Member::cast_ray(Arguments given) {
    const vec3 from = given[0].as<vec3>(), way = given[1].as<vec3>() - from;
    OozeQueryDef query = default_def(ooze_query_def_init);
    query.mask = given[2].as<uint32_t>();
    const auto hit = ready_world().get<OozeHit>(ooze_world_cast_ray, Doubles(from), Floats(way), length(way), &query);
    if (hit.body.kind == OOZE_BODY_NONE) return Value::dictionary({});
    return Value::dictionary({{"position", load3(hit.point)},
                              {"normal", load3(hit.normal)},
                              {"collider", world_instance_->node_of(hit.body)}});
}

void Member::notify(int what) {
    if (what == kEnterTree) {
        world_instance_ = WorldInstance::of(self());
        world_instance_->join(*this);
        is_stale_ = true;
    } else if (what == kExitTree && world_instance_) {
        dismantle();
        world_instance_->leave(*this);
        world_instance_.reset();
    }
}

void Member::changed(const Property& /*property*/) { rebuild(); }

void Member::dismantle() {
    guarded([&] { tear_down(); });
    stand_ins_.clear();
    is_built_ = false;
    world_instance_->refresh_preview();
}

void Member::adopt() {
    is_built_ = true;
    is_stale_ = false;
    footing_ = footing();
    placed_ = placement();
    follow_state();
}

void Member::prepare() {
    if (!self().call("is_visible_in_tree").is_true()) {
        if (is_built_) dismantle();
        return rebuild();
    }
    std::string problem = problem_;
    try {
        if (const Transform3D now = placement(); std::exchange(placed_, now) != now) {
            is_built_ && !is_stale_ ? relocate() : rebuild();
            world_instance_->refresh_preview();
            self().call("update_configuration_warnings");
        }
        if (const uint64_t now = footing(); std::exchange(footing_, now) != now) rebuild();
        if (is_stale_) {
            dismantle();
            self().call("update_configuration_warnings");
            world_instance_->catch_up();
            problem.clear();
            build();
            adopt();
        }
        if (is_built_) update();
    } catch (const Failure& failure) {
        problem = failure.what();
        if (is_stale_) dismantle();
        is_stale_ = false;
    }
    if (std::exchange(problem_, problem) == problem) return;
    self().call("update_configuration_warnings");
    if (!problem.empty() && !world_instance_->is_preview())
        report_error(self().call("get_path").text() + ": " + problem);
}

World& Member::ready_world() {
    if (!world_instance_) throw Failure("the node is not in the scene tree; add it first");
    prepare();
    if (!is_built_)
        throw Failure(problem_.empty() ? "the node is hidden, and so has no body"
                                       : "the node has no body: " + problem_);
    return world();
}

void Member::move_node(vec3 position, const std::optional<mat3>& rotation) {
    if (world_instance_->is_preview()) return;
    const Transform3D wanted =
        Transform3D::of(rotation ? *rotation * placed_.stretch().axes() : placed_.axes(), position);
    if (wanted == placed_) return;
    self().call("set_global_transform", wanted);
    placed_ = placement();
}

std::vector<std::string> Member::warnings() {
    std::vector<std::string> lines;
    if (!problem_.empty()) lines.push_back("Ooze refuses it: " + problem_ + ".");
    if (project_setting("rendering/renderer/rendering_method").text() != "forward_plus" && warns_of_plain_meshes())
        lines.emplace_back(kPlainMeshWarning);
    add_warnings(lines);
    return lines;
}

void Member::show_plainly() {
    static bool has_warned = false;
    if (!std::exchange(has_warned, true) && warns_of_plain_meshes()) report_warning(kPlainMeshWarning);
    draw_stand_in();
}

StandIn& Member::stand_in(StandIn::Finish finish) {
    return stand_ins_.try_emplace(finish, world_instance_->scenario(), finish).first->second;
}

} // namespace godot
