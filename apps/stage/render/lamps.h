#pragma once

#include "stage/render/scenery.h"

namespace stage {

/// The sun and the scene's lights, with the level's shadows from all of them in one image.
class Lamps {
public:
    /// `sun_side` is the pixels across the sun's shadows.
    Lamps(const Lighting& lighting, GpuList& gpu, uint32_t sun_side);

    /// Once for each picture, after the scenery is placed.
    void draw_shadow_map(const Camera& camera, Scenery& scenery);
    /// Writes what one light adds to the level's surfaces, as if there were no slime. The bindings are those of
    /// surfaces.glsl.
    void shine(size_t light, dvec3 eye, const std::array<OozeGpuBinding, 4>& surfaces, OozeGpuId direct, Size size);
    /// Sets the view's lights and shadows, which last as long as this does.
    void describe(OozeViewDef& view) const;

private:
    std::array<uint32_t, 4> area_of(const OozeLight& light, size_t shadow) const;

    GpuList& gpu_;
    std::vector<OozeLight> lights_;
    std::vector<OozeShadowView> shadows_;
    std::vector<float> texels_; ///< for each light; see Lamp
    bool has_sun_;
    uint32_t sun_side_, face_side_;
    Size size_{};
    OozeGpuId shadow_map_, shadow_buffer_;
};

} // namespace stage
