#pragma once

#include "geometry/models.h"
#include "gpu/queue.h"

namespace ooze::render {

/// A world's models and textures on the GPU.
class ModelBuffers {
public:
    explicit ModelBuffers(gpu::Queue& queue) : vertices(queue), triangles(queue), paints(queue), texels(queue) {}

    /// Sends only what has been added.
    void update(const Models& models);

    gpu::Buffer vertices, triangles, paints, texels;

private:
    std::array<size_t, 4> sent_{};
};

} // namespace ooze::render
