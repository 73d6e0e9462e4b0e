#pragma once

#include "stage/render/host_command_list.h"
#include "stage/run/camera.h"

namespace stage {

/// Draws the level's triangles: the colliders, and then the floor.
class LevelRenderer {
public:
    LevelRenderer(const Simulation& simulation, const Camera& camera, HostCommandList& gpu, bool is_low_detail);

    /// Updates the parts' transforms. Call once for each picture, before drawing.
    void update();
    /// `surfaces` is 0 for a shadow map.
    void draw(const dmat4& clip_from_eye, OozeGpuId surfaces, OozeGpuId depth,
              const std::array<uint32_t, 4>& area = {});
    /// Turns what draw() left in `surfaces` into the G-buffer.
    void resolve(OozeGpuId frame, OozeGpuId surfaces, OozeGpuId depth, Size size);

    /// For each part and then the sky: maps a current position to the previous picture's clip space.
    const std::vector<mat4>& reprojections() const { return reprojections_; }
    /// Metres from the camera's target to the furthest collider.
    double reach() const { return reach_; }

private:
    /// A range of the vertex buffer.
    struct Part {
        uint32_t first, count;
        dmat4 world_from_mesh{1};
        double top = 0;
    };

    const Simulation& simulation_;
    const Camera& camera_;
    HostCommandList& gpu_;
    std::vector<Part> parts_;
    std::vector<size_t> order_; ///< indices of the parts, in drawing order
    OozeGpuId vertices_, materials_, texels_, meshes_from_eye_;
    std::vector<mat4> reprojections_;
    std::optional<dmat4> previous_clip_from_world_;
    double reach_ = 0;
};

} // namespace stage
