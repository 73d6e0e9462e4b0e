#pragma once

#include "nodes/goo.h"

namespace godot {

/// What OozeTap and OozeDrain share: they have no body that is found, followed or drawn.
class FlowNode : public BodyNode {
public:
    uint32_t layers() const override { return 0; }
    void follow_state() override { bounds_ = {global_transform().origin}; }

protected:
    void update_fallback_meshes() override {}
};

/// OozeTap.
class TapNode : public FlowNode {
public:
    static ClassInfo declare();
    void before_step(float seconds) override;

protected:
    void changed(const PropertyInfo& property) override;
    void build() override;
    void tear_down() override;
    uint64_t dependency_fingerprint() override { return packed_id(find_goo()); }
    void update() override;
    void on_node_moved(const Transform3D& /*before*/) override { is_dirty_ = true; }

private:
    OozeGooId find_goo() const;

    OozeTapId id_{};
    bool is_pouring_ = false;
    bool is_dirty_ = false; ///< update() has yet to send the pose or the velocity
};

/// OozeDrain.
class DrainNode : public FlowNode {
public:
    static ClassInfo declare();

protected:
    void build() override;
    void tear_down() override;

private:
    OozeDrainId id_{};
};

} // namespace godot
