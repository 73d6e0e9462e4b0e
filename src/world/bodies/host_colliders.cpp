#include "world/bodies/host_colliders.h"

#include <glm/gtc/quaternion.hpp>

namespace ooze {
namespace {

constexpr double kSlack = 1e-4 * kStep;

/// The shortest rotation from `from` to `to`, as a rotation vector in radians about the world's axes.
dvec3 rotation_between(const glm::dquat& from, const glm::dquat& to) {
    const glm::dquat change = to * conjugate(from);
    const dvec3 axis = dvec3(change.x, change.y, change.z) * (change.w < 0 ? -1.0 : 1.0);
    return length(axis) < 1e-12 ? dvec3(0) : normalize(axis) * (2 * atan(length(axis), abs(change.w)));
}

dvec3 solid_inertia(const Collider& collider, double mass) {
    const dvec3 square = max(collider.half_size * collider.half_size, 1e-12);
    return collider.shape == kShapeSphere ? square * (0.4 * mass)
                                          : (square.x + square.y + square.z - square) * (mass / 3);
}

} // namespace

std::pair<dvec3, glm::dquat> ColliderState::TimedMove::pose_at(double time) const {
    if (abs(time - end) < kSlack || (time > end && !extrapolates)) return {to, to_rotation};
    const double fraction = (min(time, end + kStep) - start) / (end - start);
    const dvec3 rotation = rotation_between(from_rotation, to_rotation) * fraction;
    return {from + (to - from) * fraction,
            rotation == dvec3(0) ? from_rotation : angleAxis(length(rotation), normalize(rotation)) * from_rotation};
}

bool ColliderState::is_idle() const {
    const auto is_zero = [](const auto&... each) {
        return ((each.linear == dvec3(0) && each.angular == dvec3(0)) && ...);
    };
    return mass == 0 && !timed_move && !swallowed && grounded_mass == 0 &&
           is_zero(surface_motion, settled, deferred, impulse);
}

OozeColliderId HostColliders::add(const OozeColliderDef& def) {
    level_.add(def);
    const int index = count();
    dvec3 inertia = solid_inertia(level_.collider(index), def.mass);
    for (int axis = 0; axis < 3; ++axis) inertia[axis] = given_or(def.inertia[axis], inertia[axis]);
    // The inertia has a lower limit, because a needle-thin body's inertia tensor cannot be inverted.
    states_.push_back(
        {ids_.append(), def.layers, def.mass, load3(def.center_of_mass), max(inertia, 1e-6 * max_of(inertia))});
    level_.set_name(index, name_of(states_.back().id));
    disturb_(level_.collider(index).loose_bounds(), states_[index].layers, true);
    return (*this)[index].id;
}

void HostColliders::remove(OozeColliderId id) {
    const int index = index_of(id);
    disturb_(level_.collider(index).loose_bounds(), states_[index].layers, true);
    level_.remove(index);
    ids_.erase(id);
    if (ids_.is_mostly_gaps()) close_gaps();
}

void HostColliders::close_gaps() {
    if (!ids_.has_gaps()) return;
    const Gaps gaps = ids_.take_gaps();
    gaps.close(states_);
    std::erase_if(active_, [&](int index) { return gaps.is_gap(index); });
    for (int& index : active_) index = gaps.new_index(index);
    level_.close_gaps(gaps);
}

void HostColliders::drive(int index, dvec3 velocity, dvec3 spin) {
    const Collider& collider = level_.collider(index);
    if (collider.velocity == velocity && collider.spin == spin) return;
    const bool was_moving = collider.moves();
    level_.set_motion(index, velocity, spin);
    if (was_moving != collider.moves() && collider.layers.own != 0)
        disturb_(collider.loose_bounds(), collider.layers.own, false);
}

void HostColliders::set_motion(int index, dvec3 velocity, dvec3 spin) {
    states_[index].timed_move.reset();
    drive(index, velocity, spin);
}

void HostColliders::set_surface_motion(int index, dvec3 velocity, dvec3 spin) {
    (*this)[index].surface_motion = {velocity, spin};
    set_motion(index, velocity, spin);
}

void HostColliders::teleport(int index, dvec3 position, const glm::dquat& rotation) {
    set_motion(index, dvec3(0), dvec3(0));
    disturb_(level_.collider(index).loose_bounds(), states_[index].layers, true);
    level_.set_pose(index, position, rotation);
    disturb_(level_.collider(index).loose_bounds(), states_[index].layers, true);
    states_[index].added_mass = {};
}

void HostColliders::move_to(int index, dvec3 position, std::optional<glm::dquat> rotation, double now, double seconds) {
    std::optional<ColliderState::TimedMove>& timed_move = (*this)[index].timed_move;
    const Collider& collider = level_.collider(index);
    const auto [from, from_rotation] = timed_move ? timed_move->pose_at(min(now, timed_move->end))
                                                  : std::pair(collider.position, collider.orientation);
    const bool follows_on = timed_move && abs(timed_move->end - now) < 0.5 * seconds;
    timed_move = {from,          position,
                  from_rotation, rotation.value_or(timed_move ? timed_move->to_rotation : from_rotation),
                  now,           now + max(seconds, kSlack),
                  follows_on};
}

void HostColliders::update_layers(int index) {
    const uint32_t layers = states_[index].swallowed ? 0 : states_[index].layers;
    const uint32_t changed = layers ^ level_.collider(index).layers.own;
    if (changed == 0) return;
    level_.set_layers(index, layers);
    disturb_(level_.collider(index).loose_bounds(), changed, true);
    states_[index].added_mass = {};
}

void HostColliders::begin_step(double time) {
    step_start_ = time - kStep;
    for_each_active([&](int index) {
        ColliderState& state = states_[index];
        const auto& [velocity, spin] = state.surface_motion;
        if (!state.timed_move && velocity == dvec3(0) && spin == dvec3(0)) return;
        const Collider& collider = level_.collider(index);
        const auto [position, rotation] = state.timed_move
                                              ? state.timed_move->pose_at(time)
                                              : state.pose_before_step.emplace(collider.position, collider.orientation);
        drive(index, velocity + (position - collider.position) / kStep,
              spin + rotation_between(collider.orientation, rotation) / kStep);
    });
}

void HostColliders::end_step(double time) {
    for_each_active([&](int index) {
        std::optional<ColliderState::TimedMove>& timed_move = states_[index].timed_move;
        if (auto& pose = states_[index].pose_before_step) {
            level_.set_pose(index, pose->first, pose->second);
            pose.reset();
        }
        if (!timed_move) return;
        const auto [position, rotation] = timed_move->pose_at(time);
        if (level_.collider(index).moves())
            level_.set_pose(index, position, rotation);
        else if (time > timed_move->end + kStep)
            timed_move.reset();
    });
}

Vector<HostColliders::Jump> HostColliders::drop_time(double now, double dropped) {
    Vector<Jump> jumps;
    for_each_active([&](int index) {
        std::optional<ColliderState::TimedMove>& timed_move = states_[index].timed_move;
        if (!timed_move) return;
        const auto [from, from_rotation] = timed_move->pose_at(now);
        timed_move->start -= dropped;
        timed_move->end -= dropped;
        timed_move->extrapolates = false; // the call's steps end at the host's time, so nothing is extrapolated
        const auto [to, to_rotation] = timed_move->pose_at(now);
        if (to != from || to_rotation != from_rotation)
            jumps.push_back(
                {index, level_.collider(index).position, to - from, to_rotation * conjugate(from_rotation)});
    });
    return jumps;
}

void HostColliders::take_jump(const Jump& jump) {
    const Collider& collider = level_.collider(jump.index);
    Box<double> swept = collider.loose_bounds();
    level_.set_pose(jump.index, collider.position + jump.shift, normalize(jump.rotation * collider.orientation));
    swept.include(collider.loose_bounds());
    disturb_(swept, collider.layers.own, true);
}

void HostColliders::end_call(bool has_stepped, double ahead) {
    for_each_active([&](int index) {
        ColliderState& state = states_[index];
        const SpatialVector owed = state.deferred + state.settled;
        state.deferred = (has_stepped ? std::exchange(state.settled, {}) : state.deferred) * ahead;
        state.impulse = owed - state.deferred;
        if (state.mass > 0) state.added_mass.record_applied(mass_properties_of(index), state.impulse);
        if (state.timed_move) state.timed_move->extrapolates = false;
        state.is_active = !state.is_idle();
    });
    std::erase_if(active_, [&](int index) { return !states_[index].is_active; });
}

SpatialVector HostColliders::motion_of(int index) const {
    const Collider& collider = level_.collider(index);
    const std::optional<ColliderState::TimedMove>& timed_move = states_[index].timed_move;
    if (!timed_move) return {collider.velocity + cross(collider.spin, offset_of(index)), collider.spin};
    if (timed_move->end < step_start_ + kSlack) return {};
    const dvec3 center = states_[index].center_of_mass;
    return SpatialVector{timed_move->to - timed_move->from +
                             (timed_move->to_rotation * center - timed_move->from_rotation * center),
                         rotation_between(timed_move->from_rotation, timed_move->to_rotation)} *
           (1 / (timed_move->end - timed_move->start));
}

MassProperties HostColliders::mass_properties_of(int index) const {
    const glm::dmat3 axes = mat3_cast(level_.collider(index).orientation);
    const dvec3 inertia = states_[index].inertia;
    return {states_[index].mass, dvec3(0),
            glm::dmat3(axes[0] * inertia.x, axes[1] * inertia.y, axes[2] * inertia.z) * transpose(axes)};
}

} // namespace ooze
