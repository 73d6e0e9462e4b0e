#pragma once

#include "geometry/models.h"
#include "soft/form/form.h"

namespace ooze::soft {

/// Where one form's entries are in an array of all. Whole numbers are held in floats, and count from `first`.
/// - Two for each point: its place in the model; and where its stencil starts and ends.
/// - For each of a stencil's neighbours: its share in the deformation gradient, and its number.
/// - From `bindings`, two for each vertex: four points, and their weights.
/// - From `springs`, one for each: its two points and its Role.
struct Rig {
    int first, bindings, springs;
    float overhang; ///< the most that a vertex lies from its nearest point, as a share of the form's size
};

Rig add_rig(const Form& form, std::span<const Vertex> vertices, Vector<vec4>& rigs);

/// A model's vertices, where these points carry them. GPU twin: render/meshes/carry.comp.
Vector<Vertex> carry(const Rig& rig, std::span<const vec4> rigs, std::span<const Vertex> vertices,
                     std::span<const vec3> points);

} // namespace ooze::soft
