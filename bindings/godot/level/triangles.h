#pragma once

#include <ooze/ooze.h>

#include <map>

#include "bind/variant.h"

namespace godot {

/// A triangle soup, counter-clockwise from outside as the library expects. Godot's triangles are clockwise.
class TriangleSoup {
public:
    /// Appends the triangles of a Mesh or a Shape3D.
    void add(const Variant& resource, const Transform3D& transform = {});
    bool empty() const { return corners_.empty(); }
    OozeMesh mesh() const;

private:
    std::map<ObjectId, std::vector<vec3>> corners_by_resource_; ///< a GridMap repeats a few resources many times
    std::vector<vec3> corners_;
    std::vector<uint32_t> indices_;
};

} // namespace godot
