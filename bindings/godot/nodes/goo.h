#pragma once

#include "bind/mesh_arrays.h"
#include "nodes/puppet.h"
#include "nodes/skeleton_pose.h"
#include "nodes/stride_curves.h"
#include "nodes/trail.h"
#include "world/dynamic_node.h"

namespace godot {

/// OozeGoo.
class GooNode : public DynamicNode {
public:
    static ClassInfo declare();

    OozeBody body() const override { return {id_.generation != 0 ? OOZE_BODY_GOO : OOZE_BODY_NONE, {.goo = id_}}; }
    void before_step(float seconds) override;
    void follow_state() override;
    void handle_event(const OozeEvent& event, const Variant& other) override;

    /// The goo's id, or a zero id while the node has no body.
    OozeGooId goo() const { return is_built() ? id_ : OozeGooId{}; }
    const NodeTrail& trail() const { return trail_; }
    /// The path of the first goo that this one was split from, or an empty string.
    const std::string& source_path() const { return source_path_; }
    /// A new node with this one's properties, as a split makes. It is not yet in the tree.
    Variant make_half() const;

    /// Calls a library function with the world, the body's id and then `given`. Throws if the node has no body.
    template <class Function, class... Given>
    void command(Function function, const Given&... given) {
        SharedWorld& ready = prepared_world();
        ready.call(function, id_, given...);
        note_history();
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
    void send_layers(uint32_t layers, uint32_t mask) override { world().call(ooze_goo_set_layers, id_, layers, mask); }
    void on_node_moved(const Transform3D& before) override;
    void load_body(const Variant& state) override;
    vec3 velocity() const override { return load3(state_.velocity); }
    float mass() const override { return float(state_.mass); }
    void push(vec3 impulse) override { world().call(ooze_goo_nudge, id_, Floats(impulse)); }
    void send_gravity(const float* gravity) override { world().call(ooze_goo_set_gravity, id_, gravity); }
    void update_fallback_meshes() override;
    void add_warnings(std::vector<std::string>& lines) override;

private:
    static void declare_methods(ClassInfo& type);

    struct Socket {
        vec3 direction;
        int32_t number = -1;
        SteppedPose pose;
    };

    OozeGooDef definition();
    /// Adds the shape to a definition, whose mesh then points into the result.
    std::optional<MeshArrays> add_shape(OozeGooDef& def);
    /// Gives the living goo the shape, eyes and cells of the properties.
    void reshape();
    Variant sync_state();
    void set_sync_state(Arguments given);
    OozeColliderId collider_of(const Variant& node);
    Variant split(Arguments given);
    void merge(Arguments given);
    void place_sockets(vec3 drift);

    OozeGooId id_{};
    OozeGooState state_{};
    NodeTrail trail_;
    StrideCurves curves_;
    std::optional<SkeletonPose> pose_;
    std::vector<Socket> sockets_; ///< kept for reuse, as the library cannot remove one socket
    std::optional<SyncSender> sender_;
    std::optional<Puppet> puppet_;
    std::string source_path_;
    /// Properties that have changed, and that update() has yet to send to the library.
    bool is_tuning_dirty_ = false, is_hold_dirty_ = false;
    bool is_shape_dirty_ = false, is_definition_dirty_ = false, is_volume_dirty_ = false;
    bool is_shown_asleep_ = false, has_shown_stains_ = false;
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
