#pragma once

#include <glm/gtc/quaternion.hpp>

#include "level/probe.h"

namespace ooze {

/// Finds the surface that climbing goo holds on to, and carries the goo's controls over onto that surface. SI units.
class Climber {
public:
    explicit Climber(vec3 up = {0, 1, 0}, double loose_seconds = 0) : normal_(up), loose_seconds_(loose_seconds) {}

    /// The goo, as it is expected to be in the coming step.
    struct Body {
        dvec3 center;
        double radius;
        vec3 move; ///< requested
        vec3 up;   ///< against the real gravity
    };

    void update(const Body& body, const LevelProbe& probe);
    /// Takes hold of nothing for a moment, from the next update on.
    void let_go() { loose_seconds_ = 0.35; }

    /// Whether the goo is on a surface that is too steep to stand on.
    bool clings() const { return cling_ > 0; }
    /// The gravity that holds the goo to its surface.
    dvec3 gravity_for(dvec3 real) const;
    /// Turns a direction over level ground into the same direction over the surface. A vertical part stays as it is.
    dvec3 carried(dvec3 direction, vec3 up) const;

    void serialize(Archive& archive);

private:
    void turn_toward(vec3 normal, vec3 otherwise_about, float max_angle);

    /// Takes `up` to `normal_`. It turns as little as it can, so held input keeps its course over edges.
    glm::quat rotation_{1, 0, 0, 0};
    vec3 normal_;
    float cling_ = 0; ///< 0 on ground, and 1 on a wall or a ceiling
    vec3 pull_{0};    ///< toward the surface, in gravities; it rises as the goo lifts off
    double loose_seconds_;
};

} // namespace ooze
