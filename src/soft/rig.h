#pragma once

#include "geometry/models.h"
#include "soft/form/rest_shape.h"

namespace ooze::soft {

/// Where one rest shape's skinning data lies in a shared array. Whole numbers are held in floats, and count from
/// `first`.
/// - Two for each point: its position in the model; and where its stencil starts and ends.
/// - For each of a stencil's neighbours: its weight in the deformation gradient, and its number.
/// - From `bindings`, two for each vertex: four points, and their weights.
/// - From `springs`, one for each: its two points and its SpringRole.
struct SkinRig {
    int first, bindings, springs;
    float overhang; ///< greatest distance from a vertex to its nearest point, as a fraction of the shape's size
};

SkinRig add_rig(const RestShape& rest_shape, std::span<const Vertex> vertices, Vector<vec4>& rigs);

/// A model's vertices, deformed by these points. GPU twin: render/meshes/deform_soft.comp.
Vector<Vertex> carry(const SkinRig& rig, std::span<const vec4> rigs, std::span<const Vertex> vertices,
                     std::span<const vec3> points);

void serialize_struct(auto& archive, SkinRig& rig) {
    archive("first", rig.first);
    archive("bindings", rig.bindings);
    archive("springs", rig.springs);
    archive("overhang", rig.overhang);
}

} // namespace ooze::soft
