#pragma once

#include <ooze/ooze.h>

#include <map>

#include "bind/value.h"

namespace godot {

/// A soup, counter-clockwise from outside as the library likes it. Godot's own go the other way round.
class Triangles {
public:
    /// A Mesh or a Shape3D.
    void add(const Value& resource, const Transform3D& place = {});
    bool empty() const { return corners_.empty(); }
    OozeMesh mesh() const;

private:
    std::map<ObjectId, std::vector<vec3>> known_; ///< a GridMap repeats a few resources many times
    std::vector<vec3> corners_;
    std::vector<uint32_t> indices_;
};

} // namespace godot
