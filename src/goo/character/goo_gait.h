#pragma once

#include "core/archive.h"
#include "geometry/gait.h"
#include "goo/character/character.h"

namespace ooze {

/// Times the strides of goo that walks, and warps its mold to suit. SI units.
class GooGait {
public:
    static constexpr double kStrideRadii = 3.2; ///< the automatic stride

    /// Glides.
    GooGait();
    /// Throws for a bad curve.
    explicit GooGait(const OozeGooDef& def);

    /// Takes the settings of `other`, and keeps its own place in the stride.
    void tune(const GooGait& other);
    bool glides() const { return kind_ == OOZE_GAIT_GLIDE; }

    /// What the body is doing in the coming step.
    struct Pace {
        vec3 velocity; ///< requested
        vec3 up;
        double radius, gravity, acceleration;
        bool is_grounded, may_hop;
    };
    /// Returns whether a foot falls.
    bool advance(const Pace& pace);
    /// Sets the gait's part of an intent, and scales its `move`.
    void apply(Intent& intent, vec3 up, double cell_size) const;

    void serialize(Archive& archive);

private:
    /// The seconds that a stride takes.
    double period_for(const Pace& pace) const;
    bool advance_hop(const Pace& pace, double period);
    void apply_ooze(Intent& intent, vec3 up) const;

    int32_t kind_ = OOZE_GAIT_GLIDE;
    double stride_ = 0; ///< 0 to suit the body's size
    Gait curves_;

    double phase_ = 0;
    float amount_ = 0; ///< 0 to 1: fades the warp in and out
    vec3 forward_{0, 0, 1};
    bool is_hopping_ = false;
    float speed_factor_ = 1;
    double hop_speed_ = 0; ///< upward; nonzero only for the step in which a hop starts
};

} // namespace ooze
