#pragma once

#include "stage/render/gpu_list.h"
#include "stage/run/camera.h"

namespace stage {

/// The level's triangles on the GPU: the colliders, and then the floor.
class Scenery {
public:
    Scenery(const Simulation& simulation, const Camera& camera, GpuList& gpu, bool is_rough);

    /// Once for each picture, before it is drawn.
    void place();
    /// `surfaces` is 0 for a shadow map.
    void draw(const dmat4& clip_from_eye, OozeGpuId surfaces, OozeGpuId depth,
              const std::array<uint32_t, 4>& area = {});

    /// A colour for each part.
    OozeGpuId paints() const { return paints_; }
    /// For each part and then the sky: from where it is now to the clip space of the picture before.
    const std::vector<mat4>& moves() const { return moves_; }
    /// Metres from the camera's target to the furthest collider.
    double reach() const { return reach_; }

private:
    /// A range of the vertex buffer.
    struct Part {
        uint32_t first, count;
        vec4 paint; ///< colour, then the checker's size
        dmat4 world_from_mesh{1};
        double top = 0;
    };

    const Simulation& simulation_;
    const Camera& camera_;
    GpuList& gpu_;
    std::vector<Part> parts_;
    std::vector<size_t> order_; ///< in which they are drawn
    OozeGpuId vertices_, paints_;
    std::vector<mat4> moves_;
    std::optional<dmat4> previous_clip_from_world_;
    double reach_ = 0;
};

} // namespace stage
