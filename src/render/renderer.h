#pragma once

#include <optional>

#include "gpu/queue.h"
#include "world/world.h"

namespace ooze {

/// Draws one world over a host's colour and depth.
class Renderer {
public:
    Renderer(World& world, gpu::Queue& queue);
    ~Renderer();
    Renderer(const Renderer&) = delete;
    Renderer& operator=(const Renderer&) = delete;

    void draw_shadows(const OozeViewDef& view);
    void draw(const OozeViewDef& view);

private:
    void prepare(const OozeViewDef& view);
    void make_bricks();

    World& world_;
    gpu::Queue& queue_;
    gpu::Buffer view_, bodies_, ranges_, no_grid_;
    gpu::Id atlas_ = 0;
    int atlas_layers_ = 0;
    FillView fill_;
    std::optional<uint64_t> bricks_revision_;
};

} // namespace ooze
