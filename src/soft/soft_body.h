#pragma once

#include <glm/ext/quaternion_float.hpp>
#include <optional>

#include "core/archive.h"
#include "core/body_name.h"
#include "soft/kernels.h"
#include "soft/narrow_phase.h"

namespace ooze::soft {

struct RigidMotion {
    vec3 center, velocity, spin;

    vec3 velocity_at(vec3 local) const { return velocity + cross(spin, local - center); }
};

/// One soft body's points and internal forces. SI units.
class SoftBody {
public:
    struct Settings {
        double size; ///< length of the longest side
        double mass;
        double stiffness;                      ///< see OozeSoftDef
        std::optional<double> spring_constant; ///< N/m; overrides `stiffness` if set
        double damping;
        float friction;
    };

    /// `rest_shape` must outlive the body.
    SoftBody(const RestShape& rest_shape, const Settings& settings, dvec3 center, glm::quat rotation, vec3 velocity);

    const RestShape& rest_shape() const { return *rest_shape_; }
    const Settings& settings() const { return settings_; }
    double spring_constant() const { return spring_constant_; }
    /// The stiffness of the whole body as it bounces, in N/m.
    double stiffness() const { return settings_.mass * bounce_frequency_ * bounce_frequency_ * stiffening_; }
    /// The gap that the body keeps from triangles.
    float clearance() const { return float(0.002 * settings_.size); }
    /// The speed after a fall of half the body's size. Speed thresholds are multiples of this speed.
    float reference_speed() const { return reference_speed_; }
    /// The highest speed at which the body is pushed out of an initial overlap.
    float depenetration_speed() const { return 0.3f * reference_speed_; }
    /// The length of a step in scaled time, whose unit is size / reference_speed().
    float scaled_step() const { return float(OOZE_STEP_SECONDS * reference_speed_ / settings_.size); }

    // As of the last measure().
    dvec3 origin() const { return origin_; }
    vec3 center() const { return center_; } ///< relative to origin()
    Box<double> bounds() const { return {origin_ + dvec3(bounds_.low), origin_ + dvec3(bounds_.high)}; }
    vec3 velocity() const { return velocity_; }
    float top_speed() const { return top_speed_; }
    /// The scaled time for which the body has been slow.
    float slow_time() const { return slow_time_; }
    /// The speed that no point should exceed in the next step, unless the body is hit.
    float likely_speed() const { return likely_speed_; }
    DeformedHull deformed_hull() { return {&rest_shape_->hull, points_.data(), bounds_}; }

    std::span<MassPoint> points() { return points_; }
    std::span<const MassPoint> points() const { return points_; }
    bool has(const MassPoint* point) const {
        return std::less_equal()(points_.data(), point) && std::less_equal()(point, &points_.back());
    }
    vec3 velocity_of(const MassPoint& point) const { return (point.position - point.last) / substep_; }
    /// The part of the body's motion that does not change its shape.
    RigidMotion rigid_motion() const;
    double volume() const;
    /// The rotation of the rest shape that best fits the points.
    glm::quat orientation() const;

    // Commands. Each wakes the body.
    void add_velocity(vec3 change);
    void translate(dvec3 by);
    /// Moves the centre to `center`, and turns the body about that.
    void place(dvec3 center, std::optional<glm::quat> orientation, std::optional<vec3> velocity);
    bool is_pinned() const;
    void poke(dvec3 point, float strength);
    /// Pins or frees the points within `radius`, or else the nearest point.
    void pin(dvec3 point, double radius, bool is_pinned);
    void grab(dvec3 point);
    void drag(dvec3 point);
    void release();
    bool is_grabbed() const { return grab_.has_value(); }

    void wake() {
        measure();
        is_asleep = false;
        rest_time = slow_time_ = 0;
    }

    /// Adds to one point's velocity change, which is spread over the next step. Does not wake the body.
    void add_velocity_change(size_t point, vec3 change) {
        velocity_changes_.resize(points_.size(), vec3(0));
        velocity_changes_[point] += change;
    }
    void clear_velocity_changes() { velocity_changes_.clear(); }

    int substeps_needed() const;
    /// Sets the substep length, and returns the constants that the spring kernel needs.
    SubstepParams start_step(int substeps, vec3 world_gravity);
    bool has_external_forces() const { return unfolding_ > 0 || poke_ || grab_ || !velocity_changes_.empty(); }
    /// Call in each substep, after the springs.
    void apply_external_forces() {
        if (unfolding_ > 0) unfold();
        if (poke_) apply_poke();
        if (grab_) apply_grab();
        if (!velocity_changes_.empty()) apply_velocity_changes();
    }
    void measure();
    void end_step(bool looks_for_folds);
    void stop();
    /// Covers everything except the rest shape.
    void serialize(Archive& archive);

    /// The points and pins alone. A body with another rest shape loads the pose, the velocity and the pins' places.
    void serialize_motion(Archive& archive);
    bool is_paused() const { return paused_layers.has_value(); }

    Layers layers;
    std::optional<Layers> paused_layers; ///< present while the body is paused, and on no layer
    std::optional<vec3> gravity;         ///< in place of the world's
    bool is_asleep = false, is_grounded = false;
    bool is_near_moving_collider = false; ///< so the body may be riding on one
    float rest_time = 0;
    float impact_speed = 0; ///< the speed at which the body may hit something
    int neighbours = 0;     ///< the number of other bodies within reach
    float load = 0;         ///< the mass of the bodies that rest on this one

private:
    struct Grab {
        Vector<std::pair<int, vec3>> points; ///< each grabbed point's index, and its offset from `hand`
        dvec3 hand, target;
        float speed; ///< of the hand
        vec3 move;   ///< of the hand in the last substep

        void serialize(Archive& archive) {
            archive.streams("points", points);
            archive("position", hand);
            archive("target", target);
            archive("speed", speed);
            archive("move", move);
        }
    };
    struct Poke {
        vec3 acceleration;
        Vector<float> weights; ///< each point's multiple of `acceleration`
        float progress;

        void serialize(Archive& archive) {
            archive("acceleration", acceleration);
            archive("weights", weights);
            archive("progress", progress);
        }
    };

    /// The factor by which the springs must stiffen under the current load or impact.
    double stiffening_needed() const;
    void update_stiffening();
    Vector<int> points_near(dvec3 point, double radius) const;
    float distance_to_points(dvec3 point) const;
    bool is_folded() const;
    bool is_settling() const { return slow_time_ > 3; }
    void update_unfolding();
    void settle();
    void unfold();
    void apply_poke();
    void apply_grab();
    void apply_velocity_changes();

    const RestShape* rest_shape_;
    Settings settings_;
    float reference_speed_, inverse_mass_;
    double spring_constant_, bounce_frequency_; ///< N/m, and rad/s
    double stiffening_ = 1;
    Vector<MassPoint> points_;
    dvec3 origin_;
    float substep_ = OOZE_STEP_SECONDS;

    Box<float> bounds_;
    vec3 center_{0}, velocity_{0};
    float top_speed_ = 0, likely_speed_ = 0;
    float unfolding_ = 0; ///< strength of shape matching, from 0 to 1
    float refolds_ = 0;   ///< decaying count of recent folds; the higher it is, the slower `unfolding_` fades
    float slow_time_ = 0;
    bool was_folded_ = false;
    std::optional<Grab> grab_;
    std::optional<Poke> poke_;
    Vector<vec3> velocity_changes_; ///< empty, or one for each point
};

} // namespace ooze::soft
