// The loops over a crawler's vertices, compiled once for each instruction set.
#pragma once

#include "crawl/crawl_types.h"
#include "geometry/models.h"

namespace ooze::crawl {

/// `ground` holds each lattice node's height and blurred height. It is null where all are zero.
struct DeformKernels {
    /// Deforms the vertices in place. Their normals are left as they are unless `turns_normals`.
    void (*deform)(const CrawlerPose& pose, const vec2* ground, bool turns_normals, std::span<Vertex> vertices);
    Box<float> (*bounds)(const CrawlerPose& pose, const vec2* ground, std::span<const Vertex> vertices);
};

const DeformKernels& best_deform_kernels();

} // namespace ooze::crawl
