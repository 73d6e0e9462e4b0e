#pragma once

#include <array>
#include <span>

#include "soft/mass_point.h"

namespace ooze::soft {

/// Two features that may touch. The contact point is recomputed as they slide and rotate.
struct FeatureContact {
    /// The first feature is the first point, or the first two.
    enum Kind : uint8_t { kPointAndFace, kEdges, kEdgeAndBall };
    enum State : uint8_t {
        kApart,
        kTouching,
        kBeside ///< one feature has passed the other's rim, and is behind its plane
    };

    float slide_left = 0;    ///< distance to slide before the contact point is recomputed
    float idle_until = 0;    ///< the features cannot meet until their bodies have moved this far; see solve_slow
    float allowed_depth = 0; ///< initial overlap, which is removed gradually
    Kind kind;
    State state = kApart;
    bool is_one_way = false;  ///< the face belongs to the level, so the point must never get behind it
    bool may_be_seam = false; ///< an edge of a triangle that the body lies flat on and must not snag on
    std::array<MassPoint*, 4> points;
    // A float follows each vec3, so that the two load as one SIMD vector.
    vec3 shift;      ///< from the first feature's origin to the second's
    float clearance; ///< the gap to keep between the features
    vec3 normal;     ///< toward the first feature
    float friction;
    vec3 anchor{0};          ///< the weighted sum of the points at the last touch
    float stick_distance;    ///< the slip that friction remembers, and the gap over which it is remembered
    vec3 total_push{0};      ///< mass times the distance by which the contact has moved the first feature
    float lateral_tolerance; ///< how far the features may miss sideways and still touch
    vec4 weights{0};         ///< barycentric weights of the points at the last touch
    float inertia = 0;       ///< effective mass of the weighted sum

    bool has_touched() const { return weights != vec4(0); }
    /// The distance that the features can move before they may be over each other. The crossing of two edges slides
    /// faster than the edges, by their `sine`. Half is kept back, so that a feature that goes behind is seen to.
    float lateral_room(float miss, float sine) const { return 0.5f * (miss - lateral_tolerance) * sine; }
    /// For a contact that has just been found.
    void start_idle(float gap, float miss, float sine) {
        idle_until = gap < 0 ? 0 : max(gap - clearance, lateral_room(miss, sine));
    }
};

} // namespace ooze::soft
