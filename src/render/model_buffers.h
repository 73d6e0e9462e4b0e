#pragma once

#include "geometry/models.h"
#include "gpu/queue.h"

namespace ooze::render {

/// A world's models and textures on the GPU.
class ModelBuffers {
public:
    explicit ModelBuffers(gpu::Queue& queue) : vertices(queue), triangles(queue), paints(queue), texels(queue) {}

    void update(const Models& models) {
        vertices.catch_up(models.vertices());
        triangles.catch_up(models.triangles());
        paints.catch_up(models.paints());
        texels.catch_up(models.textures.texels());
    }

    gpu::GrowingBuffer vertices, triangles, paints, texels;
};

} // namespace ooze::render
