#pragma once

#include <ooze/ooze.h>

#include "bind/variant.h"

namespace godot {

/// The triangle surfaces of a Mesh, joined, and counter-clockwise from outside as the library expects.
struct MeshArrays {
    explicit MeshArrays(const Variant& mesh);
    OozeMesh view() const;

    struct Surface {
        Variant material;
        size_t triangle_count;
    };
    std::vector<vec3> positions, normals;
    std::vector<vec2> uvs;
    std::vector<uint32_t> indices;
    std::vector<Surface> surfaces;
    /// Four for each vertex. A vertex with no skin has bone 0.
    std::vector<uint32_t> bones;
    std::vector<float> weights;
};

} // namespace godot
