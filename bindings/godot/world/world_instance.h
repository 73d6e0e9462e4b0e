#pragma once

#include <list>

#include "draw/display.h"
#include "level/ghosts.h"
#include "level/level.h"
#include "world/assets.h"

namespace godot {

class Member;

/// The library's world for one World3D. It steps once in each physics tick, after the scripts and before Godot's own
/// physics. It lasts while it has slime or a level, so that slime which comes and goes does not rebuild the level.
class WorldInstance : public std::enable_shared_from_this<WorldInstance> {
public:
    static std::shared_ptr<WorldInstance> of(const Value& node);
    static void shut_down();
    /// For `of` alone.
    WorldInstance(const Value& world_3d, const Value& tree);

    void join(const Member& member);
    void leave(const Member& member);
    /// Takes in the nodes that have entered the tree since the last call.
    void catch_up();

    World& world() { return *world_; }
    Assets& assets() { return assets_; }
    const Level& level() const { return level_; }
    Rid scenario() const { return world_3d_.get("scenario").rid(); }
    /// In the editor nothing falls or collides, and the world steps only after a change.
    bool is_preview() const { return is_preview_; }
    void refresh_preview() { is_preview_stale_ = true; }
    /// Metres by which what is drawn of goo is ahead of its state.
    vec3 lead_of(vec3 velocity) const;
    /// Null for none.
    Value node_of(const OozeBody& body) const;
    Value statistics();

private:
    void listen(const Value& tree);
    void forget(const Value& node);
    void end_if_empty();
    void tick();
    void adapt();
    void step(double seconds);
    void tell_events();
    void prepare_frame();
    /// Scripts may add and free members meanwhile. A failure of one spares the rest.
    void for_each_member(const std::function<void(Member&)>& work);
    std::vector<Aabb> member_bounds();

    Value world_3d_;
    bool is_preview_, is_preview_stale_ = false, has_failed_ = false;
    OozeWorldDef def_;
    OozeQualityDef quality_{};
    uint64_t ticks_ = 0;
    int ticks_since_release_ = 0; ///< of the assets that Godot has freed
    std::shared_ptr<World> world_;
    Assets assets_;
    Level level_;
    Ghosts ghosts_;
    std::optional<Display> display_;
    std::vector<ObjectId> members_, arrivals_;
    double seconds_ = 0, seconds_shown_ = -1;
    std::list<Connection> connections_;
};

} // namespace godot
