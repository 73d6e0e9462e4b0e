#pragma once

#include "stage/render/level_renderer.h"

namespace stage {

/// The sun and the scene's lights, with the level's shadow maps for all lights in one atlas.
class SceneLights {
public:
    /// `sun_side` is the width of the sun's shadow map in pixels.
    SceneLights(const Lighting& lighting, HostCommandList& gpu, uint32_t sun_side);

    /// Call once for each picture, after LevelRenderer::update().
    void draw_shadow_map(const Camera& camera, LevelRenderer& level_renderer);
    /// Writes one light's contribution to the level's surfaces, ignoring the slime. `surfaces` are the bindings of
    /// surfaces.glsl.
    void draw_direct_light(size_t light, dvec3 eye, const std::array<OozeGpuBinding, 3>& surfaces, OozeGpuId direct,
                           Size size);
    /// Points the view at the lights and shadows, which are valid while this object exists.
    void describe(OozeViewDef& view) const;

private:
    std::array<uint32_t, 4> area_of(const OozeLight& light, size_t shadow) const;

    HostCommandList& gpu_;
    std::vector<OozeLight> lights_;
    std::vector<OozeShadowView> shadows_;
    std::vector<float> texels_; ///< LightConstants::texel of each light
    bool has_sun_;
    uint32_t sun_side_, face_side_;
    Size size_{};
    OozeGpuId shadow_map_, shadow_buffer_;
};

} // namespace stage
