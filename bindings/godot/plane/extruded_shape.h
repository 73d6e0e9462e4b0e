#pragma once

#include <ooze/ooze.h>

#include "plane/plane_units.h"

namespace godot {

/// A shape of PhysicsServer2D, drawn out along z far enough that goo cannot pass it.
class ExtrudedShape {
public:
    /// `transform` takes the shape to its body's frame.
    ExtrudedShape(Rid shape, const Transform2D& transform, const PlaneUnits& units);

    bool empty() const { return indices_.empty(); }
    OozeMesh mesh() const { return {&corners_[0].x, indices_.data(), corners_.size(), indices_.size() / 3}; }

private:
    void add_wall(vec3 from, vec3 to);
    void add_convex(std::vector<vec3> outline);

    std::vector<vec3> corners_;
    std::vector<uint32_t> indices_;
};

} // namespace godot
