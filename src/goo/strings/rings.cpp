#include "goo/strings/rings.h"

#include <algorithm>

namespace ooze {
namespace {

/// The string's points, with what a smooth curve through them needs.
struct CurveKnot {
    dvec3 position;
    vec3 tangent, velocity;
    double radius, distance;
};

Vector<CurveKnot> knots_of(const GooString& string, double lead) {
    Vector<CurveKnot> knots;
    for (size_t i = 0; i <= string.segments(); ++i) {
        const StringPoint& point = string.points[i];
        const dvec3 position = point.position - point.velocity * lead;
        const double radius =
            std::sqrt(string.radius_of(max<size_t>(i, 1) - 1) * string.radius_of(min(i, string.segments() - 1)));
        const double along = i == 0 ? 0 : knots.back().distance + distance(knots.back().position, position);
        knots.push_back({position, vec3(0), point.velocity, radius, along});
    }
    for (size_t i = 0; i < knots.size(); ++i) {
        const dvec3 chord = knots[min(i + 1, knots.size() - 1)].position - knots[max<size_t>(i, 1) - 1].position;
        knots[i].tangent = normalize_or(chord / string.material.min_radius, {0, 1, 0});
    }
    return knots;
}

/// A cubic Hermite curve between two knots.
StringRing ring_between(const CurveKnot& from, const CurveKnot& to, double t) {
    const double span = to.distance - from.distance;
    const dvec3 bend = (dvec3(from.tangent) * (1 - t) - dvec3(to.tangent) * t) * (span * t * (1 - t));
    return {.center = mix(from.position, to.position, smoothstep(0.0, 1.0, t)) + bend,
            .radius = float(mix(from.radius, to.radius, t)),
            .axis = normalize_or(mix(from.tangent, to.tangent, float(t)), from.tangent),
            .velocity = mix(from.velocity, to.velocity, float(t)),
            .joins_next = true};
}

/// The ring that closes a tube beyond `last`, on the side `sign` of its axis.
StringRing cap_of(StringRing last, const std::optional<StringRoot>& root, float sign) {
    last.center += root ? dvec3(root->normal) * -root->depth : dvec3(last.axis * (sign * last.radius));
    last.radius = 0;
    last.slope = root ? last.slope : -4 * sign;
    return last;
}

/// A bead is a ball that is drawn out along its string.
void append_bead(const CurveKnot& knot, double radius, bool is_on_thread, Vector<StringRing>& rings) {
    constexpr int kSegments = 8;
    const double stretch = is_on_thread ? 1.45 : 1.15, width = radius / std::sqrt(stretch);
    for (int i = 0; i <= kSegments; ++i) {
        const double angle = kPi * i / kSegments;
        rings.push_back({.center = knot.position - dvec3(knot.tangent) * (std::cos(angle) * width * stretch),
                         .radius = i % kSegments == 0 ? 0 : float(std::sin(angle) * width),
                         .axis = knot.tangent,
                         .slope = float(std::cos(angle) / (stretch * max(std::sin(angle), 0.15))),
                         .velocity = knot.velocity,
                         .joins_next = i < kSegments});
    }
}

} // namespace

void append_rings(const GooString& string, const std::array<std::optional<StringRoot>, 2>& roots, double lead,
                  Vector<StringRing>& rings) {
    const Vector<CurveKnot> knots = knots_of(string, lead);
    const double total = knots.back().distance;
    const size_t first = rings.size();
    rings.emplace_back();
    for (size_t i = 0; i + 1 < knots.size(); ++i) {
        const double span = max(knots[i + 1].distance - knots[i].distance, 1e-12);
        for (double t = 0; t < 1 || i + 2 == knots.size();) {
            StringRing& ring = rings.emplace_back(ring_between(knots[i], knots[i + 1], min(t, 1.0)));
            ring.slope = float(clamp((knots[i + 1].radius - knots[i].radius) / span, -0.3, 0.3));
            if (roots[0] || roots[1]) ring.radius = min(ring.radius, float(total + string.material.min_radius));
            double stride = max(span / 2.99, double(ring.radius));
            for (int end = 0; end < 2; ++end) {
                if (!roots[end] || roots[end]->flare <= 0) continue;
                // The flare is steep at the root, and has a long tail, as a meniscus has.
                const double flare = roots[end]->flare, along = knots[i].distance + min(t, 1.0) * span;
                const double away = (end == 0 ? along : total - along) / flare, fall = 1 / (1 + 1.2 * away);
                ring.radius += float(flare * fall * fall);
                ring.slope += float((end == 0 ? -2.4 : 2.4) * fall * fall * fall);
                ring.axis = normalize_or(
                    mix(ring.axis, roots[end]->normal * (end == 0 ? 1.0f : -1.0f), float(fall * fall)), ring.axis);
                stride = min(stride, flare * (0.15 + 0.4 * away));
            }
            if (t >= 1) break;
            t += max(stride / span, 0.02);
        }
    }
    rings[first] = cap_of(rings[first + 1], roots[0], -1);
    rings.push_back(cap_of(rings.back(), roots[1], 1));
    rings.back().joins_next = false;
    for (size_t i = 0; i < knots.size(); ++i) {
        const double radius = ball_radius(string.points[i].bead);
        if (radius > knots[i].radius) append_bead(knots[i], radius, i % string.segments() != 0, rings);
    }
}

void append_tubes(std::span<const StringRing> rings, SurfaceMesh& mesh) {
    constexpr uint32_t kSides = 8;                                                      // a power of two
    const double widening = std::sqrt(2 * kPi / (kSides * std::sin(2 * kPi / kSides))); // gives the circle's area
    std::array<vec2, kSides> circle;
    for (uint32_t i = 0; i < kSides; ++i) circle[i] = {std::cos(2 * kPi * i / kSides), std::sin(2 * kPi * i / kSides)};
    mesh.vertices.reserve(mesh.vertices.size() + kSides * rings.size());
    const size_t first_index = mesh.indices.size();
    mesh.indices.resize(first_index + 6 * size_t(kSides) * rings.size());
    uint32_t* index = mesh.indices.data() + first_index;
    const auto add_triangle = [&](std::array<uint32_t, 3> corners) { index = std::ranges::copy(corners, index).out; };
    vec3 side(1, 0, 0);
    uint32_t last_first = 0, last_count = 0;
    for (const StringRing& ring : rings) {
        // Each ring starts where the last did, so that the tube does not twist.
        side = normalize_or(project_on_plane(side, ring.axis), normalize(cross(ring.axis, vec3(0.36f, 0.48f, 0.8f))));
        const uint32_t first = uint32_t(mesh.vertices.size()), count = ring.radius > 0 ? kSides : 1;
        const vec3 other_side = cross(ring.axis, side), center = ring.center - mesh.origin;
        const float to_unit = 1 / std::sqrt(1 + ring.slope * ring.slope);
        for (uint32_t i = 0; i < count; ++i) {
            const vec3 out = side * circle[i].x + other_side * circle[i].y;
            const vec3 normal = count > 1        ? (out - ring.axis * ring.slope) * to_unit
                                : last_count > 0 ? ring.axis
                                                 : -ring.axis;
            mesh.vertices.push_back(
                {center + out * float(ring.radius * widening), 2 * ring.radius, normal, ring.velocity, vec3(0)});
        }
        for (uint32_t i = 0; last_count > 0 && i < kSides; ++i) {
            const uint32_t a = last_first + (i & (last_count - 1)), b = last_first + ((i + 1) & (last_count - 1));
            const uint32_t c = first + ((i + 1) & (count - 1)), d = first + (i & (count - 1));
            if (a != b) add_triangle({a, b, c});
            if (c != d) add_triangle({a, c, d});
        }
        last_first = first;
        last_count = ring.joins_next ? count : 0;
    }
    mesh.indices.resize(size_t(index - mesh.indices.data()));
}

} // namespace ooze
