#include "stage/camera.h"

#include <glm/ext/matrix_transform.hpp>

namespace stage {
namespace {

struct Extent {
    dvec3 low{1e30}, high{-1e30};

    template <class State>
    void include(const State& state) {
        low = min(low, make_vec3(state.min));
        high = max(high, make_vec3(state.max));
    }
    bool is_empty() const { return low.x > high.x; }
    dvec3 center() const { return (low + high) / 2.0; }
    double radius() const { return length(high - low) / 2; }
};

/// The named body; or, for no name, all the goo and the colliders that are not vastly larger.
Extent extent_of(const Simulation& simulation, const std::string& name) {
    constexpr double kBackdrop = 25; // times the goo's size
    const Scene& scene = simulation.scene();
    Extent extent;
    for (size_t i = 0; i < scene.goo_names.size(); ++i) {
        if (name.empty() || scene.goo_names[i] == name) extent.include(simulation.goo(simulation.heir_of(i)));
    }
    const Extent goo = extent;
    for (size_t i = 0; i < scene.colliders.size(); ++i) {
        if (!name.empty() && scene.colliders[i].name != name) continue;
        Extent wider = goo;
        wider.include(simulation.collider(i));
        if (goo.is_empty() || wider.radius() < kBackdrop * goo.radius()) extent.include(simulation.collider(i));
    }
    if (extent.is_empty()) return {dvec3(-1, 0, -1), dvec3(1)};
    // Leave room for the fall.
    if (name.empty() && scene.world.floor != 0 && extent.low.y < kBackdrop * extent.radius())
        extent.low.y = std::min(extent.low.y, 0.0);
    return extent;
}

dvec3 center_of(const Simulation& simulation, const std::string& name) {
    for (size_t i = 0; i < simulation.scene().goo_names.size(); ++i) {
        if (simulation.scene().goo_names[i] == name) return make_vec3(simulation.goo(simulation.heir_of(i)).center);
    }
    return extent_of(simulation, name).center();
}

} // namespace

Camera::Camera(const Simulation& simulation, double aspect) : settings_(simulation.scene().camera), aspect_(aspect) {
    const bool follows = !settings_.follow.empty();
    const Extent extent = extent_of(simulation, settings_.follow);
    target_ = settings_.target.value_or(follows ? center_of(simulation, settings_.follow) : extent.center());
    const double half_angle = std::atan(std::tan(glm::radians(settings_.fov) / 2) * std::min(aspect, 1.0));
    offset_ = normalize(dvec3(0.45, 0.4, 1)) * ((follows ? 1.8 : 1.1) * extent.radius() / std::sin(half_angle));
    if (settings_.position) offset_ = *settings_.position == target_ ? offset_ : *settings_.position - target_;
    if (settings_.position) target_ = *settings_.position - offset_;
    if (follows) lead_ = target_ - center_of(simulation, settings_.follow);
}

void Camera::update(const Simulation& simulation) {
    constexpr double kEase = 0.12; // of the way, each frame
    if (settings_.follow.empty()) return;
    const dvec3 goal = center_of(simulation, settings_.follow) + lead_;
    const double lag = length(goal - target_), slack = 0.2 * view_radius();
    target_ = mix(target_, goal, lag > slack ? std::max(kEase, 1 - slack / lag) : kEase);
}

double Camera::height_at(double distance) const {
    return settings_.orthographic.value_or(2 * distance * std::tan(glm::radians(settings_.fov) / 2));
}

double Camera::view_radius() const { return height_at(length(offset_)) / 2 * std::max(aspect_, 1.0); }

dmat4 Camera::clip_from_eye() const {
    dmat4 lens(0);
    if (settings_.orthographic) {
        const double far = 100 * (length(offset_) + *settings_.orthographic);
        lens[1][1] = -2 / *settings_.orthographic;
        lens[2][2] = 1 / far;
        lens[3][2] = lens[3][3] = 1;
    } else {
        lens[1][1] = -1 / std::tan(glm::radians(settings_.fov) / 2);
        lens[2][3] = -1;
        lens[3][2] = 0.01 * length(offset_); // the near plane; the far one is at infinity
    }
    lens[0][0] = -lens[1][1] / aspect_;
    return lens * look_along(forward());
}

dmat4 look_along(dvec3 forward) {
    return lookAt(dvec3(0), forward, std::abs(forward.y) > 0.9999 ? dvec3(0, 0, forward.y) : dvec3(0, 1, 0));
}

} // namespace stage
