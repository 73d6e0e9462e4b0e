#pragma once

#include "stage/run/simulation.h"

namespace stage {

class Camera {
public:
    /// Frames the bodies in their current poses, unless the scene sets the camera's position and target.
    Camera(const Simulation& simulation, double aspect);

    /// Eases toward the followed body. Call once a frame.
    void update(const Simulation& simulation);

    /// Eases the camera's target toward `point` for `seconds`.
    void chase(dvec3 point, double seconds);

    void look_at(dvec3 target) { target_ = target; }
    void set_aspect(double aspect) { aspect_ = aspect; }
    /// Applies the settings without moving the camera.
    void set_lens(const SceneCamera& settings) { settings_ = settings; }
    /// Orbits the target by angles in radians: to the right, and upward.
    void orbit(double across, double up);
    /// Multiplies the width of the view by `factor`.
    void zoom(double factor);

    struct Ray {
        dvec3 origin, direction;
    };
    /// The ray through a point of the picture, from (0, 0) at the top left to (1, 1) at the bottom right.
    Ray ray(glm::dvec2 uv) const;
    /// The camera's right, up and backward axes, as columns.
    glm::dmat3 axes() const;
    bool is_parallel() const { return settings_.orthographic.has_value(); }

    dvec3 eye() const { return target_ + offset_; }
    dvec3 target() const { return target_; }
    dvec3 forward() const { return -normalize(offset_); }
    double focus() const { return settings_.focus.value_or(length(offset_)); }
    /// Metres from the bottom of the view to its top, at this distance.
    double height_at(double distance) const;
    /// About half the width of the view at the target, in metres.
    double view_radius() const;
    /// The initial view_radius().
    double first_view_radius() const { return first_view_radius_; }
    /// Maps (world position - eye) to clip space, with reversed depth.
    dmat4 clip_from_eye() const;

private:
    SceneCamera settings_;
    double aspect_, first_view_radius_ = 0, zoom_ = 1;
    dvec3 target_, offset_;
    dvec3 follow_offset_{0}; ///< metres from the followed body to the target
};

/// The view rotation that looks down -Z along `forward`, with +Y as near to up as possible.
dmat4 look_along(dvec3 forward);

} // namespace stage
