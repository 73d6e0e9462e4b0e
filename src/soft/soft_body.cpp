#include "soft/soft_body.h"

#include <algorithm>
#include <glm/gtc/quaternion.hpp>

namespace ooze::soft {
namespace {

/// The fraction of a spring's error that XPBD corrects in one substep, given its frequency in radians per substep.
float xpbd_correction_fraction(double radians_in_substep) {
    return float(1 - 1 / (1 + radians_in_substep * radians_in_substep));
}

} // namespace

SoftBody::SoftBody(const RestShape& rest_shape, const Settings& settings, dvec3 center, glm::quat rotation,
                   vec3 velocity)
    : rest_shape_(&rest_shape),
      settings_(settings),
      reference_speed_(float(sqrt(kEarthGravity * settings.size))),
      inverse_mass_(float(double(rest_shape.hull.points.size()) / settings.mass)),
      origin_(center) {
    // With this frequency, bodies of any size sag by the same fraction of their size.
    constexpr double kSoftest = 4, kRange = 6;
    const double frequency = kSoftest * std::pow(kRange, settings.stiffness) * reference_speed_ / settings.size;
    spring_constant_ =
        settings.spring_constant.value_or(frequency * frequency / (inverse_mass_ * rest_shape.network.bounce));
    bounce_frequency_ = sqrt(spring_constant_ * inverse_mass_ * rest_shape.network.bounce);
    points_.reserve(rest_shape.hull.points.size());
    for (const vec3& rest : rest_shape.hull.points) {
        const vec3 position = rotation * rest * float(settings.size);
        points_.push_back({position, inverse_mass_, position - velocity * substep_});
    }
    measure();
}

double SoftBody::volume() const {
    double sum = 0;
    for (const ivec3& face : rest_shape_->hull.faces) {
        const auto corner = [&](int k) { return dvec3(points_[face[k]].position - center_); };
        sum += dot(corner(0), cross(corner(1), corner(2)));
    }
    return sum / 6;
}

// The leading eigenvector of Horn's matrix (1987), by repeated squaring. The result is never a reflection.
glm::quat SoftBody::orientation() const {
    mat3 s(0);
    for (size_t i = 0; i < points_.size(); ++i)
        s += outerProduct(points_[i].position - points_[0].position, rest_shape_->hull.points[i]);
    s /= length(s[0]) + length(s[1]) + length(s[2]) + 1e-20f;
    const vec3 twist(s[1].z - s[2].y, s[2].x - s[0].z, s[0].y - s[1].x);
    const float trace = s[0].x + s[1].y + s[2].z;
    const mat3 rest = s + transpose(s) - mat3(trace);
    mat4 power =
        mat4(vec4(rest[0], twist.x), vec4(rest[1], twist.y), vec4(rest[2], twist.z), vec4(twist, trace)) + mat4(1);
    for (int i = 0; i < 14; ++i) {
        power *= power;
        power /= power[0].x + power[1].y + power[2].z + power[3].w;
    }
    int best = 0;
    for (int k = 1; k < 4; ++k) best = power[k][k] > power[best][best] ? k : best;
    const vec4 q = normalize(power[best]);
    return {q.w, q.x, q.y, q.z};
}

RigidMotion SoftBody::rigid_motion() const {
    RigidMotion rigid = {vec3(0), vec3(0), vec3(0)};
    for (const MassPoint& point : points_) {
        rigid.center += point.position;
        rigid.velocity += velocity_of(point);
    }
    rigid.center /= float(points_.size());
    rigid.velocity /= float(points_.size());
    mat3 inertia(1e-4f);
    for (const MassPoint& point : points_) {
        const vec3 arm = (point.position - rigid.center) / float(settings_.size);
        inertia += mat3(dot(arm, arm)) - outerProduct(arm, arm);
        rigid.spin += cross(arm, velocity_of(point) - rigid.velocity);
    }
    rigid.spin = inverse(inertia) * rigid.spin / float(settings_.size);
    return rigid;
}

float SoftBody::distance_to_points(dvec3 point) const {
    float nearest = std::numeric_limits<float>::max();
    for (const MassPoint& each : points_) nearest = min(nearest, distance(each.position, vec3(point - origin_)));
    return nearest;
}

Vector<int> SoftBody::points_near(dvec3 point, double radius) const {
    radius = max(radius, double(distance_to_points(point)));
    Vector<int> found;
    for (int i = 0; i < int(points_.size()); ++i) {
        if (distance(points_[i].position, vec3(point - origin_)) <= radius) found.push_back(i);
    }
    return found;
}

void SoftBody::add_velocity(vec3 change) {
    for (MassPoint& point : points_) point.last -= point.inverse_mass > 0 ? change * substep_ : vec3(0);
    wake();
}

void SoftBody::translate(dvec3 by) {
    origin_ += by;
    wake();
}

void SoftBody::place(dvec3 center, std::optional<glm::quat> orientation, std::optional<vec3> velocity) {
    measure();
    const glm::quat rotation = orientation ? *orientation * conjugate(this->orientation()) : glm::quat(1, 0, 0, 0);
    const vec3 wanted = velocity.value_or(velocity_);
    for (MassPoint& point : points_) {
        const vec3 relative = velocity_of(point) - velocity_;
        point.position = rotation * (point.position - center_);
        point.last = point.position - (point.inverse_mass > 0 ? (wanted + rotation * relative) * substep_ : vec3(0));
    }
    origin_ = center;
    grab_.reset();
    wake();
}

bool SoftBody::is_pinned() const {
    return std::ranges::any_of(points_, [](const MassPoint& point) { return point.inverse_mass == 0; });
}

void SoftBody::poke(dvec3 point, float strength) {
    // kForce is in multiples of the body's weight. The fraction kHeld is cancelled over the whole body, as if by the
    // ground.
    constexpr float kForce = 6, kHeld = 0.9f;
    const vec3 local = point - origin_;
    const float nearest = distance_to_points(point), width = float(0.15 * settings_.size);
    poke_ = {.acceleration = unit_or_zero(center_ - local) * float(strength * kForce * kEarthGravity)};
    float sum = 0;
    for (const MassPoint& each : points_) {
        const float away = (distance(each.position, local) - nearest) / width;
        sum += poke_->weights.emplace_back(exp(-away * away));
    }
    for (float& fraction : poke_->weights) fraction = fraction * float(points_.size()) / sum - kHeld;
    wake();
}

void SoftBody::apply_poke() {
    constexpr float kDuration = 0.45f;
    poke_->progress += substep_ * reference_speed_ / float(kDuration * settings_.size);
    if (poke_->progress >= 1) return poke_.reset();
    const vec3 move = poke_->acceleration * (sin(float(kPi) * poke_->progress) * substep_ * substep_);
    for (size_t i = 0; i < points_.size(); ++i)
        points_[i].position += points_[i].inverse_mass > 0 ? move * poke_->weights[i] : vec3(0);
}

void SoftBody::pin(dvec3 point, double radius, bool is_pinned) {
    for (const int i : points_near(point, radius)) {
        if (is_pinned) points_[i].last = points_[i].position;
        points_[i].inverse_mass = is_pinned ? 0 : inverse_mass_;
    }
    wake();
}

void SoftBody::grab(dvec3 point) {
    grab_ = {.hand = point, .target = point};
    for (const int i : points_near(point, distance_to_points(point) + 0.15 * settings_.size))
        grab_->points.emplace_back(i, origin_ + dvec3(points_[i].position) - point);
    wake();
}

void SoftBody::drag(dvec3 point) {
    // The speed is capped, so that a target that jumps does not fling the body.
    grab_->target = point;
    grab_->speed = float(min(distance(point, grab_->hand) / kStep, 10.0 * reference_speed_));
    wake();
}

void SoftBody::release() {
    grab_.reset();
    wake();
}

double SoftBody::stiffening_needed() const {
    if (settings_.spring_constant) return 1;
    constexpr double kMaxLoadFactor = 20, kMaxSquash = 0.35, kMaxCrowding = 4;
    // A column of jelly buckles under its own weight, unless each body is stiffer by the square of its load.
    const double for_load = min(1 + 2 * load / settings_.mass, kMaxLoadFactor);
    // Two bodies flattened by an impact would have no inside to keep each other out of. A heap that was poured soft
    // would also keep swelling and slipping as it stiffened.
    const double for_impact =
        impact_speed * min(1 + 0.5 * neighbours, kMaxCrowding) / (kMaxSquash * settings_.size * bounce_frequency_);
    return max(for_load * for_load, for_impact * for_impact);
}

// Stiffening a stretched spring adds energy, so the rate of stiffening is limited by an energy budget.
void SoftBody::update_stiffening() {
    const double needed = stiffening_needed();
    // In a heap the load shifts with each near miss, and following every shift would keep the heap moving.
    if (is_settling() && needed < 4 * stiffening_) return;
    if (needed <= stiffening_) {
        stiffening_ = needed;
        return;
    }
    double energy = 1e-30;
    for (const Spring& spring : rest_shape_->network.springs)
        energy +=
            spring_constant_ / 2 *
            std::pow(distance(points_[spring.a].position, points_[spring.b].position) - spring.length * settings_.size,
                     2);
    const double energy_budget = 0.2 * (settings_.mass + load) * reference_speed_ * reference_speed_ * scaled_step() +
                                 1e-3 * settings_.mass * impact_speed * impact_speed;
    stiffening_ = min(needed, stiffening_ + energy_budget / energy);
}

int SoftBody::substeps_needed() const {
    constexpr double kRadiansInSubstep = 0.6, kMinSubsteps = 4, kMaxSubsteps = 250, kMinDamping = 0.02;
    const double for_springs = sqrt(2 * spring_constant_ * inverse_mass_) * kStep / kRadiansInSubstep;
    // A substep adds numerical damping, which must not exceed the damping that was asked for.
    const double for_damping = bounce_frequency_ * kStep / (2 * max(settings_.damping, kMinDamping));
    // A body sinks into its support by the distance that it falls in a substep.
    const double for_contacts = (neighbours > 0 ? 6 : kMinSubsteps) * sqrt(0.5 / settings_.size);
    const double unloaded = max(max(for_springs, for_damping), max(for_contacts, kMinSubsteps));
    const double stiffening = is_settling() ? stiffening_ : stiffening_needed();
    const double loaded = stiffening <= 1 ? unloaded : clamp(for_springs * sqrt(stiffening), unloaded, 1.3 * unloaded);
    // Bodies with the same count can be stepped together.
    return 2 * int(std::ceil(min(loaded, kMaxSubsteps) / 2));
}

SubstepParams SoftBody::start_step(int substeps, vec3 world_gravity) {
    // The strain at which a spring is twice as stiff. Without hardening, a post would push one side of the body through
    // the other.
    constexpr double kHardeningStrain = 0.13;
    const auto h = float(kStep / substeps);
    if (h != substep_) {
        for (MassPoint& point : points_) point.last = point.position - velocity_of(point) * h;
        substep_ = h;
    }
    update_stiffening();
    const double constant = spring_constant_ * stiffening_;
    return {
        .points = points_.data(),
        .fall = gravity.value_or(world_gravity) * h * h,
        .size = float(settings_.size),
        .stiffness = float(constant * h * h),
        .hardening = settings_.spring_constant ? 0 : float(spring_constant_ * h * h / std::pow(kHardeningStrain, 4)),
        .drag = float(constant * h * max(2 * settings_.damping / bounce_frequency_ - h, 0.0)),
        .volume_correction = xpbd_correction_fraction(sqrt(kVolumeSprings * constant * inverse_mass_) * h),
        .depenetration = depenetration_speed() * h};
}

bool SoftBody::is_folded() const {
    return std::ranges::any_of(rest_shape_->corners, [&](const FoldTetrahedron& corner) {
        const auto arm = [&](int k) { return points_[corner[k]].position - points_[corner.x].position; };
        return dot(arm(1), cross(arm(2), arm(3))) < 0;
    });
}

// Springs cannot tell a shape from its mirror image, so folds are undone by shape matching (Mueller et al. 2005).
void SoftBody::unfold() {
    const double radians = 2 * unfolding_ * sqrt(2 * spring_constant_ * stiffening_ * inverse_mass_) * substep_;
    const float correction = xpbd_correction_fraction(radians), damping = (1 - correction) * float(min(radians, 0.5));
    const mat3 rotation = mat3_cast(orientation()) * float(settings_.size);
    const RigidMotion rigid = rigid_motion();
    for (size_t i = 0; MassPoint & point : points_) {
        const vec3 goal = rigid.center + rotation * rest_shape_->hull.points[i++];
        const vec3 carried = point.last + rigid.velocity_at(point.position) * substep_;
        if (point.inverse_mass > 0)
            point.position += (goal - point.position) * correction + (carried - point.position) * damping;
    }
}

void SoftBody::apply_grab() {
    const auto fraction = float(min(0.5, 4 * bounce_frequency_ * substep_));
    grab_->move = limit_length(grab_->target - grab_->hand, grab_->speed * substep_);
    grab_->hand += grab_->move;
    for (const auto& [i, offset] : grab_->points) {
        const vec3 goal = vec3(grab_->hand - origin_) + offset;
        if (points_[i].inverse_mass > 0)
            points_[i].position += limit_length(goal - points_[i].position, float(0.2 * settings_.size)) * fraction;
    }
}

void SoftBody::apply_velocity_changes() {
    const auto fraction = float(substep_ * substep_ / kStep);
    for (size_t i = 0; i < points_.size(); ++i)
        points_[i].position += points_[i].inverse_mass > 0 ? velocity_changes_[i] * fraction : vec3(0);
}

void SoftBody::serialize(Archive& archive) {
    archive("size", settings_.size);
    archive("mass", settings_.mass);
    archive("stiffness", settings_.stiffness);
    archive("given_spring_constant", settings_.spring_constant);
    archive("damping", settings_.damping);
    archive("friction", settings_.friction);
    serialize_fields(archive, layers);
    archive("paused_layers", paused_layers);
    archive("gravity", gravity);
    archive("is_asleep", is_asleep);
    archive("is_grounded", is_grounded);
    archive("is_riding", is_near_moving_collider);
    archive("rest_time", rest_time);
    archive("impact_speed", impact_speed);
    archive("neighbor_count", neighbours);
    archive("supported_mass", load);
    archive("reference_speed", reference_speed_);
    archive("inverse_mass", inverse_mass_);
    archive("spring_constant", spring_constant_);
    archive("frequency", bounce_frequency_);
    archive("stiffness_factor", stiffening_);
    archive("origin", origin_);
    archive("substep", substep_);
    archive("bounds", bounds_);
    archive("center", center_);
    archive("velocity", velocity_);
    archive("top_speed", top_speed_);
    archive("likely_speed", likely_speed_);
    archive("unfolding", unfolding_);
    archive("refolds", refolds_);
    archive("slow_time", slow_time_);
    archive("was_folded", was_folded_);
    archive("grab", grab_);
    archive("poke", poke_);
    archive("velocity_changes", velocity_changes_);
    archive.streams("points", points_);
    const size_t count = points_.size();
    archive.expect(count == rest_shape_->hull.points.size() &&
                   (velocity_changes_.empty() || velocity_changes_.size() == count) &&
                   (!poke_ || poke_->weights.size() == count));
    if (!grab_) return;
    for (const auto& [point, offset] : grab_->points) archive.expect(is_within(point, 1, count));
}

void SoftBody::serialize_motion(Archive& archive) {
    const uint64_t shape =
        hash_of_bytes(std::as_bytes(std::span(rest_shape_->hull.points))) ^ std::bit_cast<uint64_t>(settings_.size);
    const bool is_same_shape = archive.pass("rest_shape", shape) == shape;
    const dvec3 origin = archive.pass("origin", origin_), center = archive.pass("center", origin_ + dvec3(center_));
    const glm::quat rotation = archive.pass("orientation", orientation());
    const vec3 velocity = archive.pass("velocity", velocity_);
    const float substep = archive.pass("substep", substep_);
    Vector<MassPoint> points = points_;
    archive.streams("points", points);
    if (!archive.is_loading()) return;
    const auto is_sane = [](const auto& vector) { return all(lessThan(abs(dvec3(vector)), dvec3(1e9))); };
    archive.expect(is_sane(origin) && is_sane(center) && is_sane(velocity) && substep > 0 &&
                   abs(length(rotation) - 1) < 0.01f && (!is_same_shape || points.size() == points_.size()));
    for (const MassPoint& point : points) archive.expect(is_sane(point.position) && is_sane(point.last));

    for (MassPoint& point : points_) point.inverse_mass = inverse_mass_;
    place(center, rotation, velocity);
    if (is_same_shape) {
        origin_ = origin;
        substep_ = substep;
        points_ = points;
        for (MassPoint& point : points_) point.inverse_mass = point.inverse_mass > 0 ? inverse_mass_ : 0;
        return wake();
    }
    for (const MassPoint& point : points) {
        if (point.inverse_mass == 0) pin(origin + dvec3(point.position), 0, true);
    }
}

void SoftBody::measure() {
    const PointTotals totals = best_kernels().total(points_);
    bounds_ = totals.bounds;
    const float each = 1 / float(points_.size()), per_second = 1 / substep_;
    center_ = totals.positions * each;
    velocity_ = totals.moves * (each * per_second);
    top_speed_ = sqrt(totals.longest_move_squared) * per_second;
    likely_speed_ =
        max(max(likely_speed_, top_speed_), max(was_folded_ ? 2 * reference_speed_ : 0, grab_ ? grab_->speed : 0));
}

void SoftBody::update_unfolding() {
    const float rate = 0.2f * min(scaled_step(), 1.0f);
    const bool is_folded_now = is_folded();
    // If a steady load refolds the body again and again, unfolding fades ever more slowly, so that the body can rest.
    if (is_folded_now && !was_folded_) refolds_ = min(refolds_ + 1, 8.0f);
    if (unfolding_ == 0) refolds_ = max(refolds_ - rate, 0.0f);
    unfolding_ = clamp(unfolding_ + (is_folded_now ? rate : -8 * rate * exp2(-2 * refolds_)), 0.0f, 1.0f);
    was_folded_ = is_folded_now;
}

// Springs do not damp rocking, and barely damp the swing of a limb.
void SoftBody::settle() {
    constexpr float kSlow = 0.15f, kRate = 4; // in reference speeds, and per unit of scaled time
    slow_time_ = top_speed_ < kSlow * reference_speed_ ? slow_time_ + scaled_step() : 0;
    if (!grab_ && (!is_settling() || !is_grounded || is_near_moving_collider)) return;
    const float kept = exp(-(grab_ ? 1 : kRate) * float(min(10 * settings_.damping, 1.0)) * scaled_step());
    for (MassPoint& point : points_) {
        if (point.inverse_mass > 0)
            point.last = mix(point.position - (grab_ ? grab_->move : vec3(0)), point.last, kept);
    }
}

void SoftBody::end_step(bool looks_for_folds) {
    // At the bottom of a bounce nothing moves but is about to, so the speed estimate decays gradually.
    likely_speed_ *= 0.6f;
    clear_velocity_changes();
    if (grab_) drag(grab_->target);
    if (unfolding_ > 0 || looks_for_folds) update_unfolding();
    settle();
    measure();
    if (16 * dot(center_, center_) < settings_.size * settings_.size) return;
    // Recentres the points, since floats are most precise near the origin.
    for (MassPoint& point : points_) {
        point.position -= center_;
        point.last -= center_;
    }
    origin_ += center_;
    measure();
}

void SoftBody::stop() {
    for (MassPoint& point : points_) point.last = point.position;
    is_asleep = true;
    likely_speed_ = 0;
    measure();
}

} // namespace ooze::soft
