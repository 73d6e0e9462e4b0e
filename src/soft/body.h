#pragma once

#include <glm/ext/quaternion_float.hpp>
#include <optional>

#include "core/archive.h"
#include "core/body_name.h"
#include "soft/narrow_phase.h"

namespace ooze::soft {

struct Motion {
    vec3 center, velocity, spin;

    vec3 velocity_at(vec3 place) const { return velocity + cross(spin, place - center); }
};

/// One soft body's points, and all that acts within it. SI units.
class Body {
public:
    struct Settings {
        double size; ///< of its longest side
        double mass;
        double stiffness;                      ///< see OozeSoftDef
        std::optional<double> spring_constant; ///< in place of that
        double damping;
        float friction;
    };

    /// `form` must outlive it.
    Body(const Form& form, const Settings& settings, dvec3 center, glm::quat turn, vec3 velocity);

    const Form& form() const { return *form_; }
    const Settings& settings() const { return settings_; }
    double spring_constant() const { return spring_constant_; }
    /// N/m, of the whole as it bounces.
    double stiffness() const { return settings_.mass * wobble_ * wobble_ * firmness_; }
    /// The gap that it keeps from triangles.
    float clearance() const { return float(0.002 * settings_.size); }
    /// The speed of a fall from half of its size, by which others are judged.
    float pace() const { return pace_; }
    /// The most at which it leaves what it started in.
    float relief_speed() const { return 0.3f * pace_; }
    /// A fall is the time that its size takes at its pace.
    float falls_in_step() const { return float(OOZE_STEP_SECONDS * pace_ / settings_.size); }

    // As of the last measure().
    dvec3 origin() const { return origin_; }
    vec3 center() const { return center_; } ///< from its origin
    Box<double> bounds() const { return {origin_ + dvec3(bounds_.low), origin_ + dvec3(bounds_.high)}; }
    vec3 velocity() const { return velocity_; }
    float top_speed() const { return top_speed_; }
    /// For how long it has been slow.
    float slow_falls() const { return slow_falls_; }
    /// No point should go faster in the next step, unless it is hit.
    float likely_speed() const { return likely_speed_; }
    Figure figure() { return {&form_->hull, points_.data(), bounds_}; }

    std::span<Point> points() { return points_; }
    std::span<const Point> points() const { return points_; }
    bool has(const Point* point) const {
        return std::less_equal()(points_.data(), point) && std::less_equal()(point, &points_.back());
    }
    vec3 velocity_of(const Point& point) const { return (point.position - point.last) / substep_; }
    /// The part of its motion that does not change its shape.
    Motion rigid_motion() const;
    double volume() const;
    /// The turn of its form that fits it best.
    glm::quat orientation() const;

    // Commands. Each wakes it.
    void add_velocity(vec3 change);
    void translate(dvec3 by);
    bool is_pinned() const;
    void poke(dvec3 point, float strength);
    /// The points within `radius`, or else the nearest.
    void pin(dvec3 point, double radius, bool is_pinned);
    void grab(dvec3 point);
    void drag(dvec3 point);
    void release();
    bool is_grabbed() const { return grip_.has_value(); }

    void wake() {
        measure();
        is_asleep = false;
        falls_at_rest = slow_falls_ = 0;
    }

    /// Adds to a change of each point's velocity, which is spread over the next step. It does not wake it.
    void bear(size_t point, vec3 change) {
        burdens_.resize(points_.size(), vec3(0));
        burdens_[point] += change;
    }
    void drop_burdens() { burdens_.clear(); }

    int substeps_needed() const;
    /// Sets the length of its substeps.
    Lane start_step(int substeps, vec3 gravity);
    /// In each substep, after its springs.
    void apply_pulls() {
        if (unfolding_ > 0) unfold();
        if (finger_) press();
        if (grip_) follow_hand();
        if (!burdens_.empty()) take_burdens();
    }
    void measure();
    void end_step(bool looks_for_folds);
    void stop();
    /// But for its form.
    void serialize(Archive& archive);

    Layers layers;
    bool is_asleep = false, is_grounded = false;
    bool rides = false; ///< it may be on a collider that moves
    float falls_at_rest = 0;
    float knock = 0;    ///< the speed at which it may hit something
    int neighbours = 0; ///< other bodies that it may reach
    float load = 0;     ///< the mass of the bodies that rest on it

private:
    struct Grip {
        Vector<std::pair<int, vec3>> points; ///< and each one's place from the hand
        dvec3 hand, aim;
        float speed; ///< of the hand
        vec3 move;   ///< in its last substep

        void serialize(Archive& archive) { archive(points, hand, aim, speed, move); }
    };
    struct Finger {
        vec3 acceleration;
        Vector<float> shares; ///< of that, for each point
        float progress;

        void serialize(Archive& archive) { archive(acceleration, shares, progress); }
    };

    /// The factor on its springs under a load or a knock.
    double firmness_needed() const;
    void firm_up();
    Vector<int> points_near(dvec3 point, double radius) const;
    float distance_to_points(dvec3 point) const;
    bool is_folded() const;
    bool is_settling() const { return slow_falls_ > 3; }
    void watch_folds();
    void settle();
    void unfold();
    void press();
    void follow_hand();
    void take_burdens();

    const Form* form_;
    Settings settings_;
    float pace_, mobility_;
    double spring_constant_, wobble_; ///< the second is radians a second
    double firmness_ = 1;
    Vector<Point> points_;
    dvec3 origin_;
    float substep_ = OOZE_STEP_SECONDS;

    Box<float> bounds_;
    vec3 center_{0}, velocity_{0};
    float top_speed_ = 0, likely_speed_ = 0;
    float unfolding_ = 0; ///< 0 to 1
    float refolds_ = 0, slow_falls_ = 0;
    bool was_folded_ = false;
    std::optional<Grip> grip_;
    std::optional<Finger> finger_;
    Vector<vec3> burdens_; ///< none, or one for each point
};

} // namespace ooze::soft
