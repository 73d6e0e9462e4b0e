#pragma once

#include "bind/value.h"

namespace godot {

/// The scene's depth as the sun sees it. For the render thread.
struct SunMap {
    Rid depth;
    glm::dmat4 clip_from_world{1};
    float texel = 0; ///< m
};

/// Godot keeps its shadow maps to itself, so this has it draw the scene around the slime once more, small and unlit.
class SunView {
public:
    SunView(Rid scenario, Rid parent_viewport, const std::shared_ptr<SunMap>& map);
    SunView(const SunView&) = delete;
    SunView& operator=(const SunView&) = delete;
    ~SunView();

    /// `direction` is the way that the light travels.
    void aim(vec3 direction, const Aabb& bounds);

private:
    Value effect_, environment_;
    Owned compositor_, camera_, viewport_;
};

} // namespace godot
