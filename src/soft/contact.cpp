#include "soft/contact.h"

#include "soft/search_kernels.h"

namespace ooze::soft {
namespace {

using Real = float;
using Real3 = vec3;
#include "soft/plane_push.glsl"

/// The fraction of a slip that friction undoes.
float friction_fraction(vec3 slip, float max_slip) {
    const float squared = dot(slip, slip);
    return squared <= max_slip * max_slip ? 1 : max_slip / sqrt(squared);
}

[[gnu::always_inline]] inline vec3 weighted(const FeatureContact& contact, vec4 weights, vec3 MassPoint::*member) {
    const auto& [a, b, c, d] = contact.points;
    return a->*member * weights.x + b->*member * weights.y + c->*member * weights.z + d->*member * weights.w;
}

[[gnu::always_inline]] inline void separate(FeatureContact& contact, vec3 between, float depth, vec3 slip) {
    slip = project_on_plane(slip, contact.normal);
    const float undone = friction_fraction(slip, contact.friction * depth);
    const vec3 parting = contact.normal * depth - slip * undone;
    const vec4 fractions = contact.weights * contact.inertia;
    for (int k = 0; k < 4; ++k)
        contact.points[k]->position += parting * (fractions[k] * contact.points[k]->inverse_mass);
    contact.total_push += parting * contact.inertia;
    const vec3 left = slip * (1 - undone), remembered = left * friction_fraction(left, contact.stick_distance);
    contact.anchor = between + parting - remembered;
    contact.slide_left -= abs(left.x - remembered.x) + abs(left.y - remembered.y) + abs(left.z - remembered.z);
}

/// Solves a contact that still touches at the same point.
void solve_persistent(FeatureContact& contact) {
    const vec3 between = weighted(contact, contact.weights, &MassPoint::position);
    const float depth = contact.clearance - dot(between + contact.shift, contact.normal);
    if (depth > 0)
        separate(contact, between, depth, between - contact.anchor);
    else
        contact.slide_left = 0;
}

/// Separates the two features, and returns the depth that was removed.
float push_apart(FeatureContact& contact, vec3 normal, float depth, vec4 weights) {
    const auto& [a, b, c, d] = contact.points;
    const float inverse_mass =
        dot(weights * weights, vec4(a->inverse_mass, b->inverse_mass, c->inverse_mass, d->inverse_mass));
    if (!(inverse_mass > 0)) return 0;
    const vec3 between = weighted(contact, weights, &MassPoint::position);
    // Slip counts from the features' last separation, since springs and other contacts have moved them since.
    vec3 slip = weighted(contact, contact.weights, &MassPoint::position) - contact.anchor;
    if (contact.state != FeatureContact::kTouching) {
        slip = between - weighted(contact, weights, &MassPoint::last);
        // A feature that slides in over a rim is already too near, and must not be kicked out.
        const float old =
            contact.is_one_way ? 0 : clamp(depth + dot(slip, normal), 0.0f, min(depth, 4 * contact.stick_distance));
        contact.allowed_depth += old;
        depth -= old;
    }
    contact.state = FeatureContact::kTouching;
    contact.normal = normal;
    contact.weights = weights;
    contact.inertia = 1 / inverse_mass;
    contact.slide_left = contact.allowed_depth > 0 ? 0 : contact.stick_distance;
    separate(contact, between, depth, slip);
    return depth;
}

/// The features' closest points when the substep began.
ClosestPoints previous_closest_points(const FeatureContact& contact) {
    const auto& [a, b, c, d] = contact.points;
    return contact.kind == FeatureContact::kPointAndFace
               ? closest_point_face(a->last + contact.shift, b->last, c->last, d->last)
               : closest_edge_edge(a->last + contact.shift, b->last + contact.shift, c->last, d->last);
}

/// Returns the depth that was removed, or minus a distance by which the features are surely apart.
float solve_one(FeatureContact& contact, float depenetration) {
    contact.slide_left = 0;
    const bool is_face = contact.kind == FeatureContact::kPointAndFace;
    const vec3 a = contact.points[0]->position + contact.shift, c = contact.points[2]->position,
               d = contact.points[3]->position;
    const vec3 b = contact.points[1]->position + (is_face ? vec3(0) : contact.shift);
    vec3 across = cross(is_face ? c - b : b - a, d - c);
    float along = 0;
    if (contact.kind == FeatureContact::kEdgeAndBall) {
        along = clamp(dot(c - a, b - a) / (dot(b - a, b - a) + 1e-30f), 0.0f, 1.0f);
        across = mix(a, b, along) - c;
    }
    const float span = length(across), height = dot(a - c, across);
    float kept = contact.clearance;
    if (contact.allowed_depth > 0)
        kept -= max(contact.allowed_depth -
                        depenetration * min(0.01f + 0.01f * contact.allowed_depth / contact.stick_distance, 1.0f),
                    0.0f);
    // A feature that has been crushed or inverted has no meaningful front side.
    if (height >= kept * span || dot(across, contact.normal) <= 0.2f * span) {
        if (contact.state == FeatureContact::kBeside || height > (kept + contact.stick_distance) * span)
            contact.state = FeatureContact::kApart;
        if (contact.allowed_depth > 0)
            contact.allowed_depth = max(contact.clearance - max(height / (span + 1e-30f), kept), 0.0f);
        return contact.state == FeatureContact::kApart ? min(contact.clearance - height / (span + 1e-30f), 0.0f) : 0;
    }
    if (contact.state == FeatureContact::kBeside) return 0;
    const vec3 normal = across / span;
    const float gap = height / span;

    ClosestPoints closest = {{1 - along, along, -1, 0}, 0};
    if (is_face) {
        closest = closest_point_face(a, b, c, d);
    } else if (contact.kind == FeatureContact::kEdges) {
        if (span * span < kMinCrossingSine * kMinCrossingSine * dot(b - a, b - a) * dot(d - c, d - c)) return 0;
        closest = closest_edge_edge(a, b, c, d);
    }
    // In a corner or a fold, a fast feature lands beyond the rims of both sides, which must not let it pass through the
    // level.
    const bool is_level = contact.points[0]->inverse_mass == 0 || contact.points[3]->inverse_mass == 0;
    if (closest.miss > contact.lateral_tolerance && is_level && !contact.may_be_seam)
        closest = previous_closest_points(contact);
    if (closest.miss > contact.lateral_tolerance) {
        contact.state =
            gap < min(kept, 0.0f) - contact.lateral_tolerance ? FeatureContact::kBeside : FeatureContact::kApart;
        return contact.lateral_tolerance - closest.miss;
    }
    contact.allowed_depth = contact.clearance - kept;
    return push_apart(contact, normal, kept - gap, closest.weights);
}

} // namespace

float solve(std::span<FeatureContact> contacts, float depenetration) {
    float deepest = 0;
    for (FeatureContact& contact : contacts) deepest = max(deepest, solve_one(contact, depenetration));
    return deepest;
}

int solve_slow(std::span<FeatureContact> contacts, float depenetration, float approach, bool is_first) {
    constexpr float kMaxIdle = 255;
    const float per_metre = 1 / approach;
    auto all_idle = uint8_t(kMaxIdle);
    for (FeatureContact& contact : contacts) {
        if (is_first || (contact.idle_substeps == 0 && !(contact.slide_left > 0)))
            contact.idle_substeps = uint8_t(min(kMaxIdle, max(0.0f, -solve_one(contact, depenetration) * per_metre)));
        else if (contact.idle_substeps > 0)
            --contact.idle_substeps;
        else
            solve_persistent(contact);
        all_idle = std::min(all_idle, contact.idle_substeps);
    }
    for (size_t i = 0; all_idle > 0 && i < contacts.size(); ++i) contacts[i].idle_substeps -= all_idle;
    return all_idle;
}

void solve(PlaneContact& wall, std::span<MassPoint* const> near, float depenetration) {
    wall.height += dot(wall.slide, wall.normal);
    wall.allowed_depth = max(wall.allowed_depth - depenetration, 0.0f);
    PlaneContact now = wall; // a local copy, which no point can alias
    for (MassPoint* point : near.subspan(now.first, now.end - now.first)) {
        const float depth = now.height - now.allowed_depth - dot(point->position, now.normal);
        if (depth <= 0) continue;
        const vec3 push = plane_push(now.normal, now.friction, depth, point->position - point->last - now.slide);
        point->position += push;
        now.total_push += push;
        now.total_moment += cross(point->position, push);
        now.touches += vec4(point->position, 1);
    }
    wall = now;
}

} // namespace ooze::soft
