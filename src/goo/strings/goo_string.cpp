#include "goo/strings/goo_string.h"

namespace ooze {
namespace {

using glm::dmat3;

constexpr double kMaxStrain = 600; // the polymers are then straight

/// A segment pulls on its first point with force + damping * (the second point's velocity less the first's).
struct SegmentForce {
    dvec3 force;
    dmat3 damping;
};

SegmentForce force_of(const GooString& string, size_t segment) {
    const StringMaterial& material = string.material;
    const StringPoint& point = string.points[segment];
    const double length = string.length_of(segment), area = point.volume / length, radius = std::sqrt(area / kPi);
    const dvec3 tangent = (string.points[segment + 1].position - point.position) / length;
    const double stubbiness = min(radius * radius / (length * length), 1.0);
    const double pull = kPi * material.surface_tension * radius * max(1 - 2 * stubbiness, 0.0) +
                        material.modulus * area * (point.strain - 1);
    // A slender string buckles rather than pushes.
    const double viscous = 3 * material.viscosity * area / length * (point.tension < 0 ? max(stubbiness, 0.02) : 1);
    const double along = viscous + kStep * material.modulus * area * point.strain / length;
    const double across = viscous * stubbiness / 3 + kStep * max(pull, point.tension) / length;
    return {tangent * pull, dmat3(across) + outerProduct(tangent, tangent) * (along - across)};
}

} // namespace

double GooString::length_of(size_t segment) const {
    return max(distance(points[segment].position, points[segment + 1].position), 1e-3 * material.min_radius);
}

double GooString::radius_of(size_t segment) const {
    return min(std::sqrt(points[segment].volume / (kPi * length_of(segment))), material.max_radius);
}

double GooString::length() const {
    double sum = 0;
    for (size_t i = 0; i < segments(); ++i) sum += length_of(i);
    return sum;
}

double GooString::volume() const {
    double sum = 0;
    for (const StringPoint& point : points) sum += point.volume + point.bead;
    return sum;
}

double GooString::greatest_radius() const {
    double radius = 0, bead = 0;
    for (size_t i = 0; i < segments(); ++i) radius = max(radius, min(radius_of(i), length_of(i)));
    for (const StringPoint& point : points) bead = max(bead, point.bead);
    return max(radius, ball_radius(bead));
}

// Backward Euler on the velocities gives a block tridiagonal system, which the Thomas algorithm solves.
std::array<dvec3, 2> GooString::step(const Holds& holds, dvec3 gravity, double feed) {
    constexpr double kAirDrag = 0.6; // 1/s
    const size_t last = segments();
    std::array<SegmentForce, kMaxPoints> forces;
    std::array<dmat3, kMaxPoints> next_share; // a point's velocity is its `velocity` plus this times the next point's
    for (size_t i = 0; i <= last; ++i) {
        StringPoint& point = points[i];
        forces[i] = i < last ? force_of(*this, i) : SegmentForce{dvec3(0), dmat3(0)};
        if (const std::optional<dvec3>& hold = holds[i == 0 ? 0 : 1]; hold && (i == 0 || i == last)) {
            point.velocity = (*hold - point.position) / kStep;
            next_share[i] = dmat3(0);
            continue;
        }
        const double volume = point.bead + (point.volume + (i > 0 ? points[i - 1].volume : 0)) / 2;
        const double inertia = material.density * max(volume, 1e-3 * std::pow(material.min_radius, 3)) / kStep;
        dmat3 matrix = dmat3(inertia * (1 + kAirDrag * kStep)) + forces[i].damping;
        dvec3 known = inertia * (point.velocity + gravity * kStep) + forces[i].force;
        if (i > 0) {
            matrix += forces[i - 1].damping * (dmat3(1) - next_share[i - 1]);
            known += forces[i - 1].damping * points[i - 1].velocity - forces[i - 1].force;
        }
        const dmat3 inverted = inverse(matrix / inertia) / inertia;
        point.velocity = inverted * known;
        next_share[i] = inverted * forces[i].damping;
    }
    for (size_t i = last; i-- > 0;) points[i].velocity += next_share[i] * points[i + 1].velocity;

    std::array<dvec3, 2> impulses{};
    const double kept = std::exp(-kStep / material.relaxation);
    for (size_t i = 0; i < last; ++i) {
        StringPoint& point = points[i];
        const dvec3 span = points[i + 1].position - point.position, parting = points[i + 1].velocity - point.velocity;
        const dvec3 force = forces[i].force + forces[i].damping * parting;
        if (i == 0) impulses[0] = force * kStep;
        if (i + 1 == last) impulses[1] = -force * kStep;
        const double stretch = glm::length(span + parting * kStep) / length_of(i);
        point.tension = dot(force, span) / length_of(i);
        point.strain = clamp(1 + (point.strain * stretch * stretch - 1) * kept, 1.0, kMaxStrain);
        if (stretch > 1 && feed > 0) point.volume *= std::pow(stretch, feed);
    }
    for (StringPoint& point : points) point.position += point.velocity * kStep;
    return impulses;
}

void GooString::thin() {
    constexpr double kEvening = 0.5;                    // in a step
    constexpr double kBeadShare = 0.4, kSpreadRate = 6; // 1/s, for goo that has landed
    const double kept = std::exp(-2 * kStep / (3 * material.relaxation)), unspread = std::exp(-kSpreadRate * kStep);
    for (size_t i = 0; i < segments(); ++i) {
        const double lost = points[i].volume * (1 - kept);
        points[i].volume -= lost;
        points[i].strain = min(points[i].strain / (kept * kept), kMaxStrain); // the outflow stretches the polymers
        for (StringPoint* point : {&points[i], &points[i + 1]})
            point->bead += point->gathers != 0 ? kBeadShare * lost : 0;
        if (points[i].is_landed != 0 && points[i + 1].is_landed != 0) points[i].volume *= unspread;
    }
    // Stretched polymers keep a thread nearly uniform, so neighbouring segments even out.
    for (size_t i = 0; i + 1 < segments(); ++i) {
        const double share = length_of(i) / (length_of(i) + length_of(i + 1));
        const double flow = (share * (points[i].volume + points[i + 1].volume) - points[i].volume) * kEvening;
        points[i].volume += flow;
        points[i + 1].volume -= flow;
    }
    for (StringPoint& point : points) point.bead *= point.is_landed != 0 ? unspread : 1;
}

void GooString::gather_free_end(int end) {
    while (segments() > 1) {
        const size_t segment = end == 0 ? 0 : segments() - 1;
        const StringPoint tip = end_point(end);
        if (length_of(segment) > 2 * max(radius_of(segment), 0.6 * ball_radius(tip.bead))) return;
        const double gathered = tip.bead + points[segment].volume;
        drop_segment(end);
        StringPoint& next = end == 0 ? points.front() : points.back();
        next.bead += gathered;
        next.position = mix(next.position, tip.position, gathered / max(next.bead, 1e-300));
        next.gathers = 1;
    }
}

void GooString::drop_segment(int end) {
    if (segments() == 1) return;
    points.erase(end == 0 ? points.begin() : points.end() - 1);
    points.back().volume = 0;
}

void GooString::halve(size_t segment) {
    points[segment].volume /= 2;
    StringPoint middle = points[segment];
    middle.position = (middle.position + points[segment + 1].position) / 2.0;
    middle.velocity = (middle.velocity + points[segment + 1].velocity) / 2.0;
    middle.bead = middle.gathers = 0;
    points.insert(points.begin() + ptrdiff_t(segment) + 1, middle);
}

void GooString::refine() {
    constexpr double kFewestSegments = 8;
    const double limit = length() / kFewestSegments;
    for (size_t i = 0; i < segments() && points.size() + 2 < kMaxPoints; ++i) {
        if (length_of(i) > max(limit, 8 * radius_of(i))) return halve(i);
    }
}

std::optional<GooString> GooString::snap() {
    size_t thinnest = 0;
    for (size_t i = 1; i < segments(); ++i) thinnest = radius_of(i) < radius_of(thinnest) ? i : thinnest;
    if (radius_of(thinnest) >= material.min_radius || points.size() == kMaxPoints) return {};
    halve(thinnest);
    GooString other = {material, {points.begin() + ptrdiff_t(thinnest) + 1, points.end()}};
    points.resize(thinnest + 2);
    points.back().volume = 0;
    return other;
}

void GooString::serialize(Archive& archive) {
    archive("material", material);
    archive.streams("points", points);
    archive.expect(points.size() >= 2 && points.size() <= kMaxPoints);
    for (const StringPoint& point : points)
        archive.expect(point.volume >= 0 && point.bead >= 0 &&
                       glm::length(point.position) + glm::length(point.velocity) < 1e9);
}

} // namespace ooze
