#pragma once

#include "bind/classes.h"
#include "draw/fallback_mesh.h"
#include "draw/slime_mesh.h"
#include "world/world_instance.h"

namespace godot {

/// OozeNode3D: a node that has a body in the library's world while it is in the tree and visible.
class BodyNode : public ExtensionInstance {
public:
    static ClassInfo declare();

    void notify(int what) override;
    std::vector<std::string> warnings() override;

    bool belongs_to(const WorldInstance& world_instance) const { return world_instance_.get() == &world_instance; }
    /// Brings the body up to date with the node. A failure is reported once, and leaves the node without a body.
    void prepare();
    /// Makes the next prepare() destroy the body and create it again.
    void rebuild() { is_stale_ = true; }
    bool is_built() const { return is_built_; }
    const GodotAabb& bounds() const { return bounds_; }
    virtual OozeBody body() const { return {}; }
    /// The physics layers on which areas and rays find the body.
    virtual uint32_t layers() const { return (*this)["collision_layer"].as<uint32_t>(); }

    /// Called after each step. Reads the body's state from the library, and moves the node to where the body is.
    virtual void follow_state() = 0;
    virtual void handle_event(const OozeEvent& event, const Variant& other);
    /// Shows the body as meshes, for a renderer that Ooze cannot draw in.
    virtual void update_fallback_meshes() = 0;

protected:
    void changed(const PropertyInfo& property) override;

    /// Creates the body. If build() throws half way, tear_down() is still called.
    virtual void build() = 0;
    virtual void tear_down() = 0;
    /// Identifies what the body depends on outside its node, such as a parent's goo. A new value rebuilds the body.
    virtual uint64_t dependency_fingerprint() { return 0; }
    /// Applies the property changes that need no new body.
    virtual void update() {}
    /// Called when a script or the editor has moved the node.
    virtual void on_node_moved() { rebuild(); }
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
    /// The node follows its body, except in the editor.
    void move_node(vec3 position, const std::optional<mat3>& rotation = {});
    FallbackMesh& fallback_mesh(FallbackMesh::Finish finish);
    SlimeMesh& slime_mesh();

    GodotAabb bounds_;

private:
    void destroy_body();
    Variant cast_ray(Arguments given);
    Variant wade(Arguments given);

    std::shared_ptr<WorldInstance> world_instance_;
    bool is_built_ = false, is_stale_ = true;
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
