#pragma once

#include "stage/run/simulation.h"

namespace stage {

class Camera {
public:
    /// Frames the bodies as they are now, where the scene leaves that open.
    Camera(const Simulation& simulation, double aspect);

    /// Once a frame: eases after the body that it follows.
    void update(const Simulation& simulation);

    /// Eases its target toward a point, over this time.
    void chase(dvec3 point, double seconds);

    void look_at(dvec3 target) { target_ = target; }
    void set_aspect(double aspect) { aspect_ = aspect; }
    /// Takes the settings that do not place it.
    void set_lens(const SceneCamera& settings) { settings_ = settings; }
    /// About its target: radians to the right, and upward.
    void orbit(double across, double up);
    /// Multiplies the size of what is in view.
    void zoom(double factor);

    struct Ray {
        dvec3 origin, direction;
    };
    /// Through a place in the picture, from (0, 0) at its top left to (1, 1).
    Ray ray(glm::dvec2 place) const;
    /// Its right, its up, and its back.
    glm::dmat3 axes() const;
    bool is_parallel() const { return settings_.orthographic.has_value(); }

    dvec3 eye() const { return target_ + offset_; }
    dvec3 target() const { return target_; }
    dvec3 forward() const { return -normalize(offset_); }
    double focus() const { return settings_.focus.value_or(length(offset_)); }
    /// Metres from the bottom of the view to its top, at this distance.
    double height_at(double distance) const;
    /// About half the width of what is in view at the target.
    double view_radius() const;
    /// As it was at first.
    double first_view_radius() const { return first_view_radius_; }
    /// Takes (world position - eye) to clip space, with reversed depth.
    dmat4 clip_from_eye() const;

private:
    SceneCamera settings_;
    double aspect_, first_view_radius_ = 0, zoom_ = 1;
    dvec3 target_, offset_;
    dvec3 lead_{0}; ///< from the followed body to the target
};

/// Takes a direction to a frame that looks down -Z along `forward`, with +Y as near to up as it can be.
dmat4 look_along(dvec3 forward);

} // namespace stage
