#pragma once

#include <array>
#include <span>

#include "soft/mass_point.h"
#include "soft/plane_contact.h"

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

    std::array<MassPoint*, 4> points;
    vec3 shift;      ///< from the first feature's origin to the second's
    float clearance; ///< the gap to keep between the features
    vec3 normal;     ///< toward the first feature
    float friction;
    float lateral_tolerance; ///< how far the features may miss sideways and still touch
    float stick_distance;    ///< the slip that friction remembers, and the gap over which it is remembered
    float allowed_depth = 0; ///< initial overlap, which is removed gradually
    Kind kind;
    State state = kApart;
    bool is_one_way = false;   ///< the face belongs to the level, so the point must never get behind it
    bool may_be_seam = false;  ///< an edge of a triangle that the body lies flat on and must not snag on
    uint8_t idle_substeps = 0; ///< for which the features cannot meet, and are not tested
    vec4 weights{0};           ///< barycentric weights of the points at the last touch
    vec3 anchor{0};            ///< the weighted sum of the points at the last touch
    float inertia = 0;         ///< effective mass of the weighted sum
    float slide_left = 0;      ///< distance to slide before the contact point is recomputed
    vec3 total_push{0};        ///< mass times the distance by which the contact has moved the first feature

    bool has_touched() const { return weights != vec4(0); }
};

/// The closest points of two features, as barycentric weights.
struct ClosestPoints {
    vec4 weights; ///< the second feature's weights are negative
    float miss;   ///< distance by which the closest point lies beyond either feature's rim
};

/// For the point a, and the face (b, c, d).
inline ClosestPoints closest_point_face(vec3 a, vec3 b, vec3 c, vec3 d) {
    const vec3 u = c - b, v = d - b, w = a - b, area = cross(u, v);
    const float span = length(area) + 1e-30f;
    const vec3 normal = area / span;
    const float s = dot(cross(w, v), normal) / span, t = dot(cross(u, w), normal) / span;
    const vec3 fractions(1 - s - t, s, t);
    if (fractions.x >= 0 && s >= 0 && t >= 0) return {vec4(1, -fractions), 0};
    const vec3 sides = sqrt(vec3(dot(d - c, d - c), dot(v, v), dot(u, u))) + 1e-20f, within = max(fractions, 0.0f);
    return {vec4(1, -within / (within.x + within.y + within.z)), max_of(-fractions * span / sides)};
}

/// For the edges (a, b) and (c, d), which are not parallel.
inline ClosestPoints closest_edge_edge(vec3 a, vec3 b, vec3 c, vec3 d) {
    const vec3 u = b - a, v = d - c, w = a - c;
    const float uu = dot(u, u), vv = dot(v, v), uv = dot(u, v), uw = dot(u, w), vw = dot(v, w);
    const vec2 fractions = vec2(uv * vw - vv * uw, uu * vw - uv * uw) / (uu * vv - uv * uv + 1e-36f);
    const vec2 within = clamp(fractions, 0.0f, 1.0f), beyond = abs(fractions - within);
    return {{1 - within.x, within.x, within.y - 1, -within.y},
            beyond == vec2(0) ? 0 : max(beyond.x * sqrt(uu), beyond.y * sqrt(vv))};
}

/// Separates overlapping features and applies friction. `depenetration` is subtracted from each allowed depth. Returns
/// the greatest depth found.
float solve(std::span<FeatureContact> contacts, float depenetration);
/// As solve(), for features that come nearer by at most `approach` in a substep. Unless `is_first` since a search,
/// contacts that touch and have not slid keep their normals, and those that cannot have met are passed over. Returns
/// the substeps for which none can meet.
int solve_slow(std::span<FeatureContact> contacts, float depenetration, float approach, bool is_first);

/// Advances the plane by a substep, and pushes the `near` points out of it.
void solve(PlaneContact& wall, std::span<MassPoint* const> near, float depenetration);

} // namespace ooze::soft
