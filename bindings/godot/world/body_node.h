#pragma once

#include "bind/classes.h"
#include "draw/fallback_mesh.h"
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
    void rebuild() { is_stale_ = true; }
    bool is_built() const { return is_built_; }
    const GodotAabb& bounds() const { return bounds_; }
    virtual OozeBody body() const { return {}; }
    /// The physics layers on which areas and rays find the body.
    virtual uint32_t layers() const { return (*this)["collision_layer"].as<uint32_t>(); }

    /// Reads the body's state after a step, and moves the node to match.
    virtual void follow_state() = 0;
    virtual void handle_event(const OozeEvent& event, const Variant& other);
    void show_fallback();

protected:
    void changed(const PropertyInfo& property) override;

    /// Creates the body. If build() throws half way, tear_down() is still called.
    virtual void build() = 0;
    virtual void tear_down() = 0;
    /// A value that changes whenever something that the body depends on has changed.
    virtual uint64_t dependency_key() { return 0; }
    /// Applies the property changes that need no new body.
    virtual void update() {}
    /// A script or the editor has moved the node.
    virtual void relocate() { rebuild(); }
    virtual void update_fallback_meshes() = 0;
    virtual void add_warnings(std::vector<std::string>& /*lines*/) {}

    /// Takes over a body that the library has already created, as a split does.
    void adopt();
    /// The world, for a script's command. Throws unless the node has a body.
    SharedWorld& ready_world();
    SharedWorld& world() const { return world_instance_->world(); }
    WorldInstance& world_instance() const { return *world_instance_; }
    Transform3D global_transform() const { return self().call("get_global_transform").as<Transform3D>(); }
    /// The node follows its body, except in the editor.
    void move_node(vec3 position, const std::optional<mat3>& rotation = {});
    FallbackMesh& fallback_mesh(FallbackMesh::Finish finish);

    GodotAabb bounds_;

private:
    void destroy_body();
    Variant cast_ray(Arguments given);

    std::shared_ptr<WorldInstance> world_instance_;
    bool is_built_ = false, is_stale_ = true;
    uint64_t dependency_key_ = 0;
    Transform3D last_transform_;
    std::string error_text_;
    std::map<FallbackMesh::Finish, FallbackMesh> fallback_meshes_;
};

/// Declares the signals that handle_event() emits unless it is overridden.
void add_contact_signals(ClassInfo& type);

} // namespace godot
