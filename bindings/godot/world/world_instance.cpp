#include "world/world_instance.h"

#include <algorithm>
#include <cstring>

#include "world/body_node.h"
#include "world/project.h"

namespace godot {
namespace {

std::map<ObjectId, std::shared_ptr<WorldInstance>> world_instances; ///< by World3D

OozeWorldDef def_for(bool is_preview) {
    OozeWorldDef def = world_def_of_project();
    const GodotRunner* runner = GodotRunner::shared();
    def.gpu = runner != nullptr ? runner->handle() : nullptr;
    if (runner == nullptr || is_preview) def.backend = OOZE_BACKEND_CPU;
    return def;
}

bool has_screen() { return Variant::singleton("DisplayServer").call("get_name").text() != "headless"; }

void list_tree(const Variant& node, std::vector<ObjectId>& nodes) {
    nodes.push_back(node.id());
    for (const Variant& child : node.call("get_children", true).items()) list_tree(child, nodes);
}

/// The World3D of a Node3D or a WorldEnvironment. Zero for a node that is in no world.
ObjectId world_3d_of(const Variant& node) {
    const bool is_3d = node.is_a("Node3D") || node.is_a("WorldEnvironment");
    return is_3d && node.call("is_inside_tree").is_true() ? node.call("get_viewport").call("find_world_3d").id() : 0;
}

} // namespace

std::shared_ptr<WorldInstance> WorldInstance::of(const Variant& node) {
    const Variant world_3d = node.call("get_world_3d"), tree = node.call("get_tree");
    if (const auto found = world_instances.find(world_3d.id()); found != world_instances.end()) return found->second;
    const auto made = std::make_shared<WorldInstance>(world_3d, tree);
    made->connect_signals();
    return world_instances[world_3d.id()] = made;
}

void WorldInstance::shut_down() {
    for (const auto& [world_3d, world_instance] : std::exchange(world_instances, {})) {
        for (const ObjectId id : std::vector(world_instance->parked_nodes_))
            static_cast<BodyNode*>(ExtensionInstance::find(id))->leave_world();
    }
}

WorldInstance::WorldInstance(const Variant& world_3d, const Variant& tree)
    : world_3d_(world_3d),
      tree_(tree),
      is_in_editor_(is_editor()),
      is_preview_(is_in_editor_),
      def_(def_for(is_preview_)),
      world_(std::make_shared<SharedWorld>(def_)),
      assets_(*world_),
      level_(*world_, world_3d.get("space").rid()),
      query_proxies_(world_3d.get("space").rid()) {
    if (GodotRunner* runner = GodotRunner::shared()) display_.emplace(*runner, world_, world_3d);
    list_tree(tree.get("root"), added_nodes_);
}

void WorldInstance::connect_signals() {
    const auto on = [&](const Variant& object, const char* signal, const auto& work, bool is_deferred = false) {
        connections_.emplace_back(
            object, signal,
            [this, work](Arguments given) {
                const auto kept = shared_from_this(); // `work` may drop the last other reference
                const CategoryTimer timer(TimeCategory::kPlugin);
                work(given);
            },
            is_deferred);
    };
    on(tree_, "node_added", [this](Arguments given) { added_nodes_.push_back(given[0].id()); });
    on(tree_, "node_removed", [this](Arguments given) { remove_node(given[0]); });
    on(
        tree_, "physics_frame", [this](Arguments) { tick(); }, true);
    if (has_screen()) on(rendering_server(), "frame_pre_draw", [this](Arguments) { prepare_frame(); });
}

void WorldInstance::join(const BodyNode& body_node) {
    std::erase(parked_nodes_, body_node.id());
    body_nodes_.push_back(body_node.id());
}

void WorldInstance::park(const BodyNode& body_node) {
    std::erase(body_nodes_, body_node.id());
    parked_nodes_.push_back(body_node.id());
    query_proxies_.remove(body_node.id());
}

void WorldInstance::leave(const BodyNode& body_node) {
    std::erase(body_nodes_, body_node.id());
    std::erase(parked_nodes_, body_node.id());
    query_proxies_.remove(body_node.id());
    release_if_empty();
}

void WorldInstance::release_if_empty() {
    if (body_nodes_.empty() && parked_nodes_.empty() && level_.empty()) world_instances.erase(world_3d_.id());
}

void WorldInstance::add_new_nodes() {
    for (const ObjectId id : std::exchange(added_nodes_, {})) {
        const Variant node = Variant::object(id);
        if (world_3d_of(node) != world_3d_.id()) continue;
        if (display_) display_->add(node);
        if (is_preview_) continue;
        level_.add(node);
        level_.mark_dirty(node.call("get_parent").id());
        query_proxies_.add_body(node);
        winds_.add(node);
    }
    level_.refresh_dirty();
}

void WorldInstance::remove_node(const Variant& node) {
    level_.remove(node.id());
    level_.mark_dirty(node.call("get_parent").id());
    query_proxies_.remove_body(node.id());
    winds_.remove(node.id());
    if (display_) display_->remove(node.id());
    release_if_empty();
}

void WorldInstance::for_each_body_node(const std::function<void(BodyNode&)>& work) {
    for (const ObjectId id : std::vector(body_nodes_)) {
        auto* body_node = static_cast<BodyNode*>(ExtensionInstance::find(id));
        if (body_node != nullptr && body_node->belongs_to(*this)) guarded([&] { work(*body_node); });
    }
}

std::vector<GodotAabb> WorldInstance::body_bounds() {
    std::vector<GodotAabb> all;
    for_each_body_node([&](BodyNode& body_node) {
        if (body_node.is_built()) all.push_back(body_node.bounds());
    });
    return all;
}

void WorldInstance::follow_motion_preview() {
    const bool is_still = !Variant::singleton("Engine").call("get_meta", "ooze_motion_preview", false).is_true();
    if (std::exchange(is_preview_, is_still) == is_still) return;
    for_each_body_node([](BodyNode& body_node) { body_node.rebuild(); });
    if (is_still)
        level_.clear();
    else
        list_tree(tree_.get("root"), added_nodes_);
}

void WorldInstance::tick() {
    constexpr int kTicksBetweenReleases = 30;
    if (is_in_editor_) follow_motion_preview();
    clock_.stand();
    add_new_nodes();
    if (++ticks_since_release_ == kTicksBetweenReleases) {
        ticks_since_release_ = 0;
        assets_.release_freed();
    }
    std::optional<double> seconds;
    for_each_body_node([&](BodyNode& body_node) {
        body_node.prepare();
        if (!seconds && body_node.is_running())
            seconds = body_node.self().call("get_physics_process_delta_time").as<double>();
    });
    if (is_preview_) {
        if (!std::exchange(is_preview_stale_, false)) return;
        seconds = OOZE_STEP_SECONDS;
    }
    if (seconds > 0 && !has_failed_) step(*seconds);
    if (is_in_editor_ && has_screen()) prepare_frame(); // which makes the editor draw again
}

void WorldInstance::adapt() {
    // A game's options menu may change the settings at any time.
    constexpr int kTicksBetweenChecks = 15;
    if (tick_count_++ % kTicksBetweenChecks == 0) quality_ = quality_def_of_project();
    OozeQualityDef def = quality_;
    if (def.detail_distance > 0) {
        const Variant camera = Variant::object(body_nodes_[0]).call("get_viewport").call("get_camera_3d");
        if (camera.is_null())
            def.detail_distance = 0;
        else
            store(camera.get("global_position").as<vec3>(), def.viewer);
    }
    world_->call(ooze_world_adapt, &def);
}

void WorldInstance::step(double seconds) {
    uint32_t slime_layers = 0;
    winds_.poll();
    for_each_body_node([&](BodyNode& body_node) {
        if (!body_node.is_built()) return;
        slime_layers |= body_node.layers();
        body_node.before_step(float(seconds));
    });
    if (!is_preview_) level_.follow(body_bounds(), slime_layers, seconds);
    try {
        if (!is_in_editor_ && !body_nodes_.empty()) adapt();
        clock_.advance(*world_, seconds);
    } catch (const GodotError& failure) {
        has_failed_ = true;
        throw GodotError(std::string("Slime has stopped until the scene is reloaded: ") + failure.what());
    }
    level_.apply_impulses();
    std::vector<PendingEvent> events = take_events();
    const bool is_physics_paused = tree_.get("paused").is_true();
    for_each_body_node([&](BodyNode& body_node) {
        if (body_node.is_built()) body_node.follow_step();
        if (is_physics_paused) return;
        if (body_node.is_built() && body_node.layers() != 0 && body_node.is_running() && !is_in_editor_)
            query_proxies_.update(body_node.id(), body_node.bounds(), body_node.layers());
        else
            query_proxies_.remove(body_node.id());
    });
    if (is_in_editor_) return;
    dispatch_events(events);
    for_each_body_node([](BodyNode& body_node) {
        if (body_node.is_built()) body_node.after_events();
    });
}

std::vector<WorldInstance::PendingEvent> WorldInstance::take_events() {
    std::vector<PendingEvent> all;
    for (const OozeEvent& event : world_->list<OozeEvent>(ooze_world_get_events))
        all.push_back({event, node_of(event.body).id(), node_of(event.other).id()});
    return all;
}

void WorldInstance::dispatch_events(std::span<PendingEvent> all) {
    const CategoryTimer timer(TimeCategory::kScripts);
    const auto deliver = [](const OozeEvent& event, ObjectId body, ObjectId other) {
        if (auto* body_node = dynamic_cast<BodyNode*>(ExtensionInstance::find(body)))
            guarded([&] { body_node->handle_event(event, Variant::object(other)); });
    };
    for (auto& [event, body, other] : all) {
        deliver(event, body, other);
        if (event.kind != OOZE_EVENT_TOUCHED) continue;
        store(-load3(event.normal), event.normal);
        deliver(event, other, body);
    }
}

void WorldInstance::prepare_frame() {
    add_new_nodes();
    const bool is_interpolated = !is_in_editor_ && std::ranges::any_of(body_nodes_, [](ObjectId id) {
        return Variant::object(id).call("is_physics_interpolated_and_enabled").is_true();
    });
    const double delay = is_interpolated ? clock_.draw_delay() : 0;
    if (delay > 0 || has_draw_delay_) world_->call(ooze_world_set_draw_delay, delay);
    has_draw_delay_ = delay > 0;
    std::vector<GodotAabb> slimes;
    uint32_t slime_layers = 0;
    for_each_body_node([&](BodyNode& body_node) {
        body_node.prepare();
        if (!body_node.is_built()) return;
        const uint32_t layers = body_node.update_draw_layers();
        slime_layers |= layers;
        if (layers != 0) slimes.push_back(body_node.bounds());
        if (!display_ || body_node.wants_meshes()) body_node.show_as_meshes(clock_.seconds() - delay);
    });
    if (!display_) return;
    display_->update(slimes, slime_layers,
                     body_nodes_.empty() ? Variant() : Variant::object(body_nodes_[0]).call("get_viewport"),
                     clock_.seconds() - delay);
}

Variant WorldInstance::node_of(const OozeBody& body) const {
    if (body.kind == OOZE_BODY_COLLIDER) return level_.node_of(body.as.collider);
    for (const ObjectId id : body_nodes_) {
        const OozeBody own = static_cast<const BodyNode*>(ExtensionInstance::find(id))->body();
        if (body.kind != OOZE_BODY_NONE && std::memcmp(&own, &body, sizeof body) == 0) return Variant::object(id);
    }
    return {};
}

Variant WorldInstance::statistics() {
    const auto stats = world_->get<OozeWorldStats>(ooze_world_get_stats);
    return Variant::dictionary({{"backend", def_.backend == OOZE_BACKEND_GPU ? "gpu" : "cpu"},
                                {"steps", stats.steps},
                                {"substeps", stats.substeps},
                                {"cell_size", stats.cell_size},
                                {"colliders", level_.collider_count()},
                                {"memory", stats.memory + stats.level_memory + stats.crawl_memory + stats.soft_memory},
                                {"plugin_ms", CategoryTimer::milliseconds(TimeCategory::kPlugin)},
                                {"runner_ms", CategoryTimer::milliseconds(TimeCategory::kRunner)},
                                {"library_ms", CategoryTimer::milliseconds(TimeCategory::kLibrary)},
                                {"waiting_ms", CategoryTimer::milliseconds(TimeCategory::kWaiting)}});
}

} // namespace godot
