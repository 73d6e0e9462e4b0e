#pragma once

#include "world/dynamic_node.h"

namespace godot {

/// OozeSoftBody.
class SoftBodyNode : public DynamicNode {
public:
    static ClassInfo declare();

    OozeBody body() const override { return {id_.generation != 0 ? OOZE_BODY_SOFT : OOZE_BODY_NONE, {.soft = id_}}; }
    void follow_state() override;

    /// Calls a library function with the world, the body's id and then `given`. Throws if the node has no body.
    template <class Function, class... Given>
    void command(Function function, const Given&... given) {
        SharedWorld& ready = prepared_world();
        ready.call(function, id_, given...);
        note_history();
    }
    /// The body's state after the last step. Throws if the node has no body.
    const OozeSoftState& state() {
        prepared_world();
        return state_;
    }

protected:
    void changed(const PropertyInfo& property) override;
    void build() override;
    void tear_down() override;
    void send_layers(uint32_t layers, uint32_t mask) override { world().call(ooze_soft_set_layers, id_, layers, mask); }
    void on_node_moved(const Transform3D& before) override;
    vec3 velocity() const override { return load3(state_.velocity); }
    float mass() const override { return float(state_.mass); }
    void push(vec3 impulse) override { world().call(ooze_soft_apply_impulse, id_, Floats(impulse)); }
    void send_gravity(const float* gravity) override { world().call(ooze_soft_set_gravity, id_, gravity); }
    void update_fallback_meshes() override;

private:
    OozeSoftId id_{};
    OozeSoftState state_{};
    std::optional<vec3> to_origin_; ///< from the centre of mass to the node, in the body's frame
    float size_ = 0;                ///< mean side length, m
};

} // namespace godot
