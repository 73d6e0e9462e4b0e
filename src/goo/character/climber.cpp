#include "goo/character/climber.h"

namespace ooze {

void Climber::turn_toward(vec3 normal, vec3 otherwise_about, float max_angle) {
    const vec3 axis = cross(normal_, normal);
    const float angle = min(atan(length(axis), dot(normal_, normal)), max_angle);
    const bool is_opposite = dot(normal_, normal) < -0.999f;
    const glm::quat turn = glm::angleAxis(angle, normalize_or(is_opposite ? otherwise_about : axis, otherwise_about));
    normal_ = normalize(turn * normal_);
    rotation_ = normalize(turn * rotation_);
}

void Climber::update(const Body& body, const LevelProbe& probe) {
    // In radii: how far ahead the surface is looked for, and how near it must be to take hold and to keep hold.
    constexpr double kAhead = 0.6, kTakeHold = 1.2, kKeepHold = 2.6, kRestingHeight = 0.8;
    loose_seconds_ = max(loose_seconds_ - kStep, 0.0);
    const vec3 forward = normalize_or(project_on_plane(carried(body.move, body.up), normal_), vec3(0));
    dvec3 lookout = body.center + dvec3(forward) * (kAhead * body.radius);
    if (probe.cast(body.center, mix(body.center, lookout, 1.1))) lookout = body.center;
    const bool has_hold = dot(normal_, body.up) < 0.999f;
    const auto surface =
        loose_seconds_ > 0 ? std::nullopt : probe.nearest(lookout, (has_hold ? kKeepHold : kTakeHold) * body.radius);
    const bool is_behind = surface && dot(normal_, surface->normal) < -0.5f;
    if (!surface || (is_behind && distance(surface->point, lookout) > kTakeHold * body.radius)) {
        *this = Climber(body.up, loose_seconds_);
        return;
    }
    // Goo cannot turn much faster than it topples, unless it is carried round by its own speed.
    const double rate = 1.5 * std::sqrt(kEarthGravity / body.radius) + length(body.move) / body.radius;
    const vec3 across = normalize(cross(normal_, abs(normal_.x) < 0.7f ? vec3(1, 0, 0) : vec3(0, 0, 1)));
    // A slow half turn, as when goo flies up to a ceiling, would swing its gravity through the side and fling it.
    turn_toward(surface->normal, normalize_or(forward, across), float(is_behind ? kPi : rate * kStep));
    const float level = dot(normal_, body.up);
    cling_ = 1 - smoothstep(0.72f, 0.9f, level);
    const double height = dot(body.center - surface->point, dvec3(surface->normal)) / body.radius;
    pull_ = -surface->normal * float(clamp(5 * (height - kRestingHeight), 0.0, 3.0));
    // A way over several walls can leave a twist, which the ground undoes.
    if (level > 0.9f) rotation_ = slerp(rotation_, glm::quat(body.up, normal_), 0.2f);
}

dvec3 Climber::gravity_for(dvec3 real) const {
    return mix(real, dvec3(pull_ - normal_) * length(real), double(cling_));
}

dvec3 Climber::carried(dvec3 direction, vec3 up) const {
    if (!clings()) return direction;
    const dvec3 vertical = dvec3(up) * dot(direction, dvec3(up));
    return glm::dquat(rotation_) * (direction - vertical) + vertical;
}

void Climber::serialize(Archive& archive) {
    archive("rotation", rotation_);
    archive("normal", normal_);
    archive("cling", cling_);
    archive("pull", pull_);
    archive("loose_seconds", loose_seconds_);
}

} // namespace ooze
