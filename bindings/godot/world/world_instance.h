#pragma once

#include <list>

#include "draw/display.h"
#include "level/cylinder_proxies.h"
#include "level/level_mirror.h"
#include "level/winds.h"
#include "world/assets.h"
#include "world/step_clock.h"

namespace godot {

class BodyNode;

/// The library's world for one World3D. The world steps once per physics tick, after the scripts and before Godot's own
/// physics. It lives while it has slime or a level, so that slime which comes and goes does not rebuild the level.
class WorldInstance : public std::enable_shared_from_this<WorldInstance> {
public:
    static std::shared_ptr<WorldInstance> of(const Variant& node);
    static void shut_down();
    /// Public only for std::make_shared; call of() instead.
    WorldInstance(const Variant& world_3d, const Variant& tree);

    void join(const BodyNode& body_node);
    /// For a node that has left the tree, and keeps its body until it comes back or is freed.
    void park(const BodyNode& body_node);
    void leave(const BodyNode& body_node);
    /// Takes in the nodes that have entered the tree since the last call.
    void add_new_nodes();

    SharedWorld& world() { return *world_; }
    GodotAssets& assets() { return assets_; }
    LevelMirror& level() { return level_; }
    Rid scenario() const { return world_3d_.get("scenario").rid(); }
    const StepClock& clock() const { return clock_; }
    vec3 gravity() const { return load3(def_.gravity); }
    std::optional<AreaEffect> area_effect_on(ObjectId slime) const { return query_proxies_.effect_on(slime); }
    /// Scripts may add and free nodes during the loop. A failure in one node does not stop the others.
    void for_each_body_node(const std::function<void(BodyNode&)>& work);
    /// In the editor no node is moved, and no signal is emitted.
    bool is_in_editor() const { return is_in_editor_; }
    /// Unless the editor's motion preview is on, nothing there falls or collides, and the world steps only after a
    /// change.
    const Winds& winds() const { return winds_; }
    /// Whether Ooze draws in the renderer. If not, slime and its marks are shown as meshes.
    bool has_display() const { return display_.has_value(); }
    bool is_preview() const { return is_preview_; }
    void refresh_preview() { is_preview_stale_ = true; }
    /// The node that owns a body, or null.
    Variant node_of(const OozeBody& body) const;
    Variant statistics();

private:
    /// The nodes are looked up before any is told, since a signal's handler may free them.
    struct PendingEvent {
        OozeEvent event;
        ObjectId body, other;
    };

    void connect_signals();
    void remove_node(const Variant& node);
    void release_if_empty();
    void follow_motion_preview();
    void tick();
    /// Applies the project's quality settings, which change goo's resolution.
    void adapt();
    void step(double seconds);
    std::vector<PendingEvent> take_events();
    void dispatch_events(std::span<PendingEvent> all);
    void prepare_frame();
    std::vector<GodotAabb> body_bounds();

    Variant world_3d_, tree_;
    bool is_in_editor_, is_preview_, is_preview_stale_ = false, has_failed_ = false, has_draw_delay_ = false;
    OozeWorldDef def_;
    OozeQualityDef quality_{};
    uint64_t tick_count_ = 0;
    int ticks_since_release_ = 0; ///< ticks since freed assets were last released
    std::shared_ptr<SharedWorld> world_;
    GodotAssets assets_;
    LevelMirror level_;
    CylinderProxies query_proxies_;
    Winds winds_;
    std::optional<WorldDisplay> display_;
    std::vector<ObjectId> body_nodes_, parked_nodes_, added_nodes_;
    StepClock clock_;
    std::list<SignalConnection> connections_;
};

} // namespace godot
