#include "world/bodies/colliders.h"

#include <glm/gtc/quaternion.hpp>

namespace ooze {
namespace {

constexpr double kSlack = 1e-4 * kStep;

/// The shortest, in radians about the world's axes.
dvec3 turn_between(const glm::dquat& from, const glm::dquat& to) {
    const glm::dquat change = to * conjugate(from);
    const dvec3 axis = dvec3(change.x, change.y, change.z) * (change.w < 0 ? -1.0 : 1.0);
    return length(axis) < 1e-12 ? dvec3(0) : normalize(axis) * (2 * atan(length(axis), abs(change.w)));
}

dvec3 solid_inertia(const Collider& solid, double mass) {
    const dvec3 square = max(solid.half_size * solid.half_size, 1e-12);
    return solid.shape == kShapeSphere ? square * (0.4 * mass) : (square.x + square.y + square.z - square) * (mass / 3);
}

} // namespace

std::pair<dvec3, glm::dquat> Prop::Glide::pose_at(double time) const {
    if (abs(time - end) < kSlack || (time > end && !goes_on)) return {to, to_turn};
    const double share = (min(time, end + kStep) - start) / (end - start);
    const dvec3 turn = turn_between(from_turn, to_turn) * share;
    return {from + (to - from) * share,
            turn == dvec3(0) ? from_turn : angleAxis(length(turn), normalize(turn)) * from_turn};
}

OozeColliderId Colliders::add(const OozeColliderDef& def) {
    level_.add(def);
    const int index = count();
    dvec3 inertia = solid_inertia(level_.collider(index), def.mass);
    for (int axis = 0; axis < 3; ++axis) inertia[axis] = given_or(def.inertia[axis], inertia[axis]);
    // A needle could not be solved for.
    props_.push_back(
        {ids_.append(), def.layers, def.mass, load3(def.center_of_mass), max(inertia, 1e-6 * max_of(inertia))});
    level_.set_name(index, name_of(props_.back().id));
    disturb_(level_.collider(index).rough_bounds(), props_[index].layers, true);
    return props_.back().id;
}

void Colliders::remove(OozeColliderId id) {
    const int index = index_of(id);
    disturb_(level_.collider(index).rough_bounds(), props_[index].layers, true);
    level_.remove(index);
    ids_.erase(id);
    if (ids_.is_mostly_gaps()) close_gaps();
}

void Colliders::close_gaps() {
    if (!ids_.has_gaps()) return;
    const Gaps gaps = ids_.take_gaps();
    gaps.close(props_);
    level_.close_gaps(gaps);
}

void Colliders::drive(int index, dvec3 velocity, dvec3 spin) {
    const Collider& solid = level_.collider(index);
    if (solid.velocity == velocity && solid.spin == spin) return;
    const bool moved = solid.moves();
    level_.set_motion(index, velocity, spin);
    if (moved != solid.moves() && solid.layers.own != 0) disturb_(solid.rough_bounds(), solid.layers.own, false);
}

void Colliders::set_motion(int index, dvec3 velocity, dvec3 spin) {
    props_[index].glide.reset();
    drive(index, velocity, spin);
}

void Colliders::teleport(int index, dvec3 position, const glm::dquat& turn) {
    set_motion(index, dvec3(0), dvec3(0));
    disturb_(level_.collider(index).rough_bounds(), props_[index].layers, true);
    level_.set_pose(index, position, turn);
    disturb_(level_.collider(index).rough_bounds(), props_[index].layers, true);
    props_[index].added_mass = {};
}

void Colliders::move_to(int index, dvec3 position, std::optional<glm::dquat> turn, double now, double seconds) {
    std::optional<Prop::Glide>& glide = props_[index].glide;
    const Collider& solid = level_.collider(index);
    const auto [from, from_turn] =
        glide ? glide->pose_at(min(now, glide->end)) : std::pair(solid.position, solid.orientation);
    const bool follows_on = glide && abs(glide->end - now) < 0.5 * seconds;
    glide = {from,      position,
             from_turn, turn.value_or(glide ? glide->to_turn : from_turn),
             now,       now + max(seconds, kSlack),
             follows_on};
}

void Colliders::show(int index) {
    const uint32_t layers = props_[index].swallowed ? 0 : props_[index].layers;
    const uint32_t changed = layers ^ level_.collider(index).layers.own;
    if (changed == 0) return;
    level_.set_layers(index, layers);
    disturb_(level_.collider(index).rough_bounds(), changed, true);
    props_[index].added_mass = {};
}

void Colliders::aim(double time) {
    step_start_ = time - kStep;
    for (int index = 0; index < count(); ++index) {
        if (!props_[index].glide) continue;
        const Collider& solid = level_.collider(index);
        const auto [position, turn] = props_[index].glide->pose_at(time);
        drive(index, (position - solid.position) / kStep, turn_between(solid.orientation, turn) / kStep);
    }
}

void Colliders::land(double time) {
    for (int index = 0; index < count(); ++index) {
        std::optional<Prop::Glide>& glide = props_[index].glide;
        if (!glide) continue;
        const auto [position, turn] = glide->pose_at(time);
        if (level_.collider(index).moves())
            level_.set_pose(index, position, turn);
        else if (time > glide->end + kStep)
            glide.reset();
    }
}

Vector<Colliders::Jump> Colliders::drop_time(double now, double dropped) {
    Vector<Jump> jumps;
    for (int index = 0; index < count(); ++index) {
        std::optional<Prop::Glide>& glide = props_[index].glide;
        if (!glide) continue;
        const auto [from, from_turn] = glide->pose_at(now);
        glide->start -= dropped;
        glide->end -= dropped;
        glide->goes_on = false; // the call's steps end at the host's time, so they have nothing to guess
        const auto [to, to_turn] = glide->pose_at(now);
        if (to != from || to_turn != from_turn)
            jumps.push_back({index, level_.collider(index).position, to - from, to_turn * conjugate(from_turn)});
    }
    return jumps;
}

void Colliders::take_jump(const Jump& jump) {
    const Collider& solid = level_.collider(jump.index);
    Box<double> swept = solid.rough_bounds();
    level_.set_pose(jump.index, solid.position + jump.shift, normalize(jump.turn * solid.orientation));
    swept.include(solid.rough_bounds());
    disturb_(swept, solid.layers.own, true);
}

void Colliders::end_call(bool has_stepped, double ahead) {
    for (int index = 0; index < count(); ++index) {
        Prop& prop = props_[index];
        const SpatialVector owed = prop.unpaid + prop.settled;
        prop.unpaid = (has_stepped ? std::exchange(prop.settled, {}) : prop.unpaid) * ahead;
        prop.impulse = owed - prop.unpaid;
        if (prop.mass > 0) prop.added_mass.note_given(mass_properties_of(index), prop.impulse);
        if (prop.glide) prop.glide->goes_on = false;
    }
}

SpatialVector Colliders::motion_of(int index) const {
    const Collider& solid = level_.collider(index);
    const std::optional<Prop::Glide>& glide = props_[index].glide;
    if (!glide) return {solid.velocity + cross(solid.spin, offset_of(index)), solid.spin};
    if (glide->end < step_start_ + kSlack) return {};
    const dvec3 center = props_[index].center_of_mass;
    return SpatialVector{glide->to - glide->from + (glide->to_turn * center - glide->from_turn * center),
                         turn_between(glide->from_turn, glide->to_turn)} *
           (1 / (glide->end - glide->start));
}

MassProperties Colliders::mass_properties_of(int index) const {
    const glm::dmat3 axes = mat3_cast(level_.collider(index).orientation);
    const dvec3 inertia = props_[index].inertia;
    return {props_[index].mass, dvec3(0),
            glm::dmat3(axes[0] * inertia.x, axes[1] * inertia.y, axes[2] * inertia.z) * transpose(axes)};
}

} // namespace ooze
