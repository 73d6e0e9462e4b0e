#pragma once

#include "world/body_node.h"
#include "world/contacts.h"
#include "world/mouse_picking.h"

namespace godot {

/// What goo, soft bodies and crawlers share with Godot's own bodies and visuals: they pause, hide, report contacts,
/// and keep their state when their node is moved in the tree, copied or packed.
class SlimeNode : public BodyNode {
public:
    bool is_running() const override;
    void before_step(float seconds) override;
    void after_events() override;
    void handle_event(const OozeEvent& event, const Variant& other) override;
    uint32_t update_draw_layers() override;
    bool wants_meshes() const override { return is_mesh_; }

    /// The state as a dictionary. Throws unless the node has a body.
    Variant save();
    /// Moves the node to where the state was saved.
    void load(const Variant& state);

protected:
    /// Call last in a class's declaration.
    static void declare_shared(ClassInfo& type);
    static bool is_shared_property(const PropertyInfo& property) {
        return property.group == "Visibility" || property.group == "Deactivation" || property.group == "Input" ||
               property.name.starts_with("collision_");
    }

    bool is_persistent() const override { return true; }
    void update() override;
    /// The body's layers and mask in the library, for a definition.
    void write_layers(auto& def) {
        layers_and_mask_ = wanted_layers();
        def.layers = layers_and_mask_.x;
        def.mask = layers_and_mask_.y;
    }
    virtual void send_layers(uint32_t layers, uint32_t mask) = 0;
    void on_parked() override;
    void on_changing_world() override { rebuild_with_state(); }
    void on_built(const Transform3D& transform) override;
    /// As rebuild(), but the new body gets the state of the old one.
    void rebuild_with_state();
    /// Whether the body has a state that its properties would not give it again.
    bool has_history() const { return has_history_ && is_built() && !is_stale() && !world_instance().is_in_editor(); }
    void note_history() { has_history_ = true; }
    /// For a body that the library has split from that of `whole`.
    void share_flags(const SlimeNode& whole) {
        has_history_ = true;
        is_paused_ = whole.is_paused_;
        draw_layers_ = whole.draw_layers_;
        exceptions_ = whole.exceptions_;
        for (const ObjectId other : exceptions_) world_instance().level().exceptions.add(id(), other);
    }
    /// Adds the body's own entries to a state, or takes them from one.
    virtual void save_body(const Variant& state);
    virtual void load_body(const Variant& state);
    /// The body's mesh, on the node's render layers.
    SlimeMesh& layered_mesh();

private:
    Variant state_of_body();
    void restore(const Variant& state);
    Variant stored_state();
    void set_stored_state(Arguments given);
    bool is_within_range() const;
    glm::uvec2 wanted_layers();
    void set_exception(const Variant& other, bool is_excepted);
    void send_flags(bool is_paused, glm::uvec2 draw_layers);

    Variant pending_state_; ///< for the next body
    Contacts contacts_;
    MousePicking mouse_picking_;
    std::set<ObjectId> exceptions_;
    bool has_history_ = false, is_paused_ = false, is_mesh_ = false;
    glm::uvec2 draw_layers_{1}, shown_layers_{1}; ///< of the picture and of the shadow: in the library, and of meshes
    glm::uvec2 layers_and_mask_{0};               ///< as last sent
};

} // namespace godot
