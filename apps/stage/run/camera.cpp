#include "stage/run/camera.h"

#include <glm/ext/matrix_transform.hpp>

namespace stage {
namespace {

struct FramingBounds {
    dvec3 low{1e30}, high{-1e30};

    void include(dvec3 lower, dvec3 upper) {
        low = min(low, lower);
        high = max(high, upper);
    }
    bool is_empty() const { return low.x > high.x; }
    dvec3 center() const { return (low + high) / 2.0; }
    double radius() const { return length(high - low) / 2; }
};

/// The bounds of all slime, of the crawlers' goals, and of the colliders that are not vastly larger.
FramingBounds bounds_of(const Simulation& simulation) {
    constexpr double kBackdropRatio = 25; // a collider this many times the slime's size is not framed
    const Scene& scene = simulation.scene();
    FramingBounds bounds;
    const auto include = [&](const BodyExtent& extent) { bounds.include(extent.low, extent.high); };
    for (const std::string& name : scene.goo_names) include(simulation.extent_of(name));
    for (size_t i = 0; i < scene.softs.size(); ++i) include(simulation.extent_of_soft(i));
    for (size_t i = 0; i < scene.crawlers.size(); ++i) {
        include(simulation.extent_of_crawler(i));
        const CrawlerGoal& goal = scene.crawlers[i].goal;
        for (const dvec3& point : goal.point ? std::vector{*goal.point} : goal.path) bounds.include(point, point);
    }
    for (size_t i = 0; i < scene.sprites.size(); ++i) {
        if (scene.sprites[i].def.plain == 0) include(simulation.sprites().extent_of(i));
    }
    if (bounds.is_empty()) {
        for (size_t i = 0; i < scene.emitters.size(); ++i) include(simulation.emitters().extent_of(i));
    }
    const FramingBounds slime = bounds;
    for (size_t i = 0; i < scene.colliders.size(); ++i) {
        const OozeColliderState state = simulation.collider(i);
        FramingBounds wider = slime;
        wider.include(make_vec3(state.min), make_vec3(state.max));
        if (slime.is_empty() || wider.radius() < kBackdropRatio * slime.radius()) bounds.include(wider.low, wider.high);
    }
    if (bounds.is_empty()) return {dvec3(-1, 0, -1), dvec3(1)};
    // Leave room for the bodies to fall to the floor.
    if (scene.world.floor != 0 && bounds.low.y < kBackdropRatio * bounds.radius())
        bounds.low.y = std::min(bounds.low.y, 0.0);
    return bounds;
}

FramingBounds bounds_of(const BodyExtent& extent) { return {extent.low, extent.high}; }

dvec3 center_of(const Simulation& simulation, const std::string& name) { return simulation.extent_of(name).center; }

} // namespace

Camera::Camera(const Simulation& simulation, double aspect) : settings_(simulation.scene().camera), aspect_(aspect) {
    const bool follows = !settings_.follow.empty();
    const FramingBounds extent = follows ? bounds_of(simulation.extent_of(settings_.follow)) : bounds_of(simulation);
    target_ = settings_.target.value_or(follows ? center_of(simulation, settings_.follow) : extent.center());
    const double half_angle = std::atan(std::tan(glm::radians(settings_.fov) / 2) * std::min(aspect, 1.0));
    const Scene& scene = simulation.scene();
    const bool is_flat = !scene.sprites.empty() && scene.goos.empty() && scene.softs.empty() && scene.crawlers.empty();
    const dvec3 side = !is_flat ? dvec3(0.45, 0.4, 1) : settings_.orthographic ? dvec3(0, 0, 1) : dvec3(0, 0.25, 1);
    offset_ = normalize(side) * ((follows ? 1.8 : 1.1) * extent.radius() / std::sin(half_angle));
    if (settings_.position) offset_ = *settings_.position == target_ ? offset_ : *settings_.position - target_;
    if (settings_.position) target_ = *settings_.position - offset_;
    if (follows) follow_offset_ = target_ - center_of(simulation, settings_.follow);
    first_view_radius_ = view_radius();
}

void Camera::update(const Simulation& simulation) {
    if (!settings_.follow.empty()) chase(center_of(simulation, settings_.follow) + follow_offset_, OOZE_STEP_SECONDS);
}

void Camera::chase(dvec3 point, double seconds) {
    constexpr double kEase = 0.12; // fraction of the remaining distance, per step
    const double ease = 1 - std::pow(1 - kEase, seconds / OOZE_STEP_SECONDS);
    const double lag = length(point - target_), slack = 0.2 * view_radius();
    target_ = mix(target_, point, lag > slack ? std::max(ease, 1 - slack / lag) : ease);
}

void Camera::orbit(double across, double up) {
    constexpr double kMinPitch = -0.03, kMaxPitch = 1.5; // radians
    const double yaw = std::atan2(offset_.x, offset_.z) + across, old_pitch = std::asin(-forward().y);
    const double pitch = std::clamp(old_pitch + up, std::min(kMinPitch, old_pitch), kMaxPitch);
    offset_ =
        length(offset_) * dvec3(std::sin(yaw) * std::cos(pitch), std::sin(pitch), std::cos(yaw) * std::cos(pitch));
}

void Camera::zoom(double factor) {
    constexpr double kMaxZoom = 30; // in or out, relative to the initial view
    factor = std::clamp(view_radius() * factor, first_view_radius_ / kMaxZoom, first_view_radius_ * kMaxZoom) /
             view_radius();
    offset_ *= factor;
    zoom_ *= factor;
}

glm::dmat3 Camera::axes() const { return transpose(glm::dmat3(look_along(forward()))); }

Camera::Ray Camera::ray(glm::dvec2 uv) const {
    const dvec3 lateral = axes() * dvec3((uv.x - 0.5) * aspect_, 0.5 - uv.y, 0) * height_at(1);
    return is_parallel() ? Ray{eye() + lateral, forward()} : Ray{eye(), normalize(forward() + lateral)};
}

double Camera::height_at(double distance) const {
    return is_parallel() ? *settings_.orthographic * zoom_ : 2 * distance * std::tan(glm::radians(settings_.fov) / 2);
}

double Camera::view_radius() const { return height_at(length(offset_)) / 2 * std::max(aspect_, 1.0); }

dmat4 Camera::clip_from_eye() const {
    dmat4 projection(0);
    if (settings_.orthographic) {
        const double far = 100 * (length(offset_) + height_at(0));
        projection[1][1] = -2 / height_at(0);
        projection[2][2] = 1 / far;
        projection[3][2] = projection[3][3] = 1;
    } else {
        projection[1][1] = -1 / std::tan(glm::radians(settings_.fov) / 2);
        projection[2][3] = -1;
        projection[3][2] = 0.01 * length(offset_); // the near plane; the far plane is at infinity
    }
    projection[0][0] = -projection[1][1] / aspect_;
    return projection * look_along(forward());
}

dmat4 look_along(dvec3 forward) {
    return lookAt(dvec3(0), forward, std::abs(forward.y) > 0.9999 ? dvec3(0, 0, forward.y) : dvec3(0, 1, 0));
}

} // namespace stage
