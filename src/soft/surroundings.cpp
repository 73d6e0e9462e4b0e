#include "soft/surroundings.h"

#include <algorithm>
#include <glm/gtc/quaternion.hpp>

namespace ooze::soft {
namespace {

const Hull& unit_box() {
    static const Hull hull = [] {
        Patch box;
        for (int i = 0; i < 8; ++i) box.points.push_back(2.0f * vec3(i & 1, i >> 1 & 1, i >> 2) - 1.0f);
        for (int axis = 0; axis < 3; ++axis) {
            const int u = 1 << (axis + 1) % 3, v = 1 << (axis + 2) % 3, far = 1 << axis;
            box.faces.insert(box.faces.end(), {{0, v, u + v}, {0, u + v, u}, {far, far + u, 7}, {far, 7, far + v}});
        }
        return Hull(box);
    }();
    return hull;
}

} // namespace

/// A collider as one body meets it.
class Surroundings::Placed {
public:
    Placed(const Collider& solid, const Body& body, const Search& search, float deepest)
        : collider(solid), substep_(search.substep) {
        glm::dquat orientation = solid.orientation;
        const double rate = length(solid.spin);
        if (rate > 0) orientation = angleAxis(rate * search.time, solid.spin / rate) * orientation;
        axes = mat3_cast(orientation);
        if (solid.shape == kShapePlane) axes = {round(axes[0]), round(axes[1]), round(axes[2])};
        pivot_ = solid.position + solid.velocity * search.time - body.origin();
        center = pivot_ + axes * solid.offset;

        const Box<double> bounds = body.bounds();
        const double speed = length(velocity_at(body.center())) + rate * length(bounds.size());
        terms = {.shift = vec3(0),
                 .clearance = solid.shape == kShapePlane ? 0 : body.clearance(),
                 .reach = search.reach + float(speed * search.seconds),
                 .tolerance = body.clearance() + deepest,
                 .friction = sqrt(solid.friction * body.settings().friction),
                 .is_level = true};
        const dvec3 middle = (bounds.center() - body.origin() - center) * axes;
        const dvec3 half = bounds.size() / 2.0 * glm::dmat3(abs(axes[0]), abs(axes[1]), abs(axes[2]));
        region = Box<double>{middle - half, middle + half}.grown(terms.reach + terms.clearance);
    }

    vec3 slide_at(dvec3 place) const { return velocity_at(place) * double(substep_); }
    Point point_at(dvec3 own) const {
        const dvec3 place = center + axes * own;
        return {place, 0, vec3(place) - slide_at(place)};
    }

    const Collider& collider;
    glm::dmat3 axes;
    dvec3 center; ///< from the body's origin
    Terms terms;
    Box<double> region; ///< that the body may reach, in the collider's frame

private:
    dvec3 velocity_at(dvec3 place) const { return collider.velocity + cross(collider.spin, place - pivot_); }

