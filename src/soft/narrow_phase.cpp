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

bool NarrowPhase::Side::select(const Box<float>& box, vec3 axis, vec2 slab, bool skips_diagonals) {
    near_points.clear();
    faces.clear();
    edges.clear();
    outside.resize(positions.size());
    int all = 255;
    for (int i = 0; i < int(positions.size()); ++i) {
        const vec4 p(positions[i], dot(positions[i], axis)), low(box.low, slab.x), high(box.high, slab.y);
        int bits = 0;
        for (int k = 0; k < 4; ++k) bits |= int(p[k] < low[k]) << k | int(p[k] > high[k]) << (k + 4);
        outside[i] = uint8_t(bits);
        all &= bits;
        if (bits == 0) near_points.push_back(i);
    }
    if (all != 0) return false;
    for (const ivec3& face : hull->faces) {
        if ((outside[face.x] & outside[face.y] & outside[face.z]) != 0) continue;
        const vec3 a = positions[face.x], b = positions[face.y], c = positions[face.z];
        faces.push_back({face, unit_or_zero(area_of(a, b, c)), {min(a, min(b, c)), max(a, max(b, c))}});
    }
    for (const HullEdge& edge : hull->edges) {
        if ((outside[edge.a] & outside[edge.b]) != 0) continue;
        if (skips_diagonals && edge.is_flat) {
            const vec3 a = positions[edge.a], b = positions[edge.b];
            // The rim of a simple hull's flat side stands in for its diagonal, until the diagonal bulges out.
            const vec3 area = area_of(a, b, positions[edge.left]), wing = positions[edge.right] - a;
            const float drop = -dot(area, wing);
            if (drop * abs(drop) < 0.001f * dot(area, area) * dot(wing, wing)) continue;
        }
        edges.push_back(&edge);
    }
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

bool NarrowPhase::Side::is_extreme(int point, vec3 direction, float steepest) const {
    return std::ranges::none_of(hull->neighbours_of(point), [&](int other) {
        const vec3 arm = positions[other] - positions[point];
        const float rise = dot(arm, direction);
        return rise * abs(rise) > steepest * steepest * dot(arm, arm);
    });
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
    return contacts_->emplace_back(FeatureContact{.points = points,
                                                  .shift = shift,
                                                  .clearance = params_.clearance,
                                                  .normal = normal,
                                                  .friction = params_.friction,
                                                  .lateral_tolerance = lateral_tolerance,
                                                  .stick_distance = stick_distance_,
                                                  .allowed_depth = max(-gap, 0.0f),
                                                  .kind = kind});
}

Separation NarrowPhase::widest_gap(Separation best) const {
    std::array<VectorBatch, 2> corners, ridges;
    VectorBatch normals;
    for (int k = 0; const Side* side : {&first_, &second_}) {
        const std::vector<vec3>& positions = side->positions;
        for (const vec3& position : positions) corners[k].add(position);
        for (const ivec3& face : side->hull->faces)
            normals.add(unit_or_zero(area_of(positions[face.x], positions[face.y], positions[face.z])));
        ++k;
    }
    best = kernels_.widest_along(normals, corners[1], corners[0], best);
    // Only the depth of an overlap has to be exact.
    if (best.width > -params_.clearance) return best;
    for (int k = 0; const Side* side : {&first_, &second_}) {
        for (const HullEdge& edge : side->hull->edges) {
            if (!edge.is_flat) ridges[k].add(unit_or_zero(side->positions[edge.b] - side->positions[edge.a]));
        }
        ++k;
    }
    return kernels_.widest_across(ridges[0], ridges[1], corners[1], corners[0], best);
}

// A feature can be far behind a plane and yet touch nothing, as a cube's corner is when it rests half on another.
bool NarrowPhase::is_plausible(float gap, vec3 normal) const {
    if (gap > params_.clearance + params_.reach) return false;
    if (!overlap_) return gap > -params_.tolerance;
    return (gap > -params_.clearance && !are_tangled_) ||
           (gap > 1.5f * overlap_->width - params_.tolerance && dot(normal, overlap_->axis) > 0.7f);
}

void NarrowPhase::pair_points_with_faces(const Side& pointed, const Side& faced, float to_first) {
    const bool is_one_way = params_.is_level && to_first > 0;
    const float lateral_tolerance = params_.clearance / (params_.is_level ? 2.0f : 1.0f),
                depth = overlap_ ? max(-1.5f * overlap_->width, 0.0f) : 0;
    const float around = params_.reach + params_.clearance + params_.tolerance + depth;
    for (const int point : pointed.near_points) {
        const vec3 position = pointed.positions[point];
        const auto miss_of = [&](const NearFace& face) {
            const ivec3 at = face.corners;
            return closest_point_face(position, faced.positions[at.x], faced.positions[at.y], faced.positions[at.z])
                .miss;
        };
        const auto add_face = [&](const NearFace& face, float gap) {
            const ivec3 at = face.corners;
            add(FeatureContact::kPointAndFace,
                {pointed.points + point, faced.points + at.x, faced.points + at.y, faced.points + at.z},
                pointed.shift - faced.shift, face.normal, gap, lateral_tolerance)
                .is_one_way = is_one_way;
        };
        const NearFace* way_out = nullptr;
        float min_depth = 1e30f;
        bool is_held = false;
        for (const NearFace& face : faced.faces) {
            const float gap = dot(position - faced.positions[face.corners.x], face.normal);
            if (is_plausible(gap, to_first * face.normal)) {
                if (!overlap(face.bounds, {position - around, position + around})) continue;
                if (!(is_one_way && gap >= 0) &&
                    !pointed.is_extreme(point, -face.normal, gap > params_.clearance ? steepest_ : kSteepest))
                    continue;
                const float miss = miss_of(face);
                if (miss < lateral_tolerance + params_.reach) add_face(face, gap);
                is_held |= miss <= lateral_tolerance;
            } else if (!overlap_ && gap < 0 && -gap < min_depth &&
                       overlap(face.bounds, {position + gap, position - gap}) && miss_of(face) <= lateral_tolerance &&
                       pointed.is_extreme(point, -face.normal, kSteepest)) {
                way_out = &face;
                min_depth = -gap;
            }
        }
        if (way_out != nullptr && !is_held && faced.contains(position)) add_face(*way_out, -min_depth);
    }
}

void NarrowPhase::pair_edges(float lateral_tolerance) {
    const float depth = overlap_ ? max(-1.5f * overlap_->width, 0.0f) : 0;
    const auto edges_of = [](const Side& side) {
        return NearEdges{side.edges, side.points, side.shift, side.hull->faces.size() == 1};
    };
    const float max_gap = params_.reach + params_.clearance;
    kernels_.cross_edges(edges_of(first_), edges_of(second_), max_gap + params_.tolerance + depth, max_gap, crossings_);
    // The kernel's order depends on the number of its lanes.
    std::ranges::sort(crossings_, {}, [](const EdgeCrossing& each) { return std::pair(each.first, each.second); });
    for (const auto& [a, b, normal, gap, is_reversed] : crossings_) {
        if (!is_plausible(gap, normal)) continue;
        const int c = is_reversed ? b->b : b->a, d = is_reversed ? b->a : b->b;
        if (closest_edge_edge(first_.positions[a->a], first_.positions[a->b], second_.positions[c],
                              second_.positions[d])
                .miss > lateral_tolerance + params_.reach)
            continue;
        add(FeatureContact::kEdges,
            {first_.points + a->a, first_.points + a->b, second_.points + c, second_.points + d}, first_.shift, normal,
            gap, lateral_tolerance);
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
        overlap_ = widest_gap({axis, firsts.x - seconds.y});
        if (overlap_->width > margin) return overlap_->width - margin;
        axis = overlap_->axis;
        firsts = first_.extent_along(axis);
        seconds = second_.extent_along(axis);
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

void NarrowPhase::pair_points_with_triangle(const vec3* center) {
    const vec3 a = second_.positions[0], b = second_.positions[1], c = second_.positions[2],
               normal = second_.faces[0].normal;
    const float margin = params_.reach + params_.clearance,
                center_height = center != nullptr ? dot(*center - a, normal) : 0;
    for (int point = 0; const vec3& position : first_.positions) {
        MassPoint* const moved = first_.points + point;
        const bool is_near = first_.outside[point++] == 0;
        const float height = dot(position - a, normal);
        // A point that starts on the far side of the level is drawn back to its body's side.
        const bool is_through =
            height * center_height < 0 &&
            closest_point_face(mix(position, *center, height / (height - center_height)), a, b, c).miss == 0;
        if (!is_through && (!is_near || closest_point_face(position, a, b, c).miss > margin)) continue;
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
    const NearFace& face = second_.faces[0];
    const float height = dot(corners->position, face.normal);
    if (!first_.select(face.bounds.grown(margin), face.normal, {height - margin, height + margin})) return;
    const size_t first_edge = contacts.size();
    pair_edges(kSeam * params.clearance);
    const vec2 extent = first_.extent_along(face.normal) - height;
    for (size_t i = first_edge; i < contacts.size(); ++i)
        contacts[i].may_be_seam = min(-extent.x, extent.y) < params.tolerance;
    pair_points_with_faces(second_, first_, -1);
    pair_points_with_triangle(center);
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
    for (const auto& [at, normal, bounds] : first_.faces) {
        const float gap = dot(ball - positions[at.x], normal);
        if (gap > -params.tolerance && gap < margin &&
            closest_point_face(ball, positions[at.x], positions[at.y], positions[at.z]).miss <= params.reach)
            add(FeatureContact::kPointAndFace, {&center, solid.points + at.x, solid.points + at.y, solid.points + at.z},
                vec3(0), normal, gap - radius, params.clearance);
    }
    for (const HullEdge* edge : first_.edges) {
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
