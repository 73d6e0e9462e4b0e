#include "soft/narrow_phase.h"

#include <algorithm>
#include <numeric>

namespace ooze::soft {
namespace {

/// How far edges reach past their ends, in clearances, so that the level cannot slip between two. More would snag.
constexpr float kSeam = 0.25f;

float gap_between(const Box<float>& a, const Box<float>& b) { return max_of(max(a.low - b.high, b.low - a.high)); }
bool overlap(const Box<float>& a, const Box<float>& b) { return gap_between(a, b) <= 0; }

const CollisionHull& lone_triangle() {
    static const CollisionHull hull = [] {
        CollisionHull made({{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}, {{0, 1, 2}}});
        made.is_convex = false;
        return made;
    }();
    return hull;
}

} // namespace

void NarrowPhase::Side::assign(const DeformedHull& placed, vec3 origin) {
    hull = placed.hull;
    points = placed.points;
    shift = origin;
    bounds = {placed.bounds.low + shift, placed.bounds.high + shift};
    positions.resize(hull->points.size());
    for (size_t i = 0; i < positions.size(); ++i) positions[i] = points[i].position + shift;
}

vec2 NarrowPhase::Side::extent_along(vec3 axis) const {
    vec2 extent(1e30f, -1e30f);
    for (const vec3& position : positions)
        extent = {min(extent.x, dot(position, axis)), max(extent.y, dot(position, axis))};
    return extent;
}

// Which features are near is hard to predict, so the loops have no branch on that.
bool NarrowPhase::Side::select(const Box<float>& box, vec3 axis, vec2 slab, bool skips_diagonals) {
    outside.resize(positions.size());
    selected.resize(max(selected.size(), positions.size() + hull->faces.size() + hull->edges.size()));
    uint8_t* const sides = outside.data();
    int* end = selected.data();
    const auto take = [&](int count, const auto& is_near) {
        int* const first = end;
        for (int i = 0; i < count; ++i) {
            *end = i;
            end += int(is_near(i));
        }
        return std::span(first, end);
    };
    const vec4 low(box.low, slab.x), high(box.high, slab.y);
    int all = 255;
    near_points = take(int(positions.size()), [&](int i) {
        const vec4 p(positions[i], dot(positions[i], axis));
        int bits = 0;
        FOR_UNROLLED (k, 4) bits |= int(p[k] < low[k]) << k | int(p[k] > high[k]) << (k + 4);
        sides[i] = uint8_t(bits);
        all &= bits;
        return bits == 0;
    });
    if (all != 0) return false;
    faces = take(int(hull->faces.size()), [sides, each = hull->faces.data()](int i) {
        return (sides[each[i].x] & sides[each[i].y] & sides[each[i].z]) == 0;
    });
    const std::span near_edges = take(int(hull->edges.size()), [sides, each = hull->edges.data()](int i) {
        return (sides[each[i].a] & sides[each[i].b]) == 0;
    });
    // The rim of a simple hull's flat side stands in for its diagonal, until the diagonal bulges out.
    const auto is_flat = [&](int number) {
        const HullEdge& edge = hull->edges[number];
        if (!edge.is_flat) return false;
        const vec3 a = positions[edge.a], area = area_of(a, positions[edge.b], positions[edge.left]),
                   wing = positions[edge.right] - a;
        const float drop = -dot(area, wing);
        return drop * abs(drop) < 0.001f * dot(area, area) * dot(wing, wing);
    };
    edges = {near_edges.begin(),
             skips_diagonals ? std::remove_if(near_edges.begin(), near_edges.end(), is_flat) : near_edges.end()};
    return !faces.empty();
}

bool NarrowPhase::Side::contains(const Side& other) const {
    const vec3 center =
        std::reduce(other.positions.begin(), other.positions.end(), vec3(0)) / float(other.positions.size());
    return overlap(bounds, {center, center}) && contains(center);
}

bool NarrowPhase::Side::contains(vec3 position) const {
    return winding_number(hull->faces, [&](int corner) { return positions[corner] - position; }) > 0.5f;
}

float NarrowPhase::Side::deepest_dent() const {
    float deepest = 0;
    for (const HullEdge& edge : hull->edges) {
        const vec3 a = positions[edge.a], normal = unit_or_zero(area_of(a, positions[edge.b], positions[edge.left]));
        deepest = max(deepest, dot(normal, positions[edge.right] - a));
    }
    return deepest;
}

void NarrowPhase::start(const ContactParams& params, Vector<FeatureContact>& contacts) {
    params_ = params;
    contacts_ = &contacts;
    stick_distance_ = params.clearance / 2;
    steepest_ = kSteepest;
    overlap_.reset();
    are_tangled_ = false;
}

FeatureContact& NarrowPhase::add(FeatureContact::Kind kind, const std::array<MassPoint*, 4>& points, vec3 shift,
                                 vec3 normal, float gap, float lateral_tolerance) {
    // A copy is quicker than the clearing of a new contact.
    static constexpr FeatureContact kUntouched{};
    FeatureContact& contact = contacts_->emplace_back(kUntouched);
    contact.points = points;
    contact.shift = shift;
    contact.clearance = params_.clearance;
    contact.normal = normal;
    contact.friction = params_.friction;
    contact.lateral_tolerance = lateral_tolerance;
    contact.stick_distance = stick_distance_;
    contact.allowed_depth = max(-gap, 0.0f);
    contact.kind = kind;
    return contact;
}

Separation NarrowPhase::widest_gap(Separation best) {
    normals_.count = 0;
    for (Side* side : {&first_, &second_}) {
        const vec3* positions = side->positions.data();
        side->corners.count = side->ridges.count = 0;
        for (const vec3& position : side->positions) side->corners.add(position);
        for (const ivec3& face : side->hull->faces)
            normals_.add(area_of(positions[face.x], positions[face.y], positions[face.z]));
    }
    best = kernels_.widest_along(normals_, second_.corners, first_.corners, best);
    // Only the depth of an overlap has to be exact.
    if (best.width > -params_.clearance) return best;
    for (Side* side : {&first_, &second_}) {
        for (const HullEdge& edge : side->hull->edges) {
            if (!edge.is_flat) side->ridges.add(side->positions[edge.b] - side->positions[edge.a]);
        }
    }
    return kernels_.widest_across(first_.ridges, second_.ridges, second_.corners, first_.corners, best);
}

FeatureLimits NarrowPhase::limits_for(float lateral_tolerance) const {
    const float gap = params_.reach + params_.clearance, depth = overlap_ ? max(-1.5f * overlap_->width, 0.0f) : 0;
    return {gap + params_.tolerance + depth, gap, lateral_tolerance + params_.reach};
}

// A feature can be far behind a plane and yet touch nothing, as a cube's corner is when it rests half on another.
bool NarrowPhase::is_plausible(float gap, vec3 normal) const {
    if (!overlap_) return gap > -params_.tolerance;
    return (gap > -params_.clearance && !are_tangled_) ||
           (gap > 1.5f * overlap_->width - params_.tolerance && dot(normal, overlap_->axis) > 0.7f);
}

void NarrowPhase::pair_points_with_faces(const Side& pointed, const Side& faced, float to_first) {
    const bool is_one_way = params_.is_level && to_first > 0;
    const float lateral_tolerance = params_.clearance / (params_.is_level ? 2.0f : 1.0f);
    kernels_.points_over_faces(pointed, faced, limits_for(lateral_tolerance), is_one_way ? 2 : steepest_,
                               points_over_faces_);
    const auto add_face = [&](const PointOverFace& over) {
        const ivec3 at = faced.hull->faces[over.face];
        FeatureContact& contact =
            add(FeatureContact::kPointAndFace,
                {pointed.points + over.point, faced.points + at.x, faced.points + at.y, faced.points + at.z},
                pointed.shift - faced.shift, over.normal, over.gap, lateral_tolerance);
        contact.is_one_way = is_one_way;
        if (!params_.is_level) contact.start_idle(over.gap, over.miss, 1);
    };
    for (auto over = points_over_faces_.begin(); over != points_over_faces_.end();) {
        const int point = over->point;
        const PointOverFace* way_out = nullptr;
        bool is_held = false;
        for (; over != points_over_faces_.end() && over->point == point; ++over) {
            const bool is_extreme = over->steepness <= (over->gap > params_.clearance ? steepest_ : kSteepest),
                       is_over = over->miss <= lateral_tolerance;
            if (is_plausible(over->gap, to_first * over->normal)) {
                if (!is_extreme && !(is_one_way && over->gap >= 0)) continue;
                add_face(*over);
                is_held |= is_over;
            } else if (!overlap_ && is_over && is_extreme && (way_out == nullptr || over->gap > way_out->gap)) {
                way_out = &*over;
            }
        }
        if (way_out != nullptr && !is_held && faced.contains(pointed.positions[point])) add_face(*way_out);
    }
}

void NarrowPhase::pair_edges(float lateral_tolerance) {
    kernels_.cross_edges(first_, second_, limits_for(lateral_tolerance), crossings_);
    for (const EdgeCrossing& crossing : crossings_) {
        if (!is_plausible(crossing.gap, crossing.normal)) continue;
        const HullEdge &a = first_.hull->edges[crossing.first], &b = second_.hull->edges[crossing.second];
        const int c = crossing.is_reversed ? b.b : b.a, d = crossing.is_reversed ? b.a : b.b;
        FeatureContact& contact = add(
            FeatureContact::kEdges, {first_.points + a.a, first_.points + a.b, second_.points + c, second_.points + d},
            first_.shift, crossing.normal, crossing.gap, lateral_tolerance);
        if (!params_.is_level) contact.start_idle(crossing.gap, crossing.miss, crossing.sine);
    }
}

float NarrowPhase::between_solids(const DeformedHull& first, const DeformedHull& second, vec3 axis,
                                  const ContactParams& params, Vector<FeatureContact>& contacts) {
    const float margin = params.reach + params.clearance;
    const Box<float> first_bounds = {first.bounds.low + params.shift, first.bounds.high + params.shift};
    if (const float gap = gap_between(first_bounds, second.bounds); gap > margin) return gap - margin;
    start(params, contacts);
    first_.assign(first, params.shift);
    second_.assign(second, vec3(0));
    vec2 firsts = first_.extent_along(axis), seconds = second_.extent_along(axis);
    if (firsts.x - seconds.y > margin) return firsts.x - seconds.y - margin;
    if (first.hull->is_simple() && second.hull->is_simple()) {
        overlap_ = {axis, firsts.x - seconds.y};
        // The normal at a touch is nearly the best axis, unless the hulls overlap along it.
        if (!params.has_touch || overlap_->width < -4 * params.clearance) {
            overlap_ = widest_gap(*overlap_);
            if (overlap_->width > margin) return overlap_->width - margin;
            axis = overlap_->axis;
            firsts = first_.extent_along(axis);
            seconds = second_.extent_along(axis);
        }
        // A post in a dent is within the body's convex hull, but not within the body.
        if (params.is_level && first_.deepest_dent() > max(-0.5f * overlap_->width, params.tolerance)) overlap_.reset();
    } else if (first.hull->is_convex && second.hull->is_convex && firsts.x < seconds.y &&
               (second_.contains(first_) || first_.contains(second_))) {
        overlap_ = {axis, firsts.x - seconds.y};
        are_tangled_ = !params.is_level;
    }
    // A round body flattens as it lands, so more of its points can touch.
    const bool are_simple = first.hull->is_simple() && second.hull->is_simple();
    if (!are_simple)
        steepest_ =
            min(kSteepest + 3 * params.reach / min(max_of(first.bounds.size()), max_of(second.bounds.size())), 0.9f);
    const vec2 wider(-margin, margin);
    if (!first_.select(second.bounds.grown(margin), axis, seconds + wider, are_simple && !params.is_level) ||
        !second_.select(first_bounds.grown(margin), axis, firsts + wider, are_simple))
        return 0;
    pair_points_with_faces(first_, second_, 1);
    pair_points_with_faces(second_, first_, -1);
    pair_edges(params.is_level ? kSeam * params.clearance : params.clearance);
    return 0;
}

void NarrowPhase::pair_points_with_triangle(vec3 normal, const vec3* center) {
    const vec3 a = second_.positions[0], b = second_.positions[1], c = second_.positions[2];
    const float margin = params_.reach + params_.clearance,
                center_height = center != nullptr ? dot(*center - a, normal) : 0;
    for (int point = 0; const vec3& position : first_.positions) {
        MassPoint* const moved = first_.points + point;
        const bool is_near = first_.outside[point++] == 0;
        const float height = dot(position - a, normal);
        // A point that starts on the far side of the level is drawn back to its body's side.
        const bool is_through = height * center_height < 0 &&
                                miss_of_(mix(position, *center, height / (height - center_height)), a, b, c) == 0;
        if (!is_through && (!is_near || miss_of_(position, a, b, c) > margin)) continue;
        const bool is_above = (height >= 0) != is_through;
        add(FeatureContact::kPointAndFace,
            {moved, second_.points, second_.points + (is_above ? 1 : 2), second_.points + (is_above ? 2 : 1)}, vec3(0),
            is_above ? normal : -normal, is_above ? height : -height, params_.clearance / 2)
            .is_one_way = true;
    }
}

void NarrowPhase::with_triangle(const DeformedHull& solid, const vec3* center, MassPoint* corners,
                                const ContactParams& params, Vector<FeatureContact>& contacts) {
    const float margin = params.reach + params.clearance;
    start(params, contacts);
    first_.assign(solid, vec3(0));
    second_.assign({&lone_triangle(), corners}, vec3(0));
    if (!second_.select(solid.bounds.grown(margin), vec3(0), vec2(0))) return;
    const vec3 a = corners[0].position, b = corners[1].position, c = corners[2].position,
               normal = unit_or_zero(area_of(a, b, c));
    const Box<float> bounds = {min(a, min(b, c)), max(a, max(b, c))};
    const float height = dot(a, normal);
    if (!first_.select(bounds.grown(margin), normal, {height - margin, height + margin})) return;
    const size_t first_edge = contacts.size();
    pair_edges(kSeam * params.clearance);
    const vec2 extent = first_.extent_along(normal) - height;
    for (size_t i = first_edge; i < contacts.size(); ++i)
        contacts[i].may_be_seam = min(-extent.x, extent.y) < params.tolerance;
    pair_points_with_faces(second_, first_, -1);
    pair_points_with_triangle(normal, center);
}

void NarrowPhase::with_ball(const DeformedHull& solid, MassPoint& center, float radius, const ContactParams& params,
                            Vector<FeatureContact>& contacts) {
    start(params, contacts);
    params_.clearance += radius;
    const float margin = params.reach + params_.clearance;
    const vec3 ball = center.position;
    first_.assign(solid, vec3(0));
    if (!first_.select({ball - margin, ball + margin}, vec3(0), vec2(0))) return;
    const auto& positions = first_.positions;
    for (const int face : first_.faces) {
        const ivec3 at = solid.hull->faces[face];
        const vec3 normal = unit_or_zero(area_of(positions[at.x], positions[at.y], positions[at.z]));
        const float gap = dot(ball - positions[at.x], normal);
        if (gap > -params.tolerance && gap < margin &&
            miss_of_(ball, positions[at.x], positions[at.y], positions[at.z]) <= params.reach)
            add(FeatureContact::kPointAndFace, {&center, solid.points + at.x, solid.points + at.y, solid.points + at.z},
                vec3(0), normal, gap - radius, params.clearance);
    }
    for (const int number : first_.edges) {
        const HullEdge* edge = &solid.hull->edges[number];
        const vec3 a = positions[edge->a], b = positions[edge->b], along = unit_or_zero(b - a);
        const vec3 away = a + along * clamp(dot(ball - a, along), 0.0f, distance(a, b)) - ball;
        const vec3 outward =
            unit_or_zero(area_of(a, b, positions[edge->left])) + unit_or_zero(area_of(b, a, positions[edge->right]));
        if (length(away) < margin && dot(away, outward) < 0.5f * length(away))
            add(FeatureContact::kEdgeAndBall, {solid.points + edge->a, solid.points + edge->b, &center, &center},
                vec3(0), unit_or_zero(away), length(away) - radius, 0);
    }
}

} // namespace ooze::soft
