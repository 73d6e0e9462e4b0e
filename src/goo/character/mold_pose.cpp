#include "goo/character/mold_pose.h"

#include <algorithm>
#include <glm/gtc/type_ptr.hpp>

namespace ooze {

MoldPose::MoldPose(const Mold& mold) : mold_(&mold) {
    const std::array<vec3, 3> axes = {vec3(1, 0, 0), vec3(0, 1, 0), vec3(0, 0, 1)};
    for (const RigBall& rest : mold.balls) balls_.push_back({rest.center, rest.center, vec3(0), axes, axes});
    measure();
}

void MoldPose::set(std::span<const float> matrices) {
    constexpr float kFurthest = 20; // radii
    if (!std::ranges::all_of(matrices, [](float number) { return abs(number) < 1e9f; }))
        throw Error(OOZE_BAD_ARGUMENT, "a bone's matrix has a number that is not finite, or is beyond 1e9", "matrices");
    // Doubles, since a host may pose its bones far from the origin.
    const auto skinned = [&](const RigBall& rest) {
        glm::dmat4 blend(0);
        for (int i = 0; i < 4; ++i)
            blend += glm::dmat4(glm::make_mat4(&matrices[size_t(16) * rest.bones[i]])) * double(rest.weights[i]);
        const dvec3 in_mesh = mold_->mesh_origin + dvec3(rest.center) * mold_->mesh_unit;
        const double total = dot(glm::dvec4(rest.weights), glm::dvec4(1));
        return std::pair(dvec3(blend * glm::dvec4(in_mesh, 1)) / (total * mold_->mesh_unit), mat3(blend));
    };
    const dvec3 first = skinned(mold_->balls[0]).first;
    vec3 drift(0);
    for (size_t i = 0; i < balls_.size(); ++i) {
        const auto [center, axes] = skinned(mold_->balls[i]);
        balls_[i].target = center - first;
        for (int k = 0; k < 3; ++k) balls_[i].target_axes[k] = normalize_or(axes[k], mat3(1)[k]);
        drift += (balls_[i].target - mold_->balls[i].center) * mold_->balls[i].share;
    }
    for (Ball& ball : balls_) ball.target = limit_length(ball.target - drift, kFurthest);
}

void MoldPose::advance(float max_speed) {
    constexpr float kRate = 48, kStill = 0.01f; // 1/s, and radii per second
    float furthest = 0;
    for (const Ball& ball : balls_) furthest = max(furthest, distance(ball.center, ball.target));
    const float rate = furthest * kRate < kStill ? 0 : min(kRate, max_speed / furthest);
    for (Ball& ball : balls_) {
        ball.velocity = (ball.target - ball.center) * rate;
        ball.center += ball.velocity * kFloatStep;
        for (int k = 0; k < 3; ++k)
            ball.axes[k] =
                normalize_or(mix(ball.axes[k], ball.target_axes[k], kRate * kFloatStep), ball.target_axes[k]);
    }
    measure();
}

void MoldPose::measure() {
    top_speed_ = reach_ = stance_ = 0;
    for (size_t i = 0; i < balls_.size(); ++i) {
        top_speed_ = max(top_speed_, length(balls_[i].velocity));
        reach_ = max(reach_, length(balls_[i].center) + mold_->balls[i].radius);
        stance_ = max(stance_, mold_->balls[i].radius - balls_[i].center.y);
    }
}

float MoldPose::mean_radius() const {
    float sum = 0;
    for (const RigBall& rest : mold_->balls) sum += rest.radius * rest.share;
    return sum;
}

// The potential is sampled as the step goes on, so the balls are given where they are half way through it.
void MoldPose::append_balls(Vector<PosedBall>& posed) const {
    for (size_t i = 0; i < balls_.size(); ++i) {
        const vec3 center = balls_[i].center - balls_[i].velocity * (kFloatStep / 2);
        const float radius = mold_->balls[i].radius;
        posed.push_back({-center / radius, 0.5f / radius, balls_[i].velocity,
                         (dot(center, center) - radius * radius) / (2 * radius)});
    }
}

glm::mat4x3 MoldPose::transform_at(size_t ball) const {
    const auto& [x, y, z] = balls_[ball].axes;
    return {x, y, z, balls_[ball].center - mat3(x, y, z) * mold_->balls[ball].center};
}

SocketPose MoldPose::carried(SocketPose rest) const {
    const auto nearest = std::ranges::min_element(
        mold_->balls, {}, [&](const RigBall& ball) { return distance(ball.center, vec3(rest.point)) - ball.radius; });
    const glm::mat4x3 transform = transform_at(size_t(nearest - mold_->balls.begin()));
    return {vec4(transform * vec4(vec3(rest.point), 1), 0), vec4(transform * vec4(vec3(rest.normal), 0), 0)};
}

void MoldPose::serialize(Archive& archive, const MoldLibrary& molds) {
    archive.streams("balls", balls_);
    if (balls_.empty()) return;
    mold_ = &molds.get_stored(archive.pass("mold", mold_ != nullptr ? mold_->number : 0));
    archive.expect(balls_.size() == mold_->balls.size());
    measure();
}

} // namespace ooze
