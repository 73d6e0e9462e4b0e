#include "crawl/navigation/mesh_navigator.h"

#include <algorithm>
#include <span>

namespace ooze::crawl {

namespace {

constexpr int64_t kQuickSearchCost = 150'000; // ns after which a search continues in later steps

vec3 center_of_polygon(dtPolyRef polygon, const NavMesh& mesh) {
    const dtMeshTile* tile = nullptr;
    const dtPoly* shape = nullptr;
    mesh.detour().getTileAndPolyByRefUnsafe(polygon, &tile, &shape);
    vec3 sum(0);
    for (int i = 0; i < shape->vertCount; ++i) sum += load3(tile->verts + size_t(3) * shape->verts[i]);
    return sum / float(shape->vertCount);
}

} // namespace

MeshNavigator::MeshNavigator(MeshNavigation& navigation, std::shared_ptr<PathPlanner> planner, const LevelProbe& probe,
                             uint32_t owner)
    : navigation_(navigation),
      planner_(std::move(planner)),
      probe_(&probe),
      owner_(owner),
      corridor_(std::make_unique<dtPathCorridor>()) {
    if (!corridor_->init(NavRoute::kMaxPolygons + kSparePolygons + 1)) throw std::bad_alloc();
    const vec3 nowhere(0);
    corridor_->reset(0, &nowhere.x);
}

void MeshNavigator::serialize(Archive& archive, const NavAgent& agent, dvec3 root) {
    archive.cache("route", MeshNavigation::cache_layout(), [&] {
        if (navigation_.serialize_planner(archive, planner_)) serialize_route(archive);
    });
    if (planner_) return;
    planner_ = navigation_.planner_for(agent, root);
    const vec3 here = mesh().to_local(root);
    corridor_->reset(0, &here.x);
}

void MeshNavigator::serialize_route(Archive& archive) {
    archive("has_settled", has_relocated_);
    archive("has_route", has_route_);
    archive("is_cut_short", is_partial_);
    archive("link", link_);
    archive("searched_goal", searched_for_);
    archive("goal_ground", goal_ground_);
    archive("last_goal", last_goal_);
    archive("searched_revision", searched_revision_);
    archive("route_left", route_left_);
    archive("corners", corners_);
    archive("corner_count", corner_count_);
    archive("beyond_corner", beyond_corner_);
    archive("distance_left", distance_left_);
    const vec3 here = archive.pass("position", load3(corridor_->getPos()));
    const vec3 end = archive.pass("target", load3(corridor_->getTarget()));
    const auto polygons =
        archive.pass("polygons", Vector<dtPolyRef>(corridor_polygons().begin(), corridor_polygons().end()));
    if (!archive.is_loading()) return;
    archive.expect(!polygons.empty() && polygons.size() <= NavRoute::kMaxPolygons + kSparePolygons + 1);
    archive.expect(corner_count_ >= 0 && corner_count_ <= kMaxCorners);
    corridor_->reset(polygons[0], &here.x);
    corridor_->setCorridor(&end.x, polygons.data(), int(polygons.size()));
}

dvec3 MeshNavigator::ground_under(dvec3 point) const {
    constexpr double kMaxDrop = 2e4; // m
    const NavAgent& agent = mesh().agent();
    // Long rays are imprecise, so a short ray is tried first.
    for (const double fall : {2 * agent.height, kMaxDrop}) {
        if (const auto hit = probe_->cast(point + dvec3(0, 0.5 * agent.height, 0), point - dvec3(0, fall, 0)))
            return hit->point;
    }
    return point;
}

dvec3 MeshNavigator::on_ground(vec3 point) const {
    // The mesh only roughly follows stairs. No surface within a step above the mesh is a roof; see nav_tile.cpp.
    const dvec3 rough = mesh().to_world(point), step(0, mesh().agent().climb(), 0);
    const std::optional<LevelProbe::Hit> ground = probe_->cast(rough + step, rough - step);
    return ground ? ground->point : rough;
}

template <class Find>
void MeshNavigator::search_outward(dvec3 point, const Find& find) const {
    const NavAgent& agent = mesh().agent();
    const dvec3 below = ground_under(point);
    for (const double radii : {1.5, 3.0, 6.0, 12.0, 24.0}) {
        const auto finds_at = [&](dvec3 candidate) {
            return find(mesh().to_local(candidate), radii * agent.radius, radii * agent.height / 1.5);
        };
        if (finds_at(below) || (distance(below, point) > agent.cell() && finds_at(point))) return;
    }
}

bool MeshNavigator::start_at(dvec3 point) {
    std::optional<vec3> ground;
    search_outward(point, [&](vec3 candidate, double across, double up) {
        ground = mesh().nearest_point(candidate, across, up);
        return ground.has_value();
    });
    if (ground) corridor_->reset(0, &ground->x);
    return ground.has_value();
}

void MeshNavigator::leave_mesh() {
    const vec3 here = location().point;
    corridor_->reset(0, &here.x);
    has_route_ = false;
    planner_->drop(owner_);
}

MeshNavigator::Tracking MeshNavigator::relocate(dvec3 point, WorkBudget& budget) {
    std::optional<NavPoint> nav_point;
    search_outward(point, [&](vec3 candidate, double across, double up) {
        nav_point = mesh().nearest(candidate, across, up, budget);
        return !nav_point || nav_point->polygon != 0;
    });
    if (!nav_point) return Tracking::kWaiting;
    const bool was_rebuilt = has_route_ && !mesh().is_valid(location().polygon);
    has_route_ = false;
    if (nav_point->polygon == 0) return Tracking::kLost;
    const Vector<dtPolyRef> old_corridor(corridor_polygons().begin(), corridor_polygons().end());
    const vec3 end = load3(corridor_->getTarget());
    corridor_->reset(nav_point->polygon, &nav_point->point.x);
    if (was_rebuilt) join_corridor(old_corridor, end);
    has_relocated_ = true;
    return Tracking::kOnMesh;
}

bool MeshNavigator::skip_ahead_to(vec3 point) {
    constexpr int kMaxSkipped = 8;
    const NavAgent& agent = mesh().agent();
    const std::span<const dtPolyRef> route_polygons = this->corridor_polygons();
    for (int i = min(int(route_polygons.size()) - 1, kMaxSkipped); i > 0; --i) {
        vec3 found;
        if (dtStatusFailed(mesh().query.closestPointOnPolyBoundary(route_polygons[i], &point.x, &found.x)) ||
            horizontal_length(found - point) > 0.01 * agent.radius)
            continue;
        mesh().query.closestPointOnPoly(route_polygons[i], &point.x, &found.x, nullptr);
        if (abs(found.y - point.y) > 0.6 * agent.climb()) continue;
        const Vector<dtPolyRef> rest(route_polygons.begin() + i, route_polygons.end());
        const vec3 end = load3(corridor_->getTarget());
        corridor_->reset(rest[0], &found.x);
        corridor_->setCorridor(&end.x, rest.data(), int(rest.size()));
        return true;
    }
    return false;
}

bool MeshNavigator::is_mesh_current_at(dvec3 point) {
    const NavAgent& agent = mesh().agent();
    const vec3 local = mesh().to_local(point);
    if (!mesh().is_stale(mesh().tile_at(local))) return true;
    // The test sphere is clear of the ground, and narrower than the clearance that the mesh guarantees.
    const dvec3 center = point + dvec3(0, 0.75 * agent.radius, 0);
    const bool is_touched = probe_->touches(center, 0.7 * agent.radius);
    const std::optional<LevelProbe::Hit> ground = probe_->cast(center, point - dvec3(0, agent.climb(), 0));
    return (!is_touched && ground && !probe_->level().all()[ground->collider].moves()) ||
           mesh().is_current({local, local}, false);
}

MeshNavigator::Tracking MeshNavigator::track(dvec3 point, double slack, double range, WorkBudget& budget) {
    const vec3 local = mesh().to_local(point), before = load3(corridor_->getPos());
    const Box<float> around = Box<float>{local, local}.grown(float(min(range, mesh().agent().tile())));
    if (!mesh().ensure_built(mesh().tiles_of(around), budget) || !mesh().is_current(around, true) ||
        !is_mesh_current_at(point))
        return Tracking::kWaiting;
    if (!mesh().is_valid(corridor_->getFirstPoly())) return relocate(point, budget);
    if (!skip_ahead_to(local)) corridor_->movePosition(&local.x, &mesh().query, &mesh().filter);
    vec3 after; // on a polygon's edge, the corridor keeps its old height
    mesh().query.closestPointOnPoly(corridor_->getFirstPoly(), corridor_->getPos(), &after.x, nullptr);
    route_left_ -= distance(before, after);
    const NavAgent& agent = mesh().agent();
    const bool is_near =
        horizontal_length(after - local) <= slack && abs(after.y - local.y) <= slack + agent.climb() + agent.height;
    return is_near ? Tracking::kOnMesh : relocate(point, budget);
}

void MeshNavigator::join_corridor(std::span<const dtPolyRef> polygons, vec3 end) {
    const NavPoint here = location();
    Vector<dtPolyRef> joined;
    auto first = std::ranges::find(polygons, here.polygon);
    if (first == polygons.end()) {
        first = std::ranges::min_element(polygons, {}, [&](dtPolyRef polygon) {
            return mesh().is_valid(polygon) ? distance(center_of_polygon(polygon, mesh()), here.point) : HUGE_VALF;
        });
        joined = {here.polygon, 0};
    }
    joined.insert(joined.end(), first, polygons.end());
    has_route_ = joined.size() <= NavRoute::kMaxPolygons + kSparePolygons;
    if (has_route_) corridor_->setCorridor(&end.x, joined.data(), int(joined.size()));
}

bool MeshNavigator::repair_corridor(WorkBudget& budget) {
    constexpr size_t kLookAhead = 16; // polygons
    const std::span<const dtPolyRef> old = corridor_polygons();
    size_t rejoin = 0;
    for (size_t i = 0; i < old.size() && (i < kLookAhead || i == rejoin); ++i) {
        if (!mesh().is_valid(old[i])) rejoin = i + 1;
    }
    if (!has_route_ || rejoin == 0) return true;
    if (rejoin < old.size() && budget.is_spent()) return false;
    has_route_ = false;
    if (rejoin == old.size()) return true;
    const NavPoint goal = {old[rejoin], center_of_polygon(old[rejoin], mesh())};
    PathSearch search(location(), goal, mesh(), planner_->links());
    budget.spend_up_to(kQuickSearchCost, [&](WorkBudget& part) { search.advance(mesh(), planner_->links(), part); });
    NavRoute bridge = search.route(mesh());
    if (bridge.is_partial || bridge.link || bridge.polygons.back() != goal.polygon) return true;
    // The bridge may pass through later polygons of the corridor, and the joined corridor must not revisit them.
    Vector<dtPolyRef>& polygons = bridge.polygons;
    const std::span<const dtPolyRef> rest = old.subspan(rejoin);
    polygons.erase(std::ranges::find_first_of(polygons, rest) + 1, polygons.end());
    polygons.insert(polygons.end(), std::ranges::find(rest, polygons.back()) + 1, rest.end());
    join_corridor(polygons, load3(corridor_->getTarget()));
    return true;
}

void MeshNavigator::take_route(const PathPlanner::Request& request) {
    const NavRoute route = request.search.route(mesh());
    join_corridor(route.polygons, route.end);
    link_ = route.link;
    is_partial_ = route.is_partial;
    route_left_ = route.length;
    searched_for_ = request.goal;
    goal_ground_ = request.goal_ground;
    searched_revision_ = request.revision;
}

void MeshNavigator::start_search(const NavGoal& goal, bool is_urgent, WorkBudget& budget) {
    constexpr int kStartCost = 4000;
    if (searched_revision_ == 0) last_goal_ = goal.point;
    const dvec3 goal_ground = ground_under(goal.point);
    PathPlanner::Request request = {
        PathSearch(location(), {0, mesh().to_local(goal_ground)}, mesh(), planner_->links()), goal.point, goal_ground,
        planner_->revision(), planner_->now()};
    budget.spend(kStartCost);
    budget.spend_up_to(kQuickSearchCost,
                       [&](WorkBudget& part) { request.search.advance(mesh(), planner_->links(), part); });
    if (request.search.is_finished() || (!has_route_ && request.search.has_clear_start(mesh()))) take_route(request);
    if (!request.search.is_finished()) planner_->keep(owner_, std::move(request), is_urgent);
}

void MeshNavigator::plan(const NavGoal& goal, WorkBudget& budget) {
    constexpr uint64_t kStepsOnOldRoute = 15;      // steps to keep heading for a goal that has moved far
    constexpr uint64_t kStepsBeforeGuessing = 120; // steps before heading for the nearest point found so far
    constexpr uint64_t kStepsBetweenGuesses = 30;
    // In ns needed for a search that can only shorten a route.
    constexpr int64_t kSpareBudget = 2 * kQuickSearchCost;
    const NavAgent& agent = mesh().agent();
    if (const PathPlanner::Request* request = planner_->find(owner_)) {
        const double remaining_distance = distance(mesh().to_world(location().point), request->goal);
        const bool is_wanted = distance(goal.point, request->goal) <= max(0.5 * remaining_distance, agent.radius);
        const uint64_t waited = planner_->now() - request->started_at;
        if (is_wanted && !request->search.is_finished()) {
            if (waited > kStepsOnOldRoute &&
                distance(request->goal, searched_for_) > 0.5 * remaining_distance + agent.radius)
                has_route_ = false;
            if (!has_route_ && waited >= kStepsBeforeGuessing && waited % kStepsBetweenGuesses == 0)
                take_route(*request);
            return;
        }
        if (is_wanted) take_route(*request);
        planner_->drop(owner_);
    }
    const double drift = distance(goal.point, searched_for_);
    const bool is_urgent = !has_route_ || drift > 0.2 * max(route_left_ - goal.within, 0.1 * agent.radius);
    if (is_urgent ? !budget.is_spent() : searched_revision_ != planner_->revision() && budget.left() > kSpareBudget)
        start_search(goal, is_urgent, budget);
}

void MeshNavigator::find_corners() {
    std::array<unsigned char, kMaxCorners> flags{};
    std::array<dtPolyRef, kMaxCorners> polygons{};
    const auto find = [&] {
        // Detour's corridor would drop corners within a centimetre, which is far for a small crawler.
        std::array<vec3, kMaxCorners> path{};
        int count = 0;
        const auto unbroken =
            std::ranges::find_if(corridor_polygons(), [&](dtPolyRef polygon) { return !mesh().is_valid(polygon); }) -
            corridor_polygons().begin();
        mesh().query.findStraightPath(corridor_->getPos(), corridor_->getTarget(), corridor_->getPath(), int(unbroken),
                                      &path[0].x, flags.data(), polygons.data(), &count, kMaxCorners);
        corner_count_ = 0;
        for (int i = 1; i < count; ++i) {
            if (horizontal_length(path[i] - path[0]) > 0.02 * mesh().agent().radius) {
                if (corner_count_ == 0) beyond_corner_ = polygons[i];
                corners_[corner_count_++] = path[i];
            }
        }
        return unbroken == std::ssize(corridor_polygons()) &&
               (count < kMaxCorners || (flags.back() & DT_STRAIGHTPATH_END) != 0);
    };
    bool sees_end = find();
    if (corner_count_ > 1) {
        // Tile corners put bends in a route where there is no obstacle.
        const vec3 next = corners_[1];
        corridor_->optimizePathVisibility(&next.x, horizontal_length(next - load3(corridor_->getPos())), &mesh().query,
                                          &mesh().filter);
        sees_end = find();
    }
    distance_left_ = sees_end ? 0 : std::numeric_limits<double>::infinity();
    for (int i = 0; i < corner_count_; ++i)
        distance_left_ += horizontal_length(corners_[i] - (i > 0 ? corners_[i - 1] : load3(corridor_->getPos())));
}

MeshNavigator::Advice MeshNavigator::advise(const NavGoal& goal, double slack, WorkBudget& budget) {
    const NavAgent& agent = mesh().agent();
    if (!repair_corridor(budget)) return Advice::kWait;
    if (mesh().is_valid(location().polygon)) plan(goal, budget);
    // The search may have finished a tile, and so replaced the polygon under the crawler.
    if (!mesh().is_valid(location().polygon) || !repair_corridor(budget) || !has_route_) return Advice::kWait;

    find_corners();
    const vec3 gap = mesh().to_local(goal_ground_) - load3(corridor_->getTarget());
    const bool is_last_leg = !link_ && !is_partial_;
    const bool ends_there = horizontal_length(gap) <= goal.within + 1.5 * agent.radius &&
                            abs(gap.y) <= goal.within + agent.height + agent.climb();
    if (is_last_leg && ends_there) distance_left_ -= max(goal.within - horizontal_length(gap), 0.0);
    // The mesh lags behind a moving collider, so a route to the collider may end on its far side.
    if (is_last_leg && ends_there && distance_left_ < 4 * goal.within)
        distance_left_ =
            min(distance_left_, horizontal_length(mesh().to_local(goal.point) - location().point) - goal.within);
    // A moving goal is never reached exactly, because the goal moves on during each stride.
    const double moved = distance(std::exchange(last_goal_, goal.point), goal.point);
    if (is_last_leg && ends_there) slack += moved < goal.within + 2 * agent.radius ? min(1.2 * moved, goal.within) : 0;
    if (corner_count_ > 0 && distance_left_ > slack) return Advice::kContinue;
    if (link_) return Advice::kTakeLink;
    if (is_partial_ || distance(goal.point, searched_for_) > agent.radius) {
        has_route_ = false;
        return Advice::kWait;
    }
    if (ends_there) return Advice::kArrived;
    return searched_revision_ != planner_->revision() || mesh().has_unseen_change() ? Advice::kBlockedSoFar
                                                                                    : Advice::kBlocked;
}

NavLink MeshNavigator::take_link() {
    has_route_ = false;
    NavLink link = link_.value_or(NavLink{});
    link.to = on_ground(mesh().to_local(link.to));
    return link;
}

NavPoint MeshNavigator::nav_point_toward(vec3 end) const {
    vec3 normal;
    std::array<dtPolyRef, 32> crossed{};
    float fraction = 0;
    int count = 0;
    mesh().query.raycast(corridor_->getFirstPoly(), corridor_->getPos(), &end.x, &mesh().filter, &fraction, &normal.x,
                         crossed.data(), &count, int(crossed.size()));
    if (fraction < 1 || count == 0) return {};
    NavPoint nav_point = {crossed[count - 1]};
    mesh().query.closestPointOnPoly(nav_point.polygon, &end.x, &nav_point.point.x, nullptr);
    return nav_point;
}

std::optional<dvec3> MeshNavigator::ground_toward(dvec3 point) const {
    const NavPoint nav_point = nav_point_toward(mesh().to_local(point));
    return nav_point.polygon != 0 ? std::optional(on_ground(nav_point.point)) : std::nullopt;
}

dvec3 MeshNavigator::reach_point(double reach) {
    const vec3 here = load3(corridor_->getPos());
    // The last two strides split the remaining distance, so that neither is tiny.
    const auto length = float(distance_left_ <= 1.05 * reach ? distance_left_
                              : distance_left_ < 1.6 * reach ? distance_left_ / 2
                                                             : reach);
    vec3 along = here;
    float unspent = length;
    for (int i = 0; i < corner_count_ && unspent > 0; ++i) {
        const float leg = horizontal_length(corners_[i] - along);
        along = mix(along, corners_[i], min(unspent / max(leg, 1e-20f), 1.0f));
        unspent -= leg;
    }
    // A stride may cut a corner, unless the cut leads to ground underneath the route.
    const float to_corner = horizontal_length(corners_[0] - here);
    const std::span<const dtPolyRef> route_polygons = this->corridor_polygons();
    if (const NavPoint nav_point = nav_point_toward(along); nav_point.polygon != 0) {
        if (to_corner >= length || corner_count_ == 1 ||
            std::find(std::ranges::find(route_polygons, beyond_corner_), route_polygons.end(), nav_point.polygon) !=
                route_polygons.end())
            return on_ground(nav_point.point);
    }
    // Otherwise the stride goes to the corner, and overshoots a little if the corner is near.
    if (to_corner < 0.7f * length) {
        if (const auto ground = ground_toward(mesh().to_world(mix(here, corners_[0], 0.7f * length / to_corner))))
            return *ground;
    }
    // A ray along the mesh's boundary may count as leaving the mesh, so slide along the surface instead.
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
