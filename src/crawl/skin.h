#pragma once

#include "crawl/crawl_types.h"
#include "geometry/models.h"
#include "level/probe.h"

namespace ooze::crawl {

/// A model's vertices as a pose deforms them, from its root. GPU twin: render/meshes/drape.comp and deform.comp.
Vector<Vertex> deform(const Pose& pose, std::span<const Vertex> vertices, const Probe& probe);

/// Holds all that deform() can give.
Box<float> bounds_of(const Pose& pose);
/// In the world: all that its rays to the ground can reach.
Box<double> ground_bounds_of(const Pose& pose);

} // namespace ooze::crawl
