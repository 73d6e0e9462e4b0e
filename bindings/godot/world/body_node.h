#pragma once

#include "bind/classes.h"
#include "draw/fallback_mesh.h"
#include "draw/slime_mesh.h"
#include "world/world_instance.h"

namespace godot {

/// OozeNode3D: a node that has a body in the library's world.
class BodyNode : public ExtensionInstance {
public:
    static ClassInfo declare();

    void notify(int what) override;
    std::vector<std::string> warnings() override;

    bool belongs_to(const WorldInstance& world_instance) const {
        return is_in_tree_ && world_instance_.get() == &world_instance;
    }
    /// Destroys the body, even of a node that is out of the tree.
    void leave_world();
    /// Brings the body up to date with the node. A failure is reported once, and leaves the node without a body.
    void prepare();
    /// Makes the next prepare() destroy the body and create it again.
    void rebuild() { is_stale_ = true; }
    /// The node's world, for a script's command. Throws unless the node is in the tree.
    WorldInstance& prepared_instance() const;
    bool is_built() const { return is_built_; }
    const GodotAabb& bounds() const { return bounds_; }
    virtual OozeBody body() const { return {}; }
    /// The physics layers on which areas and rays find the body.
    virtual uint32_t layers() const { return (*this)["collision_layer"].as<uint32_t>(); }

    virtual bool is_running() const { return self().call("can_process").is_true(); }

    /// These three are called in each tick in which the world runs.
    virtual void before_step(float /*seconds*/) {}
    void follow_step();
    virtual void after_events() {}
    /// Reads the body's state from the library, and moves the node to where the body is.
    virtual void follow_state() = 0;
    virtual void handle_event(const OozeEvent& event, const Variant& other);
    /// Call before each frame. Returns the render layers that the body or its shadow is on.
    virtual uint32_t update_draw_layers() { return 0; }
    /// Whether the body is shown as meshes even where Ooze can draw.
    virtual bool wants_meshes() const { return false; }
    /// Shows the body at a time as meshes, for a renderer that Ooze cannot draw in.
    void show_as_meshes(double seconds);

protected:
    virtual void update_fallback_meshes() = 0;
    /// Whether the body stays while its node is hidden or out of the tree.
    virtual bool is_persistent() const { return false; }
    /// For a persistent body, when its node leaves the tree, and before the node moves to another world.
    virtual void on_parked() {}
    virtual void on_changing_world() {}
    /// Called once a new body has been adopted. `transform` is where the node was before that.
    virtual void on_built(const Transform3D& /*transform*/) {}
    void changed(const PropertyInfo& property) override;

    /// Creates the body. If build() throws half way, tear_down() is still called.
    virtual void build() = 0;
    virtual void tear_down() = 0;
    /// Identifies what the body depends on outside its node, such as a parent's goo. A new value rebuilds the body.
    virtual uint64_t dependency_fingerprint() { return 0; }
    /// Applies the property changes that need no new body.
    virtual void update() {}
    /// Called when a script or the editor has moved the node.
    virtual void on_node_moved(const Transform3D& /*before*/) { rebuild(); }
    virtual void add_warnings(std::vector<std::string>& /*lines*/) {}

    /// Takes over a body that the library has already created, as a split does.
    void adopt();
    /// As world(), but first brings the body up to date, for a script's command. Throws unless the node has a body.
    SharedWorld& prepared_world();
    /// The library's world, on which its functions are called.
    SharedWorld& world() const { return world_instance_->world(); }
    /// The plugin's state for this node's World3D, which owns world(), the level's colliders and the assets.
    WorldInstance& world_instance() const { return *world_instance_; }
    Transform3D global_transform() const { return self().call("get_global_transform").as<Transform3D>(); }
    /// The clock during follow_step(), and otherwise null.
    const StepClock* step_clock() const { return is_following_step_ ? &world_instance_->clock() : nullptr; }
    /// The node follows its body, except in the editor. Returns the displacement from `position` to where the body is
    /// at Godot's time.
    vec3 move_node(vec3 position, const std::optional<mat3>& rotation = {});
    /// The node's global transform when the body last followed the node, or the node the body.
    const Transform3D& followed_transform() const { return last_transform_; }
    /// Moves the node without moving the body.
    void place_node(const Transform3D& transform);
    /// The displacement from the last step's position to where the node is drawn.
    vec3 drawn_shift() const;
    bool is_in_tree() const { return is_in_tree_; }
    bool is_stale() const { return is_stale_; }
    FallbackMesh& fallback_mesh(FallbackMesh::Finish finish);
    SlimeMesh& slime_mesh();
    bool has_slime_mesh() const { return slime_mesh_.has_value(); }
    void hide_meshes();

    GodotAabb bounds_;

private:
    void destroy_body();
    Variant cast_ray(Arguments given);
    Variant wade(Arguments given);

    std::shared_ptr<WorldInstance> world_instance_;
    bool is_built_ = false, is_stale_ = true, is_in_tree_ = false, is_following_step_ = false;
    SteppedPose pose_;
    double seconds_shown_ = -1;
    uint64_t dependency_fingerprint_ = 0;
    Transform3D last_transform_;
    std::string error_text_;
    std::map<FallbackMesh::Finish, FallbackMesh> fallback_meshes_;
    std::optional<SlimeMesh> slime_mesh_;
};

SignalInfo touched_signal();
/// Declares the signals that handle_event() emits unless it is overridden.
void add_contact_signals(ClassInfo& type);

} // namespace godot
