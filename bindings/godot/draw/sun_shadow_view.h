#pragma once

#include "bind/variant.h"

namespace godot {

/// The scene's depth as the sun sees it. Render thread only.
struct SunShadowMap {
    Rid depth;
    glm::dmat4 clip_from_world{1};
    float texel = 0; ///< width of a texel, m
};

/// Godot does not expose its shadow maps, so this class has Godot draw the scene around the slime again from the sun,
/// small and unlit.
class SunShadowView {
public:
    SunShadowView(Rid scenario, Rid parent_viewport, const std::shared_ptr<SunShadowMap>& map);
    SunShadowView(const SunShadowView&) = delete;
    SunShadowView& operator=(const SunShadowView&) = delete;
    ~SunShadowView();

    /// `direction` is the way that the light travels.
    void aim(vec3 direction, const GodotAabb& bounds);

private:
    Variant effect_, environment_;
    OwnedRid compositor_, camera_, viewport_;
};

} // namespace godot
