#include "crawl/navigation/navigator.h"

#include <algorithm>
#include <span>

namespace ooze::crawl {

namespace {

constexpr int64_t kQuickSearchCost = 150'000; // ns, after which a search goes on in later steps

vec3 middle_of(dtPolyRef polygon, const NavMesh& mesh) {
    const dtMeshTile* tile = nullptr;
    const dtPoly* shape = nullptr;
    mesh.detour().getTileAndPolyByRefUnsafe(polygon, &tile, &shape);
    vec3 sum(0);
    for (int i = 0; i < shape->vertCount; ++i) sum += load3(tile->verts + size_t(3) * shape->verts[i]);
    return sum / float(shape->vertCount);
}

} // namespace

Navigator::Navigator(std::shared_ptr<Planner> planner, const Probe& probe, uint32_t owner)
    : planner_(std::move(planner)), probe_(&probe), owner_(owner), corridor_(std::make_unique<dtPathCorridor>()) {
    if (!corridor_->init(Route::kMaxPolygons + kRoomToStray + 1)) throw std::bad_alloc();
    const vec3 nowhere(0);
    corridor_->reset(0, &nowhere.x);
}

void Navigator::serialize(Archive& archive, const Navigation& navigation) {
    navigation.serialize_planner(archive, planner_);
    archive(has_settled_, has_route_, is_cut_short_, link_, searched_for_, landing_, last_goal_, searched_at_,
            route_left_, corners_, corner_count_, beyond_corner_, left_);
    vec3 here = load3(corridor_->getPos()), end = load3(corridor_->getTarget());
    Vector<dtPolyRef> polygons(way().begin(), way().end());
    archive(here, end, polygons);
    if (!archive.is_loading()) return;
    Archive::expect(!polygons.empty() && polygons.size() <= Route::kMaxPolygons + kRoomToStray + 1);
    corridor_->reset(polygons[0], &here.x);
    corridor_->setCorridor(&end.x, polygons.data(), int(polygons.size()));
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

template <class Find>
void Navigator::widen_around(dvec3 point, const Find& find) const {
    const Walker& walker = mesh().walker();
    const dvec3 below = dropped(point);
    for (const double radii : {1.5, 3.0, 6.0, 12.0, 24.0}) {
        const auto finds_at = [&](dvec3 place) {
            return find(mesh().to_local(place), radii * walker.radius, radii * walker.height / 1.5);
        };
        if (finds_at(below) || (distance(below, point) > walker.cell() && finds_at(point))) return;
    }
}

bool Navigator::start_at(dvec3 point) {
    std::optional<vec3> ground;
    widen_around(point, [&](vec3 place, double across, double up) {
        ground = mesh().nearest_point(place, across, up);
        return ground.has_value();
    });
    if (ground) corridor_->reset(0, &ground->x);
    return ground.has_value();
}

void Navigator::leave_mesh() {
    const vec3 here = place().point;
    corridor_->reset(0, &here.x);
    has_route_ = false;
    planner_->drop(owner_);
}

Navigator::Tracking Navigator::settle(dvec3 point, WorkBudget& budget) {
    std::optional<Spot> spot;
    widen_around(point, [&](vec3 place, double across, double up) {
        spot = mesh().nearest(place, across, up, budget);
        return !spot || spot->polygon != 0;
    });
    if (!spot) return Tracking::kWaiting;
    const bool was_rebuilt = has_route_ && !mesh().is_valid(place().polygon);
    has_route_ = false;
    if (spot->polygon == 0) return Tracking::kLost;
    const Vector<dtPolyRef> old_way(way().begin(), way().end());
    const vec3 end = load3(corridor_->getTarget());
    corridor_->reset(spot->polygon, &spot->point.x);
    if (was_rebuilt) join_way(old_way, end);
    has_settled_ = true;
    return Tracking::kOnMesh;
}

bool Navigator::skip_ahead_to(vec3 point) {
    constexpr int kMostSkipped = 8;
    const Walker& walker = mesh().walker();
    const std::span<const dtPolyRef> way = this->way();
    for (int i = min(int(way.size()) - 1, kMostSkipped); i > 0; --i) {
        vec3 found;
        if (dtStatusFailed(mesh().query.closestPointOnPolyBoundary(way[i], &point.x, &found.x)) ||
            level_length(found - point) > 0.01 * walker.radius)
            continue;
        mesh().query.closestPointOnPoly(way[i], &point.x, &found.x, nullptr);
        if (abs(found.y - point.y) > 0.6 * walker.climb()) continue;
        const Vector<dtPolyRef> rest(way.begin() + i, way.end());
        const vec3 end = load3(corridor_->getTarget());
        corridor_->reset(rest[0], &found.x);
        corridor_->setCorridor(&end.x, rest.data(), int(rest.size()));
        return true;
    }
    return false;
}

bool Navigator::is_mesh_current_at(dvec3 point) {
    const Walker& walker = mesh().walker();
    const vec3 local = mesh().to_local(point);
    if (!mesh().is_stale(mesh().tile_at(local))) return true;
    // A ball that is clear of the ground, and narrower than the room that the mesh leaves.
    const dvec3 center = point + dvec3(0, 0.75 * walker.radius, 0);
    const bool is_touched = probe_->touches(center, 0.7 * walker.radius);
    const std::optional<Probe::Hit> ground = probe_->cast(center, point - dvec3(0, walker.climb(), 0));
    return (!is_touched && ground && !probe_->level().all()[ground->collider].moves()) ||
           mesh().is_current({local, local}, false);
}

Navigator::Tracking Navigator::track(dvec3 point, double slack, double range, WorkBudget& budget) {
    const vec3 local = mesh().to_local(point), before = load3(corridor_->getPos());
    const Box<float> around = Box<float>{local, local}.grown(float(min(range, mesh().walker().tile())));
    if (!mesh().provide(mesh().tiles_of(around), budget) || !mesh().is_current(around, true) ||
        !is_mesh_current_at(point))
        return Tracking::kWaiting;
    if (!mesh().is_valid(corridor_->getFirstPoly())) return settle(point, budget);
    if (!skip_ahead_to(local)) corridor_->movePosition(&local.x, &mesh().query, &mesh().filter);
    vec3 after; // on a polygon's edge, the corridor keeps its old height
    mesh().query.closestPointOnPoly(corridor_->getFirstPoly(), corridor_->getPos(), &after.x, nullptr);
    route_left_ -= distance(before, after);
    const Walker& walker = mesh().walker();
    const bool is_near =
        level_length(after - local) <= slack && abs(after.y - local.y) <= slack + walker.climb() + walker.height;
    return is_near ? Tracking::kOnMesh : settle(point, budget);
}

void Navigator::join_way(std::span<const dtPolyRef> polygons, vec3 end) {
    const Spot here = place();
    Vector<dtPolyRef> joined;
    auto first = std::ranges::find(polygons, here.polygon);
    if (first == polygons.end()) {
        first = std::ranges::min_element(polygons, {}, [&](dtPolyRef polygon) {
            return mesh().is_valid(polygon) ? distance(middle_of(polygon, mesh()), here.point) : HUGE_VALF;
        });
        joined = {here.polygon, 0};
    }
    joined.insert(joined.end(), first, polygons.end());
    has_route_ = joined.size() <= Route::kMaxPolygons + kRoomToStray;
    if (has_route_) corridor_->setCorridor(&end.x, joined.data(), int(joined.size()));
}

bool Navigator::mend_way(WorkBudget& budget) {
    constexpr size_t kLookAhead = 16; // polygons
    const std::span<const dtPolyRef> old = way();
    size_t rejoin = 0;
    for (size_t i = 0; i < old.size() && (i < kLookAhead || i == rejoin); ++i) {
        if (!mesh().is_valid(old[i])) rejoin = i + 1;
    }
    if (!has_route_ || rejoin == 0) return true;
    if (rejoin < old.size() && budget.is_spent()) return false;
    has_route_ = false;
    if (rejoin == old.size()) return true;
    const Spot goal = {old[rejoin], middle_of(old[rejoin], mesh())};
    PathSearch search(place(), goal, mesh(), planner_->links());
    budget.lend(kQuickSearchCost, [&](WorkBudget& part) { search.advance(mesh(), planner_->links(), part); });
    Route bridge = search.route(mesh());
    if (bridge.is_cut_short || bridge.link || bridge.polygons.back() != goal.polygon) return true;
    // The bridge may pass through later polygons of the way, and the way must not come back to those.
    Vector<dtPolyRef>& polygons = bridge.polygons;
    const std::span<const dtPolyRef> rest = old.subspan(rejoin);
    polygons.erase(std::ranges::find_first_of(polygons, rest) + 1, polygons.end());
    polygons.insert(polygons.end(), std::ranges::find(rest, polygons.back()) + 1, rest.end());
    join_way(polygons, load3(corridor_->getTarget()));
    return true;
}

void Navigator::take_route(const Planner::Request& request) {
    const Route route = request.search.route(mesh());
    join_way(route.polygons, route.end);
    link_ = route.link;
    is_cut_short_ = route.is_cut_short;
    route_left_ = route.length;
    searched_for_ = request.goal;
    landing_ = request.landing;
    searched_at_ = request.revision;
}

void Navigator::start_search(const Goal& goal, bool is_urgent, WorkBudget& budget) {
    constexpr int kStartCost = 4000;
    if (searched_at_ == 0) last_goal_ = goal.point;
    const dvec3 landing = dropped(goal.point);
    Planner::Request request = {PathSearch(place(), {0, mesh().to_local(landing)}, mesh(), planner_->links()),
                                goal.point, landing, planner_->revision(), planner_->now()};
    budget.spend(kStartCost);
    budget.lend(kQuickSearchCost, [&](WorkBudget& part) { request.search.advance(mesh(), planner_->links(), part); });
    if (request.search.is_finished() || (!has_route_ && request.search.has_clear_start(mesh()))) take_route(request);
    if (!request.search.is_finished()) planner_->keep(owner_, std::move(request), is_urgent);
}

void Navigator::plan(const Goal& goal, WorkBudget& budget) {
    constexpr uint64_t kStepsOnOldRoute = 15;      // toward a goal that has since moved far
    constexpr uint64_t kStepsBeforeGuessing = 120; // after which it sets out toward the nearest place found so far
    constexpr uint64_t kStepsBetweenGuesses = 30;
    constexpr int64_t kSpareBudget = 2 * kQuickSearchCost; // for a search that may only shorten a route
    const Walker& walker = mesh().walker();
    if (const Planner::Request* request = planner_->find(owner_)) {
        const double way_to_go = distance(mesh().to_world(place().point), request->goal);
        const bool is_wanted = distance(goal.point, request->goal) <= max(0.5 * way_to_go, walker.radius);
        const uint64_t waited = planner_->now() - request->started_at;
        if (is_wanted && !request->search.is_finished()) {
            if (waited > kStepsOnOldRoute && distance(request->goal, searched_for_) > 0.5 * way_to_go + walker.radius)
                has_route_ = false;
            if (!has_route_ && waited >= kStepsBeforeGuessing && waited % kStepsBetweenGuesses == 0)
                take_route(*request);
            return;
        }
        if (is_wanted) take_route(*request);
        planner_->drop(owner_);
    }
    const double drift = distance(goal.point, searched_for_);
    const bool is_urgent = !has_route_ || drift > 0.2 * max(route_left_ - goal.within, 0.1 * walker.radius);
    if (is_urgent ? !budget.is_spent() : searched_at_ != planner_->revision() && budget.left() > kSpareBudget)
        start_search(goal, is_urgent, budget);
}

void Navigator::find_corners() {
    std::array<unsigned char, kMaxCorners> flags{};
    std::array<dtPolyRef, kMaxCorners> polygons{};
    const auto find = [&] {
        // Detour's corridor would drop corners within a centimetre, which is far for a small crawler.
        std::array<vec3, kMaxCorners> path{};
        int count = 0;
        const auto unbroken =
            std::ranges::find_if(way(), [&](dtPolyRef polygon) { return !mesh().is_valid(polygon); }) - way().begin();
        mesh().query.findStraightPath(corridor_->getPos(), corridor_->getTarget(), corridor_->getPath(), int(unbroken),
                                      &path[0].x, flags.data(), polygons.data(), &count, kMaxCorners);
        corner_count_ = 0;
        for (int i = 1; i < count; ++i) {
            if (level_length(path[i] - path[0]) > 0.02 * mesh().walker().radius) {
                if (corner_count_ == 0) beyond_corner_ = polygons[i];
                corners_[corner_count_++] = path[i];
            }
        }
        return unbroken == std::ssize(way()) && (count < kMaxCorners || (flags.back() & DT_STRAIGHTPATH_END) != 0);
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

Navigator::Advice Navigator::advise(const Goal& goal, double slack, WorkBudget& budget) {
    const Walker& walker = mesh().walker();
    if (!mend_way(budget)) return Advice::kWait;
    if (mesh().is_valid(place().polygon)) plan(goal, budget);
    // Searching may have finished a tile, and so replaced the one under it.
    if (!mesh().is_valid(place().polygon) || !mend_way(budget) || !has_route_) return Advice::kWait;

    find_corners();
    const vec3 gap = mesh().to_local(landing_) - load3(corridor_->getTarget());
    const bool is_last_leg = !link_ && !is_cut_short_;
    const bool ends_there = level_length(gap) <= goal.within + 1.5 * walker.radius &&
                            abs(gap.y) <= goal.within + walker.height + walker.climb();
    if (is_last_leg && ends_there) left_ -= max(goal.within - level_length(gap), 0.0);
    // The mesh lags behind a collider that moves, so the way to one may end on its far side.
    if (is_last_leg && ends_there && left_ < 4 * goal.within)
        left_ = min(left_, level_length(mesh().to_local(goal.point) - place().point) - goal.within);
    // A goal that moves is never caught up with exactly, since it moves on during each stride.
    const double moved = distance(std::exchange(last_goal_, goal.point), goal.point);
    if (is_last_leg && ends_there) slack += moved < goal.within + 2 * walker.radius ? min(1.2 * moved, goal.within) : 0;
    if (corner_count_ > 0 && left_ > slack) return Advice::kGoOn;
    if (link_) return Advice::kTakeLink;
    if (is_cut_short_ || distance(goal.point, searched_for_) > walker.radius) {
        has_route_ = false;
        return Advice::kWait;
    }
    if (ends_there) return Advice::kArrived;
    return searched_at_ != planner_->revision() || mesh().has_unseen_change() ? Advice::kBlockedSoFar
                                                                              : Advice::kBlocked;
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
    const std::span<const dtPolyRef> way = this->way();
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
