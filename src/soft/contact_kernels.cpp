#include "soft/contact_kernels.h"

#include "soft/search_kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "soft/contact_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "core/vector3-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ooze::soft::HWY_NAMESPACE {
namespace {

using namespace vector3::HWY_NAMESPACE;

/// The four points of a contact.
struct Corners {
    Vector3 a, b, c, d;
};

SHARED Corners corners_of(const FeatureContact& contact, vec3 MassPoint::*member) {
    const auto& [a, b, c, d] = contact.points;
    return {load_padded(a->*member), load_padded(b->*member), load_padded(c->*member), load_padded(d->*member)};
}

/// Moves the first feature into the second's coordinates.
SHARED Corners shifted(const Corners& own, const FeatureContact& contact) {
    const Vector3 shift = load_padded(contact.shift);
    return {own.a + shift, own.b + shift * float(contact.kind != FeatureContact::kPointAndFace), own.c, own.d};
}

SHARED Vector3 weighted(const Corners& corners, vec4 weights) {
    return (corners.a * weights.x + corners.b * weights.y) + (corners.c * weights.z + corners.d * weights.w);
}

/// The closest points of two features, as barycentric weights.
struct ClosestPoints {
    vec4 weights; ///< the second feature's weights are negative
    float miss;   ///< distance by which the closest point lies beyond either feature's rim
};

/// For the point a, and the face (b, c, d).
SHARED ClosestPoints closest_point_face(const Corners& at) {
    const Vector3 u = at.c - at.b, v = at.d - at.b, w = at.a - at.b, area = cross(u, v);
    const float span = length(area) + 1e-30f, per_span = 1 / span;
    const Vector3 normal = area * per_span;
    const float s = dot(cross(w, v), normal) * per_span, t = dot(cross(u, w), normal) * per_span;
    const vec3 fractions(1 - s - t, s, t);
    if (min(fractions.x, min(s, t)) >= 0) return {vec4(1, -fractions), 0};
    const vec3 sides = vec3(length(at.d - at.c), length(v), length(u)) + 1e-20f, within = max(fractions, 0.0f);
    return {vec4(1, -within / (within.x + within.y + within.z)), max_of(-fractions * span / sides)};
}

/// For the edges (a, b) and (c, d), which are not parallel.
SHARED ClosestPoints closest_edge_edge(const Corners& at) {
    const Vector3 u = at.b - at.a, v = at.d - at.c, w = at.a - at.c;
    const float uu = dot(u, u), vv = dot(v, v), uv = dot(u, v), uw = dot(u, w), vw = dot(v, w);
    const vec2 fractions = vec2(uv * vw - vv * uw, uu * vw - uv * uw) / (uu * vv - uv * uv + 1e-36f);
    const vec2 within = clamp(fractions, 0.0f, 1.0f), beyond = glm::abs(fractions - within);
    return {{1 - within.x, within.x, within.y - 1, -within.y},
            beyond == vec2(0) ? 0 : max(beyond.x * sqrt(uu), beyond.y * sqrt(vv))};
}

/// The fraction of a slip that friction undoes.
SHARED float friction_fraction(float slip, float max_slip) { return min(max_slip / (slip + 1e-30f), 1.0f); }

SHARED void separate(FeatureContact& contact, Vector3 normal, Vector3 between, float depth, Vector3 slip) {
    slip = slip - normal * dot(slip, normal);
    const float slid = length(slip), undone = friction_fraction(slid, contact.friction * depth);
    const Vector3 parting = normal * depth - slip * undone, push = parting * contact.inertia;
    FOR_UNROLLED (k, 4) {
        MassPoint& point = *contact.points[k];
        add_padded(push * (contact.weights[k] * point.inverse_mass), point.position);
    }
    add_padded(push, contact.total_push);
    const Vector3 left = slip * (1 - undone),
                  remembered = left * friction_fraction(slid * (1 - undone), contact.stick_distance);
    store_padded(between + parting - remembered, contact.anchor);
    contact.slide_left -= sum_of(abs(left - remembered));
}

/// Solves a contact that still touches at the same point.
SHARED void solve_persistent(FeatureContact& contact) {
    const Vector3 between = weighted(corners_of(contact, &MassPoint::position), contact.weights),
                  normal = load_padded(contact.normal);
    const float depth = contact.clearance - dot(between + load_padded(contact.shift), normal);
    if (depth > 0)
        separate(contact, normal, between, depth, between - load_padded(contact.anchor));
    else
        contact.slide_left = 0;
}

/// Separates the two features, and returns the depth that was removed.
SHARED float push_apart(FeatureContact& contact, const Corners& own, Vector3 normal, float depth, vec4 weights) {
    const auto& [a, b, c, d] = contact.points;
    const float inverse_mass =
        glm::dot(weights * weights, vec4(a->inverse_mass, b->inverse_mass, c->inverse_mass, d->inverse_mass));
    if (!(inverse_mass > 0)) return 0;
    const Vector3 between = weighted(own, weights);
    // Slip counts from the features' last separation, since springs and other contacts have moved them since.
    Vector3 slip = weighted(own, contact.weights) - load_padded(contact.anchor);
    if (contact.state != FeatureContact::kTouching) {
        slip = between - weighted(corners_of(contact, &MassPoint::last), weights);
        // A feature that slides in over a rim is already too near, and must not be kicked out.
        const float old =
            contact.is_one_way ? 0 : clamp(depth + dot(slip, normal), 0.0f, min(depth, 4 * contact.stick_distance));
        contact.allowed_depth += old;
        depth -= old;
    }
    contact.state = FeatureContact::kTouching;
    store_padded(normal, contact.normal);
    contact.weights = weights;
    contact.inertia = 1 / inverse_mass;
    contact.slide_left = contact.allowed_depth > 0 ? 0 : contact.stick_distance;
    separate(contact, normal, between, depth, slip);
    return depth;
}

/// The features' closest points when the substep began.
ClosestPoints previous_closest_points(const FeatureContact& contact) {
    const Corners at = shifted(corners_of(contact, &MassPoint::last), contact);
    return contact.kind == FeatureContact::kPointAndFace ? closest_point_face(at) : closest_edge_edge(at);
}

/// Returns the depth that was removed, or minus a distance that the features must move to touch.
float solve_one(FeatureContact& contact, float depenetration) {
    contact.slide_left = 0;
    const bool is_face = contact.kind == FeatureContact::kPointAndFace;
    const Corners own = corners_of(contact, &MassPoint::position), at = shifted(own, contact);
    const Vector3 first_edge = is_face ? at.c - at.b : at.b - at.a, second_edge = at.d - at.c;
    Vector3 across = cross(first_edge, second_edge);
    float along = 0;
    if (contact.kind == FeatureContact::kEdgeAndBall) {
        along = clamp(dot(at.c - at.a, first_edge) / (dot(first_edge, first_edge) + 1e-30f), 0.0f, 1.0f);
        across = at.a + first_edge * along - at.c;
    }
    const float span = length(across), height = dot(at.a - at.c, across), per_span = 1 / (span + 1e-30f),
                gap = height * per_span;
    float kept = contact.clearance;
    if (contact.allowed_depth > 0)
        kept -= max(contact.allowed_depth -
                        depenetration * min(0.01f + 0.01f * contact.allowed_depth / contact.stick_distance, 1.0f),
                    0.0f);
    // A feature that has been crushed or inverted has no meaningful front side.
    if (height >= kept * span || dot(across, load_padded(contact.normal)) <= 0.2f * span) {
        if (contact.state == FeatureContact::kBeside || height > (kept + contact.stick_distance) * span)
            contact.state = FeatureContact::kApart;
        if (contact.allowed_depth > 0) contact.allowed_depth = max(contact.clearance - max(gap, kept), 0.0f);
        return contact.state == FeatureContact::kApart ? min(contact.clearance - gap, 0.0f) : 0;
    }
    if (contact.state == FeatureContact::kBeside) return 0.5f * (gap - kept);

    ClosestPoints closest = {{1 - along, along, -1, 0}, 0};
    float sine = 1;
    if (is_face) {
        closest = closest_point_face(at);
    } else if (contact.kind == FeatureContact::kEdges) {
        sine = span / sqrt(dot(first_edge, first_edge) * dot(second_edge, second_edge) + 1e-36f);
        if (sine < kMinCrossingSine) return 0;
        closest = closest_edge_edge(at);
    }
    // In a corner or a fold, a fast feature lands beyond the rims of both sides, which must not let it pass through the
    // level.
    const bool is_level = contact.points[0]->inverse_mass == 0 || contact.points[3]->inverse_mass == 0;
    if (closest.miss > contact.lateral_tolerance && is_level && !contact.may_be_seam)
        closest = previous_closest_points(contact);
    if (closest.miss > contact.lateral_tolerance) {
        contact.state =
            gap < min(kept, 0.0f) - contact.lateral_tolerance ? FeatureContact::kBeside : FeatureContact::kApart;
        return -contact.lateral_room(closest.miss, sine);
    }
    contact.allowed_depth = contact.clearance - kept;
    return push_apart(contact, own, across * per_span, kept - gap, closest.weights);
}

float solve(std::span<FeatureContact> contacts, float depenetration) {
    float deepest = 0;
    for (FeatureContact& contact : contacts) deepest = max(deepest, solve_one(contact, depenetration));
    return deepest;
}

float solve_slow(std::span<FeatureContact> contacts, float depenetration, float travel) {
    float all_idle_until = std::numeric_limits<float>::max();
    for (FeatureContact& contact : contacts) {
        if (contact.slide_left > 0)
            solve_persistent(contact);
        else if (!(travel < contact.idle_until))
            contact.idle_until = travel - solve_one(contact, depenetration);
        all_idle_until = min(all_idle_until, contact.idle_until);
    }
    return all_idle_until;
}

float miss_of(vec3 point, vec3 a, vec3 b, vec3 c) {
    const std::array<MassPoint, 4> padded = {{{point}, {a}, {b}, {c}}};
    return closest_point_face({load_padded(padded[0].position), load_padded(padded[1].position),
                               load_padded(padded[2].position), load_padded(padded[3].position)})
        .miss;
}

} // namespace

const ContactKernels* target_contact_kernels() {
    static const ContactKernels kernels = {solve, solve_slow, miss_of};
    return &kernels;
}

} // namespace ooze::soft::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ooze::soft {

HWY_EXPORT(target_contact_kernels);

const ContactKernels& best_contact_kernels() { return *HWY_DYNAMIC_DISPATCH(target_contact_kernels)(); }

} // namespace ooze::soft
#endif
