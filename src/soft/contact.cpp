#include "soft/contact.h"

namespace ooze::soft {
namespace {

/// The share of a slip that friction undoes.
float grip(vec3 slip, float most) {
    const float squared = dot(slip, slip);
    return squared <= most * most ? 1 : most / sqrt(squared);
}

vec3 weighted(const Contact& contact, vec4 weights, vec3 Point::*place) {
    const auto& [a, b, c, d] = contact.points;
    return a->*place * weights.x + b->*place * weights.y + c->*place * weights.z + d->*place * weights.w;
}

[[gnu::always_inline]] inline void part(Contact& contact, vec3 between, float depth, vec3 slip) {
    slip = flattened(slip, contact.normal);
    const float undone = grip(slip, contact.friction * depth);
    const vec3 parting = contact.normal * depth - slip * undone;
    const vec4 shares = contact.weights * contact.inertia;
    for (int k = 0; k < 4; ++k) contact.points[k]->position += parting * (shares[k] * contact.points[k]->mobility);
    contact.pushed += parting * contact.inertia;
    const vec3 left = slip * (1 - undone), remembered = left * grip(left, contact.play);
    contact.anchor = between + parting - remembered;
    contact.slide_left -= abs(left.x - remembered.x) + abs(left.y - remembered.y) + abs(left.z - remembered.z);
}

/// For one that still touches where it did.
float press_on(Contact& contact) {
    const vec3 between = weighted(contact, contact.weights, &Point::position);
    const float depth = contact.clearance - dot(between + contact.shift, contact.normal);
    if (depth > 0)
        part(contact, between, depth, between - contact.anchor);
    else
        contact.slide_left = 0;
    return depth;
}

/// Returns the depth that it undid.
float push_apart(Contact& contact, vec3 normal, float depth, vec4 weights) {
    const auto& [a, b, c, d] = contact.points;
    const float mobility = dot(weights * weights, vec4(a->mobility, b->mobility, c->mobility, d->mobility));
    if (!(mobility > 0)) return 0;
    const vec3 between = weighted(contact, weights, &Point::position);
    // Slip counts from when they were last parted, since springs and other contacts have moved them after that.
    vec3 slip = weighted(contact, contact.weights, &Point::position) - contact.anchor;
    if (contact.state != Contact::kTouching) {
        slip = between - weighted(contact, weights, &Point::last);
        // One that slides in over a rim is already too near, and must not be kicked out.
        const float old = contact.is_one_way ? 0 : clamp(depth + dot(slip, normal), 0.0f, min(depth, 4 * contact.play));
        contact.excused += old;
        depth -= old;
    }
    contact.state = Contact::kTouching;
    contact.normal = normal;
    contact.weights = weights;
    contact.inertia = 1 / mobility;
    contact.slide_left = contact.excused > 0 ? 0 : contact.play;
    part(contact, between, depth, slip);
    return depth;
}

/// Where they were nearest when the substep began.
Meeting last_meeting(const Contact& contact) {
    const auto& [a, b, c, d] = contact.points;
    return contact.kind == Contact::kPointAndFace
               ? meet_face(a->last + contact.shift, b->last, c->last, d->last)
               : meet_edges(a->last + contact.shift, b->last + contact.shift, c->last, d->last);
}

float solve_one(Contact& contact, float relief) {
    contact.slide_left = 0;
    const bool is_face = contact.kind == Contact::kPointAndFace;
    const vec3 a = contact.points[0]->position + contact.shift, c = contact.points[2]->position,
               d = contact.points[3]->position;
    const vec3 b = contact.points[1]->position + (is_face ? vec3(0) : contact.shift);
    vec3 across = cross(is_face ? c - b : b - a, d - c);
    float along = 0;
    if (contact.kind == Contact::kEdgeAndBall) {
        along = clamp(dot(c - a, b - a) / (dot(b - a, b - a) + 1e-30f), 0.0f, 1.0f);
        across = mix(a, b, along) - c;
    }
    const float span = length(across), height = dot(a - c, across);
    float kept = contact.clearance;
    if (contact.excused > 0)
        kept -= max(contact.excused - relief * min(0.01f + 0.01f * contact.excused / contact.play, 1.0f), 0.0f);
    // A feature that has been crushed or turned over has no side to be on.
    if (height >= kept * span || dot(across, contact.normal) <= 0.2f * span) {
        if (contact.state == Contact::kBeside || height > (kept + contact.play) * span) contact.state = Contact::kApart;
        if (contact.excused > 0) contact.excused = max(contact.clearance - max(height / (span + 1e-30f), kept), 0.0f);
        return 0;
    }
    if (contact.state == Contact::kBeside) return 0;
    const vec3 normal = across / span;
    const float gap = height / span;

    Meeting meeting = {{1 - along, along, -1, 0}, 0};
    if (is_face) {
        meeting = meet_face(a, b, c, d);
    } else if (contact.kind == Contact::kEdges) {
        if (span * span < kLeastCrossing * kLeastCrossing * dot(b - a, b - a) * dot(d - c, d - c)) return 0;
        meeting = meet_edges(a, b, c, d);
    }
    // In a corner or a fold, a fast feature lands beyond the rims of both sides. The level must not be missed so.
    const bool is_level = contact.points[0]->mobility == 0 || contact.points[3]->mobility == 0;
    if (meeting.miss > contact.leeway && is_level && !contact.may_be_seam) meeting = last_meeting(contact);
    if (meeting.miss > contact.leeway) {
        contact.state = gap < min(kept, 0.0f) - contact.leeway ? Contact::kBeside : Contact::kApart;
        return 0;
    }
    contact.excused = contact.clearance - kept;
    return push_apart(contact, normal, kept - gap, meeting.weights);
}

} // namespace

float solve(std::span<Contact> contacts, float relief, bool looks_again) {
    float deepest = 0;
    for (Contact& contact : contacts)
        deepest = max(deepest, contact.slide_left > 0 && !looks_again ? press_on(contact) : solve_one(contact, relief));
    return deepest;
}

void solve(Wall& wall, std::span<Point* const> near, float relief) {
    wall.height += dot(wall.slide, wall.normal);
    wall.excused = max(wall.excused - relief, 0.0f);
    Wall now = wall; // which no point can alias
    for (Point* point : near.subspan(now.first, now.end - now.first)) {
        const float depth = now.height - now.excused - dot(point->position, now.normal);
        if (depth <= 0) continue;
        const vec3 slip = flattened(point->position - point->last - now.slide, now.normal);
        const vec3 push = now.normal * depth - slip * grip(slip, now.friction * depth);
        point->position += push;
        now.pushed += push;
        now.turned += cross(point->position, push);
        now.touches += vec4(point->position, 1);
        now.is_touched = true;
    }
    wall = now;
}

} // namespace ooze::soft
