#pragma once

#include "world/body_node.h"

namespace godot {

/// OozeParticles.
class ParticlesNode : public BodyNode {
public:
    static ClassInfo declare();

    uint32_t layers() const override { return 0; }
    void before_step(float seconds) override;
    void follow_state() override;
    uint32_t update_draw_layers() override { return 1; }

protected:
    void changed(const PropertyInfo& property) override;
    void build() override;
    void tear_down() override;
    uint64_t dependency_fingerprint() override;
    void update() override;
    void on_node_moved(const Transform3D& before) override;
    void update_fallback_meshes() override;

private:
    /// Sets `def.goo` or `def.trail` from the parent node, if the source is goo or a trail.
    void find_source(OozeEmitterDef& def) const;
    bool exists() const { return id_.generation != 0; }

    OozeEmitterId id_{};
    vec3 scale_{1};
    int count_ = 0;
    bool must_stop_ = false;
};

} // namespace godot
