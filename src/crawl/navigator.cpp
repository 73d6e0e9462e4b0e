#include "crawl/navigator.h"

#include <algorithm>
#include <span>

namespace ooze::crawl {

Navigator::Navigator(std::shared_ptr<Search> search, const Probe& probe)
    : search_(std::move(search)), probe_(&probe), corridor_(std::make_unique<dtPathCorridor>()) {
    if (!corridor_->init(Search::kMaxPolygons + kRoomToStray)) throw std::bad_alloc();
    const vec3 nowhere(0);
    corridor_->reset(0, &nowhere.x);
}

void Navigator::visit(Archive& archive, const Navigation& navigation) {
    navigation.visit_search(archive, search_);
    archive(has_settled_, has_route_, is_cut_short_, link_, searched_for_, landing_, last_goal_, searched_at_,
            route_left_, corners_, corner_count_, beyond_corner_, left_);
    vec3 here = load3(corridor_->getPos()), end = load3(corridor_->getTarget());
    std::vector<dtPolyRef> way(corridor_->getPath(), corridor_->getPath() + corridor_->getPathCount());
    archive(here, end, way);
    if (!archive.is_loading()) return;
    Archive::expect(!way.empty() && way.size() <= Search::kMaxPolygons + kRoomToStray);
    corridor_->reset(way[0], &here.x);
    corridor_->setCorridor(&end.x, way.data(), int(way.size()));
}

dvec3 Navigator::dropped(dvec3 point) const {
    constexpr double kFurthestFall = 2e4; // m
    const Walker& walker = mesh().walker();
    // Long rays are coarse, so a short one is tried first.
    for (const double fall : {2 * walker.height, kFurthestFall}) {
        if (const auto hit = probe_->cast(point + dvec3(0, 0.5 * walker.height, 0), point - dvec3(0, fall, 0)))
            return hit->point;
    }
    return point;
}

dvec3 Navigator::on_ground(vec3 point) const {
    // The mesh only roughly follows stairs. Nothing within a step above it is a roof; see nav_tile.cpp.
    const dvec3 rough = mesh().to_world(point), step(0, mesh().walker().climb(), 0);
    const std::optional<Probe::Hit> ground = probe_->cast(rough + step, rough - step);
    return ground ? ground->point : rough;
}

bool Navigator::settle(dvec3 point) {
    const Walker& walker = mesh().walker();
    has_route_ = false;
    for (const double radii : {1.5, 6.0, 24.0}) {
        for (const dvec3& place : {dropped(point), point}) {
            const Spot spot =
                mesh().nearest(mesh().to_local(place), radii * walker.radius, radii * walker.height / 1.5);
            if (spot.polygon == 0) continue;
            corridor_->reset(spot.polygon, &spot.point.x);
            return has_settled_ = true;
        }
    }
    return false;
}

bool Navigator::skip_ahead_to(vec3 point) {
    constexpr int kMostSkipped = 8;
    const Walker& walker = mesh().walker();
    const std::span way(corridor_->getPath(), size_t(corridor_->getPathCount()));
    for (int i = min(int(way.size()) - 1, kMostSkipped); i > 0; --i) {
        vec3 found;
        if (dtStatusFailed(mesh().query.closestPointOnPolyBoundary(way[i], &point.x, &found.x)) ||
            level_length(found - point) > 0.01 * walker.radius)
            continue;
        mesh().query.closestPointOnPoly(way[i], &point.x, &found.x, nullptr);
        if (abs(found.y - point.y) > 0.6 * walker.climb()) continue;
        const std::vector<dtPolyRef> rest(way.begin() + i, way.end());
        const vec3 end = load3(corridor_->getTarget());
        corridor_->reset(rest[0], &found.x);
        corridor_->setCorridor(&end.x, rest.data(), int(rest.size()));
        return true;
    }
    return false;
}

bool Navigator::track(dvec3 point, double slack) {
    const vec3 local = mesh().to_local(point), before = load3(corridor_->getPos());
    if (!mesh().detour().isValidPolyRef(corridor_->getFirstPoly())) return settle(point);
    if (!skip_ahead_to(local)) corridor_->movePosition(&local.x, &mesh().query, &mesh().filter);
    vec3 after; // on a polygon's edge, the corridor keeps its old height
    mesh().query.closestPointOnPoly(corridor_->getFirstPoly(), corridor_->getPos(), &after.x, nullptr);
    route_left_ -= distance(before, after);
    const Walker& walker = mesh().walker();
    return (level_length(after - local) <= slack && abs(after.y - local.y) <= slack + walker.climb() + walker.height) ||
           settle(point);
}

void Navigator::search(const Goal& goal, int& budget) {
    const dvec3 here = mesh().to_world(load3(corridor_->getPos()));
    mesh().make_room();
    if (!mesh().detour().isValidPolyRef(corridor_->getFirstPoly()) && !settle(here)) return;
    if (searched_at_ == 0) last_goal_ = goal.point;
    landing_ = dropped(goal.point);
    const Route route =
        search_->find({corridor_->getFirstPoly(), load3(corridor_->getPos())}, mesh().to_local(landing_), budget);
    has_route_ = !route.polygons.empty();
    if (!has_route_) return;
    corridor_->setCorridor(&route.end.x, route.polygons.data(), int(route.polygons.size()));
    link_ = route.link;
    is_cut_short_ = route.is_cut_short;
    route_left_ = route.length;
    searched_for_ = goal.point;
    searched_at_ = search_->revision();
}

void Navigator::find_corners() {
    std::array<unsigned char, kMaxCorners> flags{};
    std::array<dtPolyRef, kMaxCorners> polygons{};
    const auto find = [&] {
        // Detour's corridor would drop corners within a centimetre, which is far for a small crawler.
        std::array<vec3, kMaxCorners> path{};
        int count = 0;
        mesh().query.findStraightPath(corridor_->getPos(), corridor_->getTarget(), corridor_->getPath(),
                                      corridor_->getPathCount(), &path[0].x, flags.data(), polygons.data(), &count,
                                      kMaxCorners);
        corner_count_ = 0;
        for (int i = 1; i < count; ++i) {
            if (level_length(path[i] - path[0]) > 0.02 * mesh().walker().radius) {
                if (corner_count_ == 0) beyond_corner_ = polygons[i];
                corners_[corner_count_++] = path[i];
            }
        }
        return count < kMaxCorners || (flags.back() & DT_STRAIGHTPATH_END) != 0;
    };
    bool sees_end = find();
    if (corner_count_ > 1) {
        // The tiles' corners put bends in a route where there is nothing to go round.
        const vec3 next = corners_[1];
        corridor_->optimizePathVisibility(&next.x, level_length(next - load3(corridor_->getPos())), &mesh().query,
                                          &mesh().filter);
        sees_end = find();
    }
    left_ = sees_end ? 0 : std::numeric_limits<double>::infinity();
    for (int i = 0; i < corner_count_; ++i)
        left_ += level_length(corners_[i] - (i > 0 ? corners_[i - 1] : load3(corridor_->getPos())));
}

Navigator::Advice Navigator::advise(const Goal& goal, double slack, int& budget) {
    const Walker& walker = mesh().walker();
    const bool has_changed = searched_at_ != search_->revision();
    if (has_changed && !corridor_->isValid(corridor_->getPathCount(), &mesh().query, &mesh().filter))
        has_route_ = false;
    const double drift = distance(goal.point, searched_for_);
    const bool is_stale =
        !has_route_ || has_changed || drift > 0.2 * max(route_left_ - goal.within, 0.1 * walker.radius);
    if (is_stale && budget > 0) search(goal, budget);
    if (!has_route_) return Advice::kWait;

    find_corners();
    const vec3 gap = mesh().to_local(landing_) - load3(corridor_->getTarget());
    const bool is_last_leg = !link_ && !is_cut_short_;
    const bool ends_there = level_length(gap) <= goal.within + 1.5 * walker.radius &&
                            abs(gap.y) <= goal.within + walker.height + walker.climb();
    if (is_last_leg && ends_there) left_ -= max(goal.within - level_length(gap), 0.0);
    // A goal that moves is never caught up with exactly, since it moves on during each stride.
    const double moved = distance(std::exchange(last_goal_, goal.point), goal.point);
    if (is_last_leg && ends_there) slack += moved < goal.within + 2 * walker.radius ? min(1.2 * moved, goal.within) : 0;
    if (corner_count_ > 0 && left_ > slack) return Advice::kGoOn;
    if (link_) return Advice::kTakeLink;
    if (is_cut_short_ || distance(goal.point, searched_for_) > walker.radius) {
        has_route_ = false;
        return Advice::kWait;
    }
    return ends_there ? Advice::kArrived : Advice::kBlocked;
}

Link Navigator::take_link() {
    has_route_ = false;
    Link link = link_.value_or(Link{});
    link.to = on_ground(mesh().to_local(link.to));
    return link;
}

Spot Navigator::spot_toward(vec3 end) const {
    vec3 normal;
    std::array<dtPolyRef, 32> crossed{};
    float share = 0;
    int count = 0;
    mesh().query.raycast(corridor_->getFirstPoly(), corridor_->getPos(), &end.x, &mesh().filter, &share, &normal.x,
                         crossed.data(), &count, int(crossed.size()));
    if (share < 1 || count == 0) return {};
    Spot spot = {crossed[count - 1]};
    mesh().query.closestPointOnPoly(spot.polygon, &end.x, &spot.point.x, nullptr);
    return spot;
}

std::optional<dvec3> Navigator::ground_toward(dvec3 point) const {
    const Spot spot = spot_toward(mesh().to_local(point));
    return spot.polygon != 0 ? std::optional(on_ground(spot.point)) : std::nullopt;
}

dvec3 Navigator::reach_point(double reach) {
    const vec3 here = load3(corridor_->getPos());
    // The last two strides share what is left, so that neither is a twitch.
    const auto length = float(left_ <= 1.05 * reach ? left_ : left_ < 1.6 * reach ? left_ / 2 : reach);
    vec3 along = here;
    float unspent = length;
    for (int i = 0; i < corner_count_ && unspent > 0; ++i) {
        const float leg = level_length(corners_[i] - along);
        along = mix(along, corners_[i], min(unspent / max(leg, 1e-20f), 1.0f));
        unspent -= leg;
    }
    // A corner may be cut, unless that leads under the way and not onto it.
    const float to_corner = level_length(corners_[0] - here);
    const std::span way(corridor_->getPath(), size_t(corridor_->getPathCount()));
    if (const Spot spot = spot_toward(along); spot.polygon != 0) {
        if (to_corner >= length || corner_count_ == 1 ||
            std::find(std::ranges::find(way, beyond_corner_), way.end(), spot.polygon) != way.end())
            return on_ground(spot.point);
    }
    // Round the corner, then, and a little wide of it if that is near.
    if (to_corner < 0.7f * length) {
        if (const auto ground = ground_toward(mesh().to_world(mix(here, corners_[0], 0.7f * length / to_corner))))
            return *ground;
    }
    // A ray along the mesh's very edge may count as leaving it.
    vec3 end = mix(here, corners_[0], min(length / to_corner, 1.0f));
    const vec3 wanted = end;
    std::array<dtPolyRef, 32> crossed{};
    int count = 0;
    mesh().query.moveAlongSurface(corridor_->getFirstPoly(), &here.x, &wanted.x, &mesh().filter, &end.x, crossed.data(),
                                  &count, int(crossed.size()));
    if (const vec3 found = end; count > 0)
        mesh().query.closestPointOnPoly(crossed[count - 1], &found.x, &end.x, nullptr);
    return on_ground(end);
}

} // namespace ooze::crawl
