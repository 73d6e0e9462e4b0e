// Rigid motion and mass, about a body's centre of mass and along the world's axes. SI units.
#pragma once

#include "core/math.h"

namespace ooze {

/// A linear and an angular velocity, or a linear and an angular impulse.
struct SpatialVector {
    dvec3 linear{0}, angular{0};

    static SpatialVector impulse_at(dvec3 arm, dvec3 impulse) { return {impulse, cross(arm, impulse)}; }
    dvec3 velocity_at(dvec3 arm) const { return linear + cross(angular, arm); }

    SpatialVector operator+(const SpatialVector& other) const {
        return {linear + other.linear, angular + other.angular};
    }
    SpatialVector operator-(const SpatialVector& other) const { return *this + other * -1; }
    SpatialVector operator*(double factor) const { return {linear * factor, angular * factor}; }
    SpatialVector& operator+=(const SpatialVector& other) { return *this = *this + other; }
    void serialize(auto& archive) {
        archive("linear", linear);
        archive("angular", angular);
    }
};

/// The mass, first moment and inertia tensor of any distribution of mass.
struct MassProperties {
    double mass = 0;
    dvec3 moment{0}; ///< the sum of mass times position, kg m
    glm::dmat3 inertia{0};

    /// A sphere of mass centred at `arm`, with radius of gyration `gyration`.
    static MassProperties around(dvec3 arm, double mass, double gyration) {
        return {mass, arm * mass, (glm::dmat3(dot(arm, arm) + gyration * gyration) - outerProduct(arm, arm)) * mass};
    }

    MassProperties operator+(const MassProperties& other) const {
        return {mass + other.mass, moment + other.moment, inertia + other.inertia};
    }
    MassProperties operator*(double factor) const { return {mass * factor, moment * factor, inertia * factor}; }
    MassProperties& operator+=(const MassProperties& other) { return *this = *this + other; }

    SpatialVector momentum_at(const SpatialVector& motion) const {
        return {mass * motion.linear + cross(motion.angular, moment),
                cross(moment, motion.linear) + inertia * motion.angular};
    }
    SpatialVector motion_with(const SpatialVector& momentum) const {
        const dvec3 center = moment / mass;
        const dvec3 spin =
            inverse(inertia - around(center, mass, 0).inertia) * (momentum.angular - cross(center, momentum.linear));
        return {momentum.linear / mass - cross(spin, center), spin};
    }
};

} // namespace ooze
