#pragma once

#include <array>
#include <span>

#include "soft/point.h"

namespace ooze::soft {

/// Two features that may meet. Where they do is found anew as they slide and turn.
struct Contact {
    /// The first feature is the first point, or the first two.
    enum Kind : uint8_t { kPointAndFace, kEdges, kEdgeAndBall };
    enum State : uint8_t {
        kApart,
        kTouching,
        kBeside ///< it has passed by the other's rim, and is behind its plane
    };

    std::array<Point*, 4> points;
    vec3 shift;      ///< from the first feature's origin to the second's
    float clearance; ///< to keep
    vec3 normal;     ///< toward the first feature
    float friction;
    float leeway;      ///< by which they may miss each other sideways, and still meet
    float play;        ///< the slip that friction remembers, and the gap over which it does
    float excused = 0; ///< the depth that they started with, which is undone gently
    Kind kind;
    State state = kApart;
    bool is_one_way = false;  ///< the face is the level's, so the point must never get behind it
    bool may_be_seam = false; ///< an edge of a triangle that the body lies flat on, which it must not snag on
    vec4 weights{0};          ///< of the points, where they last touched
    vec3 anchor{0};           ///< and their weighted sum then
    float inertia = 0;        ///< of that sum
    float slide_left = 0;     ///< before where they touch must be found anew
    vec3 pushed{0}; ///< the mass times the distance by which it has moved the first feature, until it is taken

    bool has_touched() const { return weights != vec4(0); }
};

/// Where two features are nearest.
struct Meeting {
    vec4 weights; ///< the second feature's are negative
    float miss;   ///< how far that lies beyond the rim of either
};

/// For the point a, and the face (b, c, d).
inline Meeting meet_face(vec3 a, vec3 b, vec3 c, vec3 d) {
    const vec3 u = c - b, v = d - b, w = a - b, area = cross(u, v);
    const float span = length(area) + 1e-30f;
    const vec3 normal = area / span;
    const float s = dot(cross(w, v), normal) / span, t = dot(cross(u, w), normal) / span;
    const vec3 shares(1 - s - t, s, t);
    if (shares.x >= 0 && s >= 0 && t >= 0) return {vec4(1, -shares), 0};
    const vec3 sides = sqrt(vec3(dot(d - c, d - c), dot(v, v), dot(u, u))) + 1e-20f, within = max(shares, 0.0f);
    return {vec4(1, -within / (within.x + within.y + within.z)), max_of(-shares * span / sides)};
}

/// For the edges (a, b) and (c, d), which are not parallel.
inline Meeting meet_edges(vec3 a, vec3 b, vec3 c, vec3 d) {
    const vec3 u = b - a, v = d - c, w = a - c;
    const float uu = dot(u, u), vv = dot(v, v), uv = dot(u, v), uw = dot(u, w), vw = dot(v, w);
    const vec2 shares = vec2(uv * vw - vv * uw, uu * vw - uv * uw) / (uu * vv - uv * uv + 1e-36f);
    const vec2 within = clamp(shares, 0.0f, 1.0f), beyond = abs(shares - within);
    return {{1 - within.x, within.x, within.y - 1, -within.y},
            beyond == vec2(0) ? 0 : max(beyond.x * sqrt(uu), beyond.y * sqrt(vv))};
}

/// Edges that are nearer to parallel than this sine are left to their ends.
inline constexpr float kLeastCrossing = 0.05f;

/// Parts those that overlap, and applies their friction. `relief` comes off what each is excused.
/// Unless `looks_again`, those that touch and have not slid keep their normals. Returns the greatest depth that it met.
float solve(std::span<Contact> contacts, float relief, bool looks_again);

/// A flat piece of the level that is wider than the body, so that only points can touch it.
struct Wall {
    vec3 normal;
    float height; ///< along that, from the body's origin
    vec3 slide;   ///< in a substep
    float friction;
    float excused;
    int first, end; ///< in a list of the points that are near it
    bool is_touched = false;
    /// Over all of its touches: the distances by which it moved points, their moments, and the places with their count.
    vec3 pushed{0}, turned{0};
    vec4 touches{0};
};

/// Moves it on by a substep first.
void solve(Wall& wall, std::span<Point* const> near, float relief);

} // namespace ooze::soft
