#pragma once

#include "geometry/models.h"
#include "gpu/queue.h"

namespace ooze::render {

/// A world's models and textures on the GPU.
class ModelBuffers {
public:
    explicit ModelBuffers(gpu::Queue& queue) : vertices(queue), triangles(queue), paints(queue), texels(queue) {}

    void update(const Models& models) {
        vertices.catch_up(models.vertices(), models.revision());
        triangles.catch_up(models.triangles(), models.revision());
        paints.catch_up(models.paints(), models.revision());
        texels.catch_up(models.textures.texels(), models.textures.revision());
    }

    gpu::GrowingBuffer vertices, triangles, paints, texels;
};

} // namespace ooze::render
