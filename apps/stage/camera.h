#pragma once

#include "stage/simulation.h"

namespace stage {

class Camera {
public:
    /// Frames the bodies as they are now, where the scene leaves that open.
    Camera(const Simulation& simulation, double aspect);

    /// Once a frame: eases after the body that it follows.
    void update(const Simulation& simulation);

    void look_at(dvec3 target) { target_ = target; }

    dvec3 eye() const { return target_ + offset_; }
    dvec3 target() const { return target_; }
    dvec3 forward() const { return -normalize(offset_); }
    double focus() const { return settings_.focus.value_or(length(offset_)); }
    /// Metres from the bottom of the view to its top, at this distance.
    double height_at(double distance) const;
    /// About half the width of what is in view at the target.
    double view_radius() const;
    /// Takes (world position - eye) to clip space, with reversed depth.
    dmat4 clip_from_eye() const;

private:
    SceneCamera settings_;
    double aspect_;
    dvec3 target_, offset_;
    dvec3 lead_{0}; ///< from the followed body to the target
};

/// Takes a direction to a frame that looks down -Z along `forward`, with +Y as near to up as it can be.
dmat4 look_along(dvec3 forward);

} // namespace stage
