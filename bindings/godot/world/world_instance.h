#pragma once

#include <list>

#include "draw/display.h"
#include "level/level_mirror.h"
#include "level/query_proxies.h"
#include "world/assets.h"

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
    void leave(const BodyNode& body_node);
    /// Takes in the nodes that have entered the tree since the last call.
    void add_new_nodes();

    SharedWorld& world() { return *world_; }
    GodotAssets& assets() { return assets_; }
    const LevelMirror& level() const { return level_; }
    Rid scenario() const { return world_3d_.get("scenario").rid(); }
    /// In the editor nothing falls or collides, and the world steps only after a change.
    bool is_preview() const { return is_preview_; }
    void refresh_preview() { is_preview_stale_ = true; }
    /// The offset in metres by which drawn goo is ahead of its reported state.
    vec3 extrapolation_of(vec3 velocity) const;
    /// The node that owns a body, or null.
    Variant node_of(const OozeBody& body) const;
    Variant statistics();

private:
    void connect_signals(const Variant& tree);
    void remove_node(const Variant& node);
    void release_if_empty();
    void tick();
    /// Applies the project's quality settings, which change goo's resolution.
    void adapt();
    void step(double seconds);
    void dispatch_events();
    void prepare_frame();
    /// Scripts may add and free nodes during the loop. A failure in one node does not stop the others.
    void for_each_body_node(const std::function<void(BodyNode&)>& work);
    std::vector<GodotAabb> body_bounds();

    Variant world_3d_;
    bool is_preview_, is_preview_stale_ = false, has_failed_ = false;
    OozeWorldDef def_;
    OozeQualityDef quality_{};
    uint64_t tick_count_ = 0;
    int ticks_since_release_ = 0; ///< ticks since freed assets were last released
    std::shared_ptr<SharedWorld> world_;
    GodotAssets assets_;
    LevelMirror level_;
    QueryProxies query_proxies_;
    std::optional<WorldDisplay> display_;
    std::vector<ObjectId> body_nodes_, added_nodes_;
    double seconds_ = 0, seconds_shown_ = -1;
    std::list<SignalConnection> connections_;
};

} // namespace godot
