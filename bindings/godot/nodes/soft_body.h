#pragma once

#include "world/body_node.h"

namespace godot {

/// OozeSoftBody.
class SoftBodyNode : public BodyNode {
public:
    static ClassInfo declare();

    OozeBody body() const override { return {id_.generation != 0 ? OOZE_BODY_SOFT : OOZE_BODY_NONE, {.soft = id_}}; }
    void follow_state() override;

    /// Calls a library function with the world, the body's id and then `given`.
    template <class Function, class... Given>
    void command(Function function, const Given&... given) {
        SharedWorld& ready = ready_world();
        ready.call(function, id_, given...);
    }
    const OozeSoftState& state() {
        ready_world();
        return state_;
    }

protected:
    void changed(const PropertyInfo& property) override;
    void build() override;
    void tear_down() override;
    void update() override;
    void update_fallback_meshes() override;

private:
    OozeSoftId id_{};
    OozeSoftState state_{};
    std::optional<vec3> to_origin_; ///< from the centre of mass to the node, in the body's frame
    float size_ = 0;                ///< mean side length, m
    bool needs_layers_ = false;
};

} // namespace godot
