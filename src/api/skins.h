#pragma once

#include "api/boundary.h"

namespace ooze::api {

/// A model's triangles with these vertices, which are from `origin`. The world keeps the arrays.
inline OozeSkin lend_skin(OozeWorld& world, const Model& model, std::span<const Vertex> vertices, dvec3 origin) {
    OozeWorld::Skin& lent = world.skin;
    const std::span<const uvec4> triangles = world->models().triangles_of(model);
    lent.positions.resize(vertices.size());
    lent.normals.resize(vertices.size());
    lent.uvs.resize(vertices.size());
    lent.indices.resize(3 * triangles.size());
    for (size_t i = 0; i < vertices.size(); ++i) {
        lent.positions[i] = origin + dvec3(vertices[i].position);
        lent.normals[i] = vertices[i].normal;
        lent.uvs[i] = {vertices[i].u, vertices[i].v};
    }
    for (size_t i = 0; i < triangles.size(); ++i) std::copy_n(&triangles[i].x, 3, &lent.indices[3 * i]);
    return lent.view();
}

} // namespace ooze::api
