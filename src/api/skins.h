#pragma once

#include "api/boundary.h"

namespace ooze::api {

/// A model's triangles with these vertices, which are from `origin`. The world keeps the arrays.
inline OozeSkin lend_skin(OozeWorld& world, const Model& model, std::span<const Vertex> vertices, dvec3 origin) {
    OozeWorld::Skin& lent = world.skin = {};
    for (const Vertex& vertex : vertices) {
        lent.positions.push_back(origin + dvec3(vertex.position));
        lent.normals.push_back(vertex.normal);
        lent.uvs.emplace_back(vertex.u, vertex.v);
    }
    for (const uvec4& triangle : world->models().triangles_of(model))
        lent.indices.insert(lent.indices.end(), {triangle.x, triangle.y, triangle.z});
    return lent.view();
}

} // namespace ooze::api
