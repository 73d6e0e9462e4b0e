#pragma once

#include "nodes/skeleton_pose.h"
#include "nodes/stride_curves.h"
#include "nodes/trail.h"

namespace godot {

/// OozeGoo.
class GooNode : public BodyNode {
public:
    static ClassInfo declare();

    OozeBody body() const override { return {id_.generation != 0 ? OOZE_BODY_GOO : OOZE_BODY_NONE, {.goo = id_}}; }
    void follow_state() override;
    void handle_event(const OozeEvent& event, const Variant& other) override;

    /// The goo's id, or a zero id while the node has no body.
    OozeGooId goo() const { return is_built() ? id_ : OozeGooId{}; }
    const NodeTrail& trail() const { return trail_; }

    /// Calls a library function with the world, the body's id and then `given`. Throws if the node has no body.
    template <class Function, class... Given>
    void command(Function function, const Given&... given) {
        SharedWorld& ready = prepared_world();
        ready.call(function, id_, given...);
    }
    /// The body's state after the last step. Throws if the node has no body.
    const OozeGooState& state() {
        prepared_world();
        return state_;
    }

protected:
    void changed(const PropertyInfo& property) override;
    void build() override;
    void tear_down() override;
    void update() override;
    void on_node_moved() override;
    void update_fallback_meshes() override;
    void add_warnings(std::vector<std::string>& lines) override;

private:
    static void declare_methods(ClassInfo& type);

    OozeGooDef definition();
    OozeColliderId collider_of(const Variant& node);
    Variant split(Arguments given);
    void merge(Arguments given);
    void place_sockets();

    OozeGooId id_{};
    OozeGooState state_{};
    NodeTrail trail_;
    StrideCurves curves_;
    std::optional<SkeletonPose> pose_;
    std::vector<std::pair<vec3, int32_t>>
        sockets_; ///< direction and number; kept for reuse, as the library cannot remove sockets
    /// Properties that have changed, and that update() has yet to send to the library.
    bool is_tuning_dirty_ = false, are_layers_dirty_ = false, is_hold_dirty_ = false;
    bool is_shown_asleep_ = false;
};

/// OozeSocket.
class SocketNode : public ExtensionInstance {
public:
    static ClassInfo declare();
    std::vector<std::string> warnings() override;
    void notify(int what) override;

protected:
    void changed(const PropertyInfo& property) override;

private:
    void refresh_parent() const;
};

} // namespace godot
