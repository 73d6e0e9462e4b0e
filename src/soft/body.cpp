#include "soft/body.h"

#include <algorithm>
#include <glm/gtc/quaternion.hpp>

namespace ooze::soft {
namespace {

/// What XPBD puts right in a substep, for a spring of this frequency.
float share_of(double radians_in_substep) { return float(1 - 1 / (1 + radians_in_substep * radians_in_substep)); }

} // namespace

Body::Body(const Form& form, const Settings& settings, dvec3 center, glm::quat turn, vec3 velocity)
    : form_(&form),
      settings_(settings),
      pace_(float(sqrt(kEarthGravity * settings.size))),
      mobility_(float(double(form.hull.points.size()) / settings.mass)),
      origin_(center) {
    // With this frequency, bodies of any size sag by the same share of it.
    constexpr double kSoftest = 4, kRange = 6;
    const double feel = kSoftest * std::pow(kRange, settings.stiffness) * pace_ / settings.size;
    spring_constant_ = settings.spring_constant.value_or(feel * feel / (mobility_ * form.network.bounce));
    wobble_ = sqrt(spring_constant_ * mobility_ * form.network.bounce);
    points_.reserve(form.hull.points.size());
    for (const vec3& rest : form.hull.points) {
        const vec3 position = turn * rest * float(settings.size);
        points_.push_back({position, mobility_, position - velocity * substep_});
    }
    measure();
}

double Body::volume() const {
    double sum = 0;
    for (const ivec3& face : form_->hull.faces) {
        const auto corner = [&](int k) { return dvec3(points_[face[k]].position - center_); };
        sum += dot(corner(0), cross(corner(1), corner(2)));
    }
    return sum / 6;
}

// The leading eigenvector of Horn's matrix (1987), by squaring. It is never a mirroring.
glm::quat Body::orientation() const {
    mat3 s(0);
    for (size_t i = 0; i < points_.size(); ++i)
        s += outerProduct(points_[i].position - points_[0].position, form_->hull.points[i]);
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

Motion Body::rigid_motion() const {
    Motion whole = {vec3(0), vec3(0), vec3(0)};
    for (const Point& point : points_) {
        whole.center += point.position;
        whole.velocity += velocity_of(point);
    }
    whole.center /= float(points_.size());
    whole.velocity /= float(points_.size());
    mat3 inertia(1e-4f);
    for (const Point& point : points_) {
        const vec3 arm = (point.position - whole.center) / float(settings_.size);
        inertia += mat3(dot(arm, arm)) - outerProduct(arm, arm);
        whole.spin += cross(arm, velocity_of(point) - whole.velocity);
    }
    whole.spin = inverse(inertia) * whole.spin / float(settings_.size);
    return whole;
}

float Body::distance_to_points(dvec3 point) const {
    float least = std::numeric_limits<float>::max();
    for (const Point& each : points_) least = min(least, distance(each.position, vec3(point - origin_)));
    return least;
}

Vector<int> Body::points_near(dvec3 point, double radius) const {
    radius = max(radius, double(distance_to_points(point)));
    Vector<int> found;
    for (int i = 0; i < int(points_.size()); ++i) {
        if (distance(points_[i].position, vec3(point - origin_)) <= radius) found.push_back(i);
    }
    return found;
}

void Body::add_velocity(vec3 change) {
    for (Point& point : points_) point.last -= point.mobility > 0 ? change * substep_ : vec3(0);
    wake();
}

void Body::translate(dvec3 by) {
    origin_ += by;
    wake();
}

bool Body::is_pinned() const {
    return std::ranges::any_of(points_, [](const Point& point) { return point.mobility == 0; });
}

void Body::poke(dvec3 point, float strength) {
    // In its weights. Most of that is taken back from the whole, as if the ground held it.
    constexpr float kForce = 6, kHeld = 0.9f;
    const vec3 place = point - origin_;
    const float nearest = distance_to_points(point), width = float(0.15 * settings_.size);
    finger_ = {.acceleration = unit_or_zero(center_ - place) * float(strength * kForce * kEarthGravity)};
    float sum = 0;
    for (const Point& each : points_) {
        const float away = (distance(each.position, place) - nearest) / width;
        sum += finger_->shares.emplace_back(exp(-away * away));
    }
    for (float& share : finger_->shares) share = share * float(points_.size()) / sum - kHeld;
    wake();
}

void Body::press() {
    constexpr float kFalls = 0.45f;
    finger_->progress += substep_ * pace_ / float(kFalls * settings_.size);
    if (finger_->progress >= 1) return finger_.reset();
    const vec3 move = finger_->acceleration * (sin(float(kPi) * finger_->progress) * substep_ * substep_);
    for (size_t i = 0; i < points_.size(); ++i)
        points_[i].position += points_[i].mobility > 0 ? move * finger_->shares[i] : vec3(0);
}

void Body::pin(dvec3 point, double radius, bool is_pinned) {
    for (const int i : points_near(point, radius)) {
        if (is_pinned) points_[i].last = points_[i].position;
        points_[i].mobility = is_pinned ? 0 : mobility_;
    }
    wake();
}

void Body::grab(dvec3 point) {
    grip_ = {.hand = point, .aim = point};
    for (const int i : points_near(point, distance_to_points(point) + 0.15 * settings_.size))
        grip_->points.emplace_back(i, origin_ + dvec3(points_[i].position) - point);
    wake();
}

void Body::drag(dvec3 point) {
    // A hand that jumps must not fling it.
    grip_->aim = point;
    grip_->speed = float(min(distance(point, grip_->hand) / kStep, 10.0 * pace_));
    wake();
}

void Body::release() {
    grip_.reset();
    wake();
}

double Body::firmness_needed() const {
    if (settings_.spring_constant) return 1;
    constexpr double kMostBorne = 20, kMostSquash = 0.35, kMostCrowded = 4;
    // A column of jelly buckles under its own weight, unless each part is stiffer by the square of what it bears.
    const double for_load = min(1 + 2 * load / settings_.mass, kMostBorne);
    // Two that were knocked flat would have no inside to keep each other out of.
    // And a heap that was poured soft would go on swelling and slipping as it firmed.
    const double for_knock = knock * min(1 + 0.5 * neighbours, kMostCrowded) / (kMostSquash * settings_.size * wobble_);
    return max(for_load * for_load, for_knock * for_knock);
}

// Springs that are stiffened while they are bent gain energy, so that is rationed.
void Body::firm_up() {
    const double needed = firmness_needed();
    // In a heap the load shifts with each near miss, and following that would keep it stirring.
    if (is_settling() && needed < 4 * firmness_) return;
    if (needed <= firmness_) {
        firmness_ = needed;
        return;
    }
    double energy = 1e-30;
    for (const Spring& spring : form_->network.springs)
        energy +=
            spring_constant_ / 2 *
            std::pow(distance(points_[spring.a].position, points_[spring.b].position) - spring.length * settings_.size,
                     2);
    const double ration =
        0.2 * (settings_.mass + load) * pace_ * pace_ * falls_in_step() + 1e-3 * settings_.mass * knock * knock;
    firmness_ = min(needed, firmness_ + ration / energy);
}

int Body::substeps_needed() const {
    constexpr double kRadiansInSubstep = 0.6, kFewest = 4, kMost = 250, kLeastDamping = 0.02;
    const double for_springs = sqrt(2 * spring_constant_ * mobility_) * kStep / kRadiansInSubstep;
    // A substep damps by itself, and must not damp more than was asked.
    const double for_damping = wobble_ * kStep / (2 * max(settings_.damping, kLeastDamping));
    // What falls in a substep sinks into what is under it.
    const double for_contacts = (neighbours > 0 ? 6 : kFewest) * sqrt(0.5 / settings_.size);
    const double unloaded = max(max(for_springs, for_damping), max(for_contacts, kFewest));
    const double loaded =
        clamp(for_springs * sqrt(is_settling() ? firmness_ : firmness_needed()), unloaded, 1.3 * unloaded);
    // Bodies with the same count can be stepped together.
    return 2 * int(std::ceil(min(loaded, kMost) / 2));
}

Lane Body::start_step(int substeps, vec3 gravity) {
    // The strain at which a spring is twice as stiff. If they stayed soft, a post would push one side through the
    // other.
    constexpr double kSlack = 0.13;
    const auto h = float(kStep / substeps);
    if (h != substep_) {
        for (Point& point : points_) point.last = point.position - velocity_of(point) * h;
        substep_ = h;
    }
    firm_up();
    const double constant = spring_constant_ * firmness_;
    return {.points = points_.data(),
            .fall = gravity * h * h,
            .size = float(settings_.size),
            .stiffness = float(constant * h * h),
            .hardening = settings_.spring_constant ? 0 : float(spring_constant_ * h * h / std::pow(kSlack, 4)),
            .drag = float(constant * h * max(2 * settings_.damping / wobble_ - h, 0.0)),
            .volume_share = share_of(sqrt(kVolumeSprings * constant * mobility_) * h)};
}

bool Body::is_folded() const {
    return std::ranges::any_of(form_->corners, [&](const Corner& corner) {
        const auto arm = [&](int k) { return points_[corner[k]].position - points_[corner.x].position; };
        return dot(arm(1), cross(arm(2), arm(3))) < 0;
    });
}

// Springs are as content in a mirror, so a fold is drawn toward the form itself (Mueller et al. 2005).
void Body::unfold() {
    const double radians = 2 * unfolding_ * sqrt(2 * spring_constant_ * firmness_ * mobility_) * substep_;
    const float pull = share_of(radians), calm = (1 - pull) * float(min(radians, 0.5));
    const mat3 turn = mat3_cast(orientation()) * float(settings_.size);
    const Motion whole = rigid_motion();
    for (size_t i = 0; Point & point : points_) {
        const vec3 goal = whole.center + turn * form_->hull.points[i++];
        const vec3 carried = point.last + whole.velocity_at(point.position) * substep_;
        if (point.mobility > 0) point.position += (goal - point.position) * pull + (carried - point.position) * calm;
    }
}

void Body::follow_hand() {
    const auto share = float(min(0.5, 4 * wobble_ * substep_));
    grip_->move = limited(grip_->aim - grip_->hand, grip_->speed * substep_);
    grip_->hand += grip_->move;
    for (const auto& [i, offset] : grip_->points) {
        const vec3 goal = vec3(grip_->hand - origin_) + offset;
        if (points_[i].mobility > 0)
            points_[i].position += limited(goal - points_[i].position, float(0.2 * settings_.size)) * share;
    }
}

void Body::take_burdens() {
    const auto share = float(substep_ * substep_ / kStep);
    for (size_t i = 0; i < points_.size(); ++i)
        points_[i].position += points_[i].mobility > 0 ? burdens_[i] * share : vec3(0);
}

void Body::serialize(Archive& archive) {
    Settings& s = settings_;
    archive(s.size, s.mass, s.stiffness, s.spring_constant, s.damping, s.friction, layers, is_asleep, is_grounded,
            rides, falls_at_rest, knock, neighbours, load, pace_, mobility_, spring_constant_, wobble_, firmness_,
            origin_, substep_, bounds_, center_, velocity_, top_speed_, likely_speed_, unfolding_, refolds_,
            slow_falls_, was_folded_, grip_, finger_, burdens_);
    archive.records(points_);
    Archive::expect(points_.size() == form_->hull.points.size());
}

void Body::measure() {
    vec3 sum(0), moved(0);
    float fastest = 0;
    bounds_ = {};
    for (const Point& point : points_) {
        const vec3 move = point.position - point.last;
        bounds_.include(point.position);
        sum += point.position;
        moved += move;
        fastest = max(fastest, dot(move, move));
    }
    center_ = sum / float(points_.size());
    velocity_ = moved / (float(points_.size()) * substep_);
    top_speed_ = sqrt(fastest) / substep_;
    likely_speed_ = max(max(likely_speed_, top_speed_), max(was_folded_ ? 2 * pace_ : 0, grip_ ? grip_->speed : 0));
}

void Body::watch_folds() {
    const float rate = 0.2f * min(falls_in_step(), 1.0f);
    const bool is_folded_now = is_folded();
    // What a steady load folds again and again is let go ever more slowly, so that it can rest.
    if (is_folded_now && !was_folded_) refolds_ = min(refolds_ + 1, 8.0f);
    if (unfolding_ == 0) refolds_ = max(refolds_ - rate, 0.0f);
    unfolding_ = clamp(unfolding_ + (is_folded_now ? rate : -8 * rate * exp2(-2 * refolds_)), 0.0f, 1.0f);
    was_folded_ = is_folded_now;
}

// Springs do not damp rocking, and barely damp the swing of a limb.
void Body::settle() {
    constexpr float kSlow = 0.15f, kRate = 4; // in paces and falls
    slow_falls_ = top_speed_ < kSlow * pace_ ? slow_falls_ + falls_in_step() : 0;
    if (!grip_ && (!is_settling() || !is_grounded || rides)) return;
    const float kept = exp(-(grip_ ? 1 : kRate) * float(min(10 * settings_.damping, 1.0)) * falls_in_step());
    for (Point& point : points_) {
        if (point.mobility > 0) point.last = mix(point.position - (grip_ ? grip_->move : vec3(0)), point.last, kept);
    }
}

void Body::end_step(bool looks_for_folds) {
    // At the turn of a bounce nothing moves, but it is about to.
    likely_speed_ *= 0.6f;
    drop_burdens();
    if (grip_) drag(grip_->aim);
    if (unfolding_ > 0 || looks_for_folds) watch_folds();
    settle();
    measure();
    if (length(center_) < 0.25 * settings_.size) return;
    // Floats are finest near the origin.
    for (Point& point : points_) {
        point.position -= center_;
        point.last -= center_;
    }
    origin_ += center_;
    measure();
}

void Body::stop() {
    for (Point& point : points_) point.last = point.position;
    is_asleep = true;
    likely_speed_ = 0;
    measure();
}

} // namespace ooze::soft
