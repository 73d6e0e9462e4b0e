#pragma once

#include "nodes/tap.h"

namespace godot {

/// OozeWader.
class WaderNode : public FlowNode {
public:
    static ClassInfo declare();

    void before_step(float seconds) override;
    void after_events() override;

protected:
    void changed(const PropertyInfo& /*property*/) override {}
    void build() override { last_position_.reset(); }
    void tear_down() override {}
    void on_node_moved(const Transform3D& /*before*/) override {}
    void add_warnings(std::vector<std::string>& lines) override;

private:
    /// The forces on the capsule that fits the character's collision shapes.
    OozeWading wade(const Variant& character, vec3 up, vec3 velocity);

    std::optional<vec3> last_position_;
    float last_rise_ = 0; ///< m/s, along the character's up direction
    float submerged_ = 0;
    ObjectId goo_ = 0, announced_goo_ = 0;
};

} // namespace godot