    dvec3 pivot_;
    float substep_;
};

Surroundings::Stand& Surroundings::add_stand() {
    if (stands_used_ == stands_.size()) stands_.push_back(std::make_unique<Stand>());
    return *stands_[stands_used_++];
}

void Surroundings::add_wall(Body& body, const Placed& solid, dvec3 normal, double height) {
    Wall wall = {.normal = normal,
                 .height = float(dot(solid.center, normal) + height) + solid.terms.clearance,
                 .slide = solid.slide_at(solid.center),
                 .friction = solid.terms.friction,
                 .first = int(near_walls_.size())};
    for (Point& point : body.points()) {
        const float gap = dot(point.position, wall.normal) - wall.height;
        if (gap > solid.terms.reach || point.mobility == 0) continue;
        near_walls_.push_back(&point);
        wall.excused = max(wall.excused, -gap - body.clearance());
    }
    wall.end = int(near_walls_.size());
    if (wall.end > wall.first) walls_.push_back(wall);
}

void Surroundings::add_box(Body& body, const Placed& solid, NarrowPhase& finder) {
    const dvec3 half = solid.collider.half_size, middle = solid.region.center();
    if (!solid.region.overlaps({-half, half})) return;
    const dvec3 beyond = max(-solid.region.low, solid.region.high) - half, clear = abs(middle) - half;
    const int axis = clear.x == max_of(clear) ? 0 : clear.y == max_of(clear) ? 1 : 2;
    const dvec3 normal = middle[axis] < 0 ? -solid.axes[axis] : solid.axes[axis];
    if (solid.collider.spin == dvec3(0) && beyond[(axis + 1) % 3] < 0 && beyond[(axis + 2) % 3] < 0)
        return add_wall(body, solid, normal, half[axis]);

    reach_left_ = solid.terms.reach;
    Figure box = {&unit_box(), add_stand().data()};
    for (int i = 0; i < 8; ++i) {
        box.points[i] = solid.point_at(dvec3(unit_box().points[i]) * max(half, 0.1 * body.clearance()));
        box.bounds.include(box.points[i].position);
    }
    finder.between_solids(body.figure(), box, normal, solid.terms, contacts_);
}

void Surroundings::add_mesh(Body& body, const Placed& solid, const Bvh& bvh, NarrowPhase& finder) {
    const Box<float> region = {solid.region.low, solid.region.high};
    const vec3 center = body.center();
    for (int n = solid.collider.first_node; n < solid.collider.end_node;) {
        const BvhNode& node = bvh.nodes[n];
        const bool is_near = region.overlaps({node.low, node.high});
        n = is_near ? n + 1 : node.skip;
        for (int i = 0; is_near && i < (node.triangles & 7); ++i) {
            const auto& [a, b, c] = bvh.triangles[(node.triangles >> 3) + i];
            if (!region.overlaps({min(a, min(b, c)), max(a, max(b, c))})) continue;
            Stand& corners = add_stand() = {solid.point_at(a), solid.point_at(b), solid.point_at(c)};
            const size_t before = contacts_.size();
            finder.with_triangle(body.figure(), body.form().hull.is_convex ? &center : nullptr, corners.data(),
                                 solid.terms, contacts_);
            if (contacts_.size() == before) --stands_used_;
        }
    }
}

void Surroundings::tally(const Body& body) {
    const auto point_mass = float(body.settings().mass / double(body.points().size()));
    for (size_t wall = 0, contact = 0; const Share& share : shares_) {
        auto found = std::ranges::find(tallies_, share.collider, &Tally::collider);
        Tally& sums = found != tallies_.end() ? *found : tallies_.emplace_back(Tally{share.collider});
        const auto touch = [&](vec3 place, vec3 normal) {
            sums.places += place;
            sums.normals += normal;
            sums.squares += dot(place, place);
            ++sums.count;
        };
        for (; wall < share.end_wall; ++wall) {
            const Wall& flat = walls_[wall];
            sums.pushed += flat.pushed * point_mass;
            sums.turned += flat.turned * point_mass;
            if (flat.is_touched) touch(vec3(flat.touches) / flat.touches.w, flat.normal);
        }
        for (; contact < share.end_contact; ++contact) {
            const Contact& met = contacts_[contact];
            if (!met.has_touched()) continue;
            const float toward_body = met.points[0]->mobility > 0 ? 1 : -1;
            vec3 place(0);
            for (int k = 0; k < 4; ++k) place += met.points[k]->position * max(met.weights[k] * toward_body, 0.0f);
            sums.pushed += met.pushed * toward_body;
            sums.turned += cross(place, met.pushed * toward_body);
            touch(place, met.normal * toward_body);
        }
    }
    shares_.clear();
}

void Surroundings::take_loads(const Body& body, const Level& level, float substep, Vector<Load>& loads) {
    tally(body);
    loads.clear();
    for (const Tally& sums : tallies_) {
        if (sums.count == 0) continue;
        const Collider& solid = level.all()[sums.collider];
        const vec3 middle = sums.places / sums.count;
        const dvec3 point = body.origin() + dvec3(middle);
        loads.push_back({.on = solid.name,
                         .impulse = -sums.pushed / substep,
                         .twist = (cross(middle, sums.pushed) - sums.turned) / substep,
                         .point = point,
                         .arm = point - solid.position - solid.velocity * OOZE_STEP_SECONDS,
                         .normal = sums.normals / sums.count,
                         .spread = sqrt(max(sums.squares / sums.count - dot(middle, middle), 0.0f))});
    }
    tallies_.clear();
}

void Surroundings::find(Body& body, const Search& search, NarrowPhase& finder) {
    tally(body);
    walls_.clear();
    near_walls_.clear();
    contacts_.clear();
    stands_used_ = 0;
    moves_ = false;
    clearance_ = body.clearance();
    reach_left_.reset();
    for (const int number : search.colliders) {
        const Placed solid(search.level.all()[number], body, search, deepest_);
        const Collider& collider = solid.collider;
        moves_ |= collider.moves();
        if (collider.shape == kShapeMesh || collider.shape == kShapeSphere) reach_left_ = search.reach;
        if (collider.shape == kShapePlane && solid.region.low.y < 0) add_wall(body, solid, solid.axes[1], 0);
        if (collider.shape == kShapeBox) add_box(body, solid, finder);
        if (collider.shape == kShapeMesh) add_mesh(body, solid, search.level.bvh(), finder);
        if (collider.shape == kShapeSphere)
            finder.with_ball(body.figure(), add_stand()[0] = solid.point_at(dvec3(0)), float(collider.half_size.x),
                             solid.terms, contacts_);
        shares_.push_back({number, walls_.size(), contacts_.size()});
    }
}

void Surroundings::solve(float relief) {
    for (size_t i = 0; moves_ && i < stands_used_; ++i) {
        for (Point& point : *stands_[i]) point.position += point.position - std::exchange(point.last, point.position);
    }
    // Each contact undoes some of another's work, which matters only in a hard knock.
    constexpr int kMostPasses = 4;
    for (int pass = 0; pass < kMostPasses; ++pass) {
        deepest_ = contacts_.empty() ? 0 : soft::solve(contacts_, pass == 0 ? relief : 0, true);
        if (deepest_ < 2 * clearance_) break;
    }
    for (Wall& wall : walls_) soft::solve(wall, near_walls_, relief);
}

bool Surroundings::is_outrun(const Body& body) {
    if (!reach_left_) return false;
    float squared = 0;
    for (const Point& point : body.points())
        squared = max(squared, dot(point.position - point.last, point.position - point.last));
    *reach_left_ -= sqrt(squared);
    return *reach_left_ < 2 * sqrt(squared);
}

bool Surroundings::supports(vec3 up) const {
    constexpr float kSteepestGround = 0.5f; // the cosine of a slope
    return std::ranges::any_of(
               walls_, [&](const Wall& wall) { return wall.is_touched && dot(wall.normal, up) > kSteepestGround; }) ||
           std::ranges::any_of(contacts_, [&](const Contact& contact) {
               const float lift = dot(contact.normal, up) * (contact.points[0]->mobility > 0 ? 1.0f : -1.0f);
               return contact.has_touched() && lift > kSteepestGround;
           });
}

size_t Surroundings::memory() const {
    return walls_.capacity() * sizeof(Wall) + near_walls_.capacity() * sizeof(void*) +
           contacts_.capacity() * sizeof(Contact) + stands_.size() * sizeof(Stand);
}

} // namespace ooze::soft
