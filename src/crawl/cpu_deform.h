#pragma once

#include "crawl/crawl_types.h"
#include "geometry/models.h"
#include "level/probe.h"

namespace ooze::crawl {

/// A model's vertices as deformed by a pose, relative to the root. GPU twin: render/meshes/drape.comp and deform.comp.
Vector<Vertex> deform(const CrawlerPose& pose, std::span<const Vertex> vertices, const LevelProbe& probe,
                      bool turns_normals);
/// The bounds of the vertices that deform() returns.
Box<float> deformed_bounds(const CrawlerPose& pose, std::span<const Vertex> vertices, const LevelProbe& probe);

/// Bounds of every vertex that deform() can return for the pose, on any ground.
Box<float> bounds_of(const CrawlerPose& pose);
/// World-space bounds of the ground rays that deform() casts.
Box<double> ground_bounds_of(const CrawlerPose& pose);

} // namespace ooze::crawl
