#include "world/world_instance.h"

#include <algorithm>
#include <cstring>

#include "world/member.h"
#include "world/project.h"

namespace godot {
namespace {

std::map<ObjectId, std::shared_ptr<WorldInstance>> habitats; ///< by their World3D

OozeWorldDef def_for(bool is_preview) {
    OozeWorldDef def = world_def_of_project();
    const Runner* runner = Runner::shared();
    def.gpu = runner != nullptr ? runner->handle() : nullptr;
    if (runner == nullptr || is_preview) def.backend = OOZE_BACKEND_CPU;
    return def;
}

bool has_screen() { return Value::singleton("DisplayServer").call("get_name").text() != "headless"; }

void list_tree(const Value& node, std::vector<ObjectId>& nodes) {
    nodes.push_back(node.id());
    for (const Value& child : node.call("get_children", true).items()) list_tree(child, nodes);
}

/// Also for a WorldEnvironment, which is no Node3D. Zero for what is in none.
ObjectId world_3d_of(const Value& node) {
    const bool is_3d = node.is_a("Node3D") || node.is_a("WorldEnvironment");
    return is_3d && node.call("is_inside_tree").is_true() ? node.call("get_viewport").call("find_world_3d").id() : 0;
}

} // namespace

std::shared_ptr<WorldInstance> WorldInstance::of(const Value& node) {
    const Value world_3d = node.call("get_world_3d"), tree = node.call("get_tree");
    if (const auto found = habitats.find(world_3d.id()); found != habitats.end()) return found->second;
    const auto made = std::make_shared<WorldInstance>(world_3d, tree);
    made->listen(tree);
    return habitats[world_3d.id()] = made;
}

void WorldInstance::shut_down() { habitats.clear(); }

WorldInstance::WorldInstance(const Value& world_3d, const Value& tree)
    : world_3d_(world_3d),
      is_preview_(is_editor()),
      def_(def_for(is_preview_)),
      world_(std::make_shared<World>(def_)),
      assets_(*world_),
      level_(*world_),
      ghosts_(world_3d.get("space").rid()) {
    if (Runner* runner = Runner::shared()) display_.emplace(*runner, world_, world_3d);
    list_tree(tree.get("root"), arrivals_);
}

void WorldInstance::listen(const Value& tree) {
    const auto on = [&](const Value& object, const char* signal, const auto& work, bool is_deferred = false) {
        connections_.emplace_back(
            object, signal,
            [this, work](Arguments given) {
                const auto kept = shared_from_this(); // since the work may end it
                const Charge charge(Cost::kPlugin);
                work(given);
            },
            is_deferred);
    };
    on(tree, "node_added", [this](Arguments given) { arrivals_.push_back(given[0].id()); });
    on(tree, "node_removed", [this](Arguments given) { forget(given[0]); });
    on(
        tree, "physics_frame", [this](Arguments) { tick(); }, true);
    if (has_screen()) on(rendering_server(), "frame_pre_draw", [this](Arguments) { prepare_frame(); });
}

void WorldInstance::join(const Member& member) { members_.push_back(member.id()); }

void WorldInstance::leave(const Member& member) {
    std::erase(members_, member.id());
    ghosts_.remove(member.id());
    end_if_empty();
}

void WorldInstance::end_if_empty() {
    if (members_.empty() && level_.empty()) habitats.erase(world_3d_.id());
}

void WorldInstance::catch_up() {
    for (const ObjectId id : std::exchange(arrivals_, {})) {
        const Value node = Value::object(id);
        if (world_3d_of(node) != world_3d_.id()) continue;
        if (display_) display_->add(node);
        if (is_preview_) continue;
        level_.add(node);
        level_.doubt(node.call("get_parent").id());
        ghosts_.add_body(node);
    }
    level_.settle();
}

void WorldInstance::forget(const Value& node) {
    level_.remove(node.id());
    level_.doubt(node.call("get_parent").id());
    ghosts_.remove_body(node.id());
    if (display_) display_->remove(node.id());
    end_if_empty();
}

void WorldInstance::for_each_member(const std::function<void(Member&)>& work) {
    for (const ObjectId id : std::vector(members_)) {
        auto* member = static_cast<Member*>(Instance::find(id));
        if (member != nullptr && member->lives_in(*this)) guarded([&] { work(*member); });
    }
}

std::vector<Aabb> WorldInstance::member_bounds() {
    std::vector<Aabb> all;
    for_each_member([&](Member& member) {
        if (member.is_built()) all.push_back(member.bounds());
    });
    return all;
}

void WorldInstance::tick() {
    constexpr int kTicksBetweenReleases = 30;
    catch_up();
    if (++ticks_since_release_ == kTicksBetweenReleases) {
        ticks_since_release_ = 0;
        assets_.release_freed();
    }
    std::optional<double> seconds;
    for_each_member([&](Member& member) {
        member.prepare();
        if (!seconds && member.self().call("can_process").is_true())
            seconds = member.self().call("get_physics_process_delta_time").as<double>();
    });
    if (is_preview_) {
        if (!std::exchange(is_preview_stale_, false)) return;
        step(OOZE_STEP_SECONDS);
        if (has_screen()) prepare_frame(); // which makes the editor draw again
    } else if (seconds > 0 && !has_failed_) {
        step(*seconds);
    }
}

void WorldInstance::adapt() {
    // A game's options menu may change the settings at any time.
    constexpr int kTicksBetweenLooks = 15;
    if (ticks_++ % kTicksBetweenLooks == 0) quality_ = quality_def_of_project();
    OozeQualityDef def = quality_;
    if (def.detail_distance > 0) {
        const Value camera = Value::object(members_[0]).call("get_viewport").call("get_camera_3d");
        if (camera.is_null())
            def.detail_distance = 0;
        else
            store(camera.get("global_position").as<vec3>(), def.viewer);
    }
    world_->call(ooze_world_adapt, &def);
}

void WorldInstance::step(double seconds) {
    level_.follow(member_bounds(), seconds);
    try {
        if (!is_preview_ && !members_.empty()) adapt();
        world_->call(ooze_world_step, seconds);
    } catch (const Failure& failure) {
        has_failed_ = true;
        throw Failure(std::string("Slime has stopped until the scene is reloaded: ") + failure.what());
    }
    seconds_ += seconds;
    level_.push_back();
    for_each_member([&](Member& member) {
        if (member.is_built()) member.follow_state();
        if (member.is_built() && member.layers() != 0 && !is_preview_)
            ghosts_.place(member.id(), member.bounds(), member.layers());
        else
            ghosts_.remove(member.id());
    });
    if (!is_preview_) tell_events();
}

void WorldInstance::tell_events() {
    struct News {
        OozeEvent event;
        ObjectId body, other;
    };
    // All are found first, since a script may free any of them.
    std::vector<News> all;
    for (const OozeEvent& event : world_->list<OozeEvent>(ooze_world_get_events))
        all.push_back({event, node_of(event.body).id(), node_of(event.other).id()});
    const Charge charge(Cost::kScripts);
    const auto tell = [](const OozeEvent& event, ObjectId body, ObjectId other) {
        if (auto* member = dynamic_cast<Member*>(Instance::find(body)))
            guarded([&] { member->hear(event, Value::object(other)); });
    };
    for (auto& [event, body, other] : all) {
        tell(event, body, other);
        if (event.kind != OOZE_EVENT_TOUCHED) continue;
        store(-load3(event.normal), event.normal);
        tell(event, other, body);
    }
}

void WorldInstance::prepare_frame() {
    catch_up();
    for_each_member([](Member& member) { member.prepare(); });
    const std::vector<Aabb> slimes = member_bounds();
    if (display_) {
        display_->update(slimes, members_.empty() ? Value() : Value::object(members_[0]).call("get_viewport"),
                         seconds_);
    } else if (std::exchange(seconds_shown_, seconds_) != seconds_) {
        for_each_member([](Member& member) {
            if (member.is_built()) member.show_plainly();
        });
    }
}

vec3 WorldInstance::lead_of(vec3 velocity) const {
    if (def_.backend != OOZE_BACKEND_GPU) return vec3(0);
    // Not along gravity, where a landing would carry it into the ground.
    const vec3 gravity = load3(def_.gravity), down = gravity != vec3(0) ? normalize(gravity) : vec3(0);
    return (velocity - down * dot(velocity, down)) * float(2 * OOZE_STEP_SECONDS);
}

Value WorldInstance::node_of(const OozeBody& body) const {
    if (body.kind == OOZE_BODY_COLLIDER) return level_.node_of(body.as.collider);
    for (const ObjectId id : members_) {
        const OozeBody own = static_cast<const Member*>(Instance::find(id))->body();
        if (body.kind != OOZE_BODY_NONE && std::memcmp(&own, &body, sizeof body) == 0) return Value::object(id);
    }
    return {};
}

Value WorldInstance::statistics() {
    const auto stats = world_->get<OozeWorldStats>(ooze_world_get_stats);
    return Value::dictionary({{"backend", def_.backend == OOZE_BACKEND_GPU ? "gpu" : "cpu"},
                              {"steps", stats.steps},
                              {"substeps", stats.substeps},
                              {"cell_size", stats.cell_size},
                              {"colliders", level_.collider_count()},
                              {"memory", stats.memory + stats.level_memory + stats.crawl_memory + stats.soft_memory},
                              {"plugin_ms", Charge::milliseconds(Cost::kPlugin)},
                              {"runner_ms", Charge::milliseconds(Cost::kRunner)},
                              {"library_ms", Charge::milliseconds(Cost::kLibrary)},
                              {"waiting_ms", Charge::milliseconds(Cost::kWaiting)}});
}

} // namespace godot
