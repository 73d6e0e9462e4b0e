#include "crawl/navigation/path_search.h"

#include <algorithm>

namespace ooze::crawl {
namespace {

constexpr int kMaxNodes = 65'536;
constexpr int kMaxTilesEntered = NavMesh::kMaxTiles * 3 / 4; // with more, a search would evict its own tiles
constexpr int kExpansionCost = 350;                          // ns
constexpr int kForwardPerBackward = 2;

/// The point on a polygon's portal that gives the shortest path from `from` to `to`.
vec3 best_crossing(const dtMeshTile& tile, const dtPoly& polygon, const dtLink& portal, vec3 from, vec3 to) {
    const auto corner = [&](int i) { return load3(tile.verts + size_t(3) * polygon.verts[i % polygon.vertCount]); };
    const vec3 first = corner(portal.edge), edge = corner(portal.edge + 1) - first;
    const vec2 open = portal.side == 0xff ? vec2(0, 1) : vec2(portal.bmin, portal.bmax) / 255.0f;
    const auto along = [&](vec3 p) { return dot(p - first, edge) / max(dot(edge, edge), 1e-20f); };
    const auto away = [&](vec3 p) { return length(p - first - edge * along(p)); };
    const float fraction = mix(along(from), along(to), away(from) / max(away(from) + away(to), 1e-20f));
    // The point stays off the portal's ends, where all polygons that share the corner would tie.
    return first + edge * clamp(fraction, mix(open.x, open.y, 0.02f), mix(open.x, open.y, 0.98f));
}

/// The world-space bounds of everything that a search from `start` to `goal` needs to enter.
Box<double> search_bounds(dvec3 start, dvec3 goal, const NavMesh& mesh, const NavLinks& links) {
    Box<double> bounds = mesh.level().extent();
    bounds.include(links.bounds());
    bounds.include(start);
    Vector<std::pair<dvec3, dvec3>> planes;
    for (const Collider& plane : mesh.level().planes()) {
        if ((plane.layers.own & mesh.agent().mask) == 0) continue;
        const dvec3 normal = round(plane.orientation * dvec3(0, 1, 0));
        if (normal.y > 0) bounds.include(dvec3(goal.x, plane.position.y, goal.z));
        planes.emplace_back(plane.position, normal);
    }
    for (const auto& [point, normal] : planes) {
        bounds.low = mix(bounds.low, max(bounds.low, point), greaterThan(normal, dvec3(0)));
        bounds.high = mix(bounds.high, min(bounds.high, point), lessThan(normal, dvec3(0)));
    }
    bounds.include(start);
    return bounds.grown(4 * mesh.agent().radius);
}

} // namespace

PathSearch::PathSearch(NavPoint start, NavPoint goal, const NavMesh& mesh, const NavLinks& links)
    : start_(start.point) {
    const Box<double> bounds = search_bounds(mesh.to_world(start.point), mesh.to_world(goal.point), mesh, links);
    const Box<float> local = {mesh.to_local(bounds.low), mesh.to_local(bounds.high)};
    region_ = mesh.tiles_of(local);
    goal_ = target_.point = clamp(goal.point, local.low, local.high);
    forward_.offer({start.polygon, start.point, 0}, 0);
    WorkBudget unused = WorkBudget::unlimited();
    if (goal.polygon != 0) set_target(goal, unused);
}

float PathSearch::priority_in(const SearchTree& tree, const SearchTree::Node& node) const {
    // The backward search needs no shortest path, so it heads greedily for the start.
    return &tree == &forward_ ? node.cost + distance(node.point, target_.point) : distance(node.point, start_);
}

void PathSearch::set_target(NavPoint target, WorkBudget& budget) {
    target_ = target;
    const int reached = forward_.find(target.polygon);
    is_connected_ = reached >= 0;
    if (is_connected_) forward_.reopen(reached, 0);
    forward_.reprioritize([&](const SearchTree::Node& node) { return priority_in(forward_, node); });
    backward_.offer({target.polygon, target.point, 0}, 0);
    budget.spend(10 * forward_.size());
}

PathSearch::Outcome PathSearch::choose_target(NavMesh& mesh, WorkBudget& budget) {
    const NavAgent& agent = mesh.agent();
    const std::optional<NavPoint> found =
        candidates_ ? candidates_->next(mesh, budget)
                    : mesh.nearest(goal_, 1.5 * agent.radius, agent.height + agent.climb(), budget);
    if (!found) return Outcome::kOutOfBudget;
    if (found->polygon == 0 && candidates_) return Outcome::kExhausted;
    if (found->polygon != 0 && backward_.find(found->polygon) < 0)
        set_target(*found, budget);
    else if (!candidates_)
        candidates_.emplace(goal_, region_, mesh);
    return Outcome::kContinue;
}

bool PathSearch::ensure_neighbours_built(dtPolyRef polygon, NavMesh& mesh, WorkBudget& budget) const {
    // Ordered by Detour's side number divided by two.
    constexpr std::array<ivec2, 4> kSides = {{{1, 0}, {0, 1}, {-1, 0}, {0, -1}}};
    const dtMeshTile* tile = nullptr;
    const dtPoly* shape = nullptr;
    mesh.detour().getTileAndPolyByRefUnsafe(polygon, &tile, &shape);
    const ivec2 own(tile->header->x, tile->header->y);
    std::array<bool, 4> is_open{};
    for (int edge = 0; edge < shape->vertCount; ++edge) {
        if ((shape->neis[edge] & DT_EXT_LINK) != 0) is_open[shape->neis[edge] / 2 % 4] = true;
    }
    for (int side = 0; side < 4; ++side) {
        const ivec2 next = own + kSides[side];
        if (is_open[side] && region_.holds(next) && !mesh.ensure_built(next, budget)) return false;
    }
    return true;
}

bool PathSearch::expand(SearchTree& tree, int number, NavMesh& mesh, const NavLinks& links, WorkBudget& budget) {
    const SearchTree::Node node = tree[number];
    const bool is_forward = &tree == &forward_;
    const auto offer = [&](const SearchTree::Node& next) { tree.offer(next, priority_in(tree, next)); };
    budget.spend(kExpansionCost);
    Vector<SnappedNavLink> placed;
    if (mesh.is_valid(node.polygon) && !ensure_neighbours_built(node.polygon, mesh, budget)) return false;
    if (mesh.is_valid(node.polygon) && !links.find(node.polygon, !is_forward, mesh, budget, placed)) return false;
    tree.close(number);
    if (!mesh.is_valid(node.polygon)) {
        // The node's tile has been rebuilt. The search re-enters the new tile from the node's last ancestor that is
        // still valid.
        int before = node.parent;
        while (before >= 0 && !mesh.is_valid(tree[before].polygon)) before = tree[before].parent;
        if (before >= 0) tree.reopen(before, priority_in(tree, tree[before]));
        has_given_up_ = has_given_up_ || (before < 0 && is_forward);
        return true;
    }
    const dtMeshTile* tile = nullptr;
    const dtPoly* polygon = nullptr;
    mesh.detour().getTileAndPolyByRefUnsafe(node.polygon, &tile, &polygon);
    if (tile->polys == polygon) ++tiles_entered_;
    for (unsigned i = polygon->firstLink; i != DT_NULL_LINK; i = tile->links[i].next) {
        const vec3 next =
            best_crossing(*tile, *polygon, tile->links[i], node.point, is_forward ? target_.point : start_);
        offer({tile->links[i].ref, next, node.cost + distance(node.point, next), number});
    }
    for (const SnappedNavLink& link : placed) {
        const NavPoint& far = is_forward ? link.to : link.from;
        offer({far.polygon, far.point,
               node.cost + distance(node.point, link.from.point) + distance(link.from.point, link.to.point), number,
               int(links_.size())});
        links_.push_back(link);
    }
    return true;
}

PathSearch::Outcome PathSearch::search_forward(NavMesh& mesh, const NavLinks& links, WorkBudget& budget) {
    const int node = forward_.next();
    if (node < 0) return Outcome::kExhausted;
    if (forward_[node].polygon == target_.polygon) {
        best_ = node;
        end_ = target_.point;
        is_finished_ = true;
        has_given_up_ = false;
        return Outcome::kContinue;
    }
    if (!expand(forward_, node, mesh, links, budget)) return Outcome::kOutOfBudget;
    if (distance(forward_[node].point, target_.point) < distance(forward_[best_].point, target_.point))
        best_ = node;
    else if (!is_connected_)
        ++backward_credit_;
    return Outcome::kContinue;
}

PathSearch::Outcome PathSearch::search_backward(NavMesh& mesh, const NavLinks& links, WorkBudget& budget) {
    const int node = backward_.next();
    if (node < 0) {
        target_.polygon = 0;
        return Outcome::kContinue;
    }
    is_connected_ = forward_.find(backward_[node].polygon) >= 0;
    if (!is_connected_ && !expand(backward_, node, mesh, links, budget)) return Outcome::kOutOfBudget;
    backward_credit_ = is_connected_ ? 0 : backward_credit_ - kForwardPerBackward;
    return Outcome::kContinue;
}

void PathSearch::end_nearest_to_goal(const NavMesh& mesh, WorkBudget& budget) {
    float min_distance = std::numeric_limits<float>::infinity();
    for (int node = 0; node < forward_.size(); ++node)
        min_distance = min(min_distance, distance(forward_[node].point, goal_));
    // No polygon is wider than its tile's diagonal.
    const float furthest = min_distance + 1.5f * float(mesh.agent().tile());
    min_distance = std::numeric_limits<float>::infinity();
    best_ = 0;
    end_ = start_;
    for (int node = 0; node < forward_.size(); ++node) {
        if (distance(forward_[node].point, goal_) > furthest) continue;
        vec3 point = forward_[node].point;
        mesh.query.closestPointOnPoly(forward_[node].polygon, &goal_.x, &point.x, nullptr);
        budget.spend(100);
        if (distance(point, goal_) >= min_distance) continue;
        min_distance = distance(point, goal_);
        best_ = node;
        end_ = point;
    }
    budget.spend(5 * forward_.size());
    is_finished_ = true;
}

bool PathSearch::advance(NavMesh& mesh, const NavLinks& links, WorkBudget& budget) {
    while (!is_finished_ && !budget.is_spent()) {
        if (target_.polygon != 0 && !mesh.is_valid(target_.polygon)) {
            // Polygons that were found unreachable may be reachable now.
            target_.polygon = 0;
            candidates_.reset();
            backward_ = {};
        }
        const bool is_too_large = forward_.size() + backward_.size() > kMaxNodes || tiles_entered_ > kMaxTilesEntered;
        has_given_up_ = has_given_up_ || is_too_large;
        const Outcome outcome = is_too_large                              ? Outcome::kExhausted
                                : target_.polygon == 0                    ? choose_target(mesh, budget)
                                : backward_credit_ >= kForwardPerBackward ? search_backward(mesh, links, budget)
                                                                          : search_forward(mesh, links, budget);
        if (outcome == Outcome::kOutOfBudget) break;
        if (outcome == Outcome::kExhausted) end_nearest_to_goal(mesh, budget);
    }
    return is_finished_;
}

bool PathSearch::has_clear_start(const NavMesh& mesh) const {
    const SearchTree::Node& best = forward_[best_];
    return best.cost > mesh.agent().tile() &&
           best.cost + distance(best.point, goal_) < 1.001f * distance(start_, goal_);
}

NavRoute PathSearch::route(const NavMesh& mesh) const {
    const vec3 end = is_finished_ ? end_ : forward_[best_].point;
    NavRoute route = {.end = end, .length = forward_[best_].cost + distance(forward_[best_].point, end)};
    route.is_partial = !is_finished_ || (has_given_up_ && route.length > mesh.agent().tile());
    Vector<int> nodes;
    for (int node = best_; node >= 0; node = forward_[node].parent) nodes.push_back(node);
    for (auto node = nodes.rbegin(); node != nodes.rend(); ++node) {
        const SearchTree::Node& next = forward_[*node];
        if (next.link >= 0) {
            const SnappedNavLink& link = links_.at(next.link);
            route.end = link.from.point;
            route.link = {mesh.to_world(route.end), mesh.to_world(next.point), link.width};
            break;
        }
        route.polygons.push_back(next.polygon);
        if (route.polygons.size() == NavRoute::kMaxPolygons && *node != best_) {
            route.end = next.point;
            route.is_partial = true;
            break;
        }
    }
    return route;
}

void PathSearch::serialize(Archive& archive) {
    archive("start", start_);
    archive("goal", goal_);
    archive("region", region_);
    archive("target", target_);
    archive("candidates", candidates_);
    archive("forward", forward_);
    archive("backward", backward_);
    archive("links", links_);
    archive("is_connected", is_connected_);
    archive("backward_credit", backward_credit_);
    archive("best", best_);
    archive("end", end_);
    archive("tiles_entered", tiles_entered_);
    archive("is_finished", is_finished_);
    archive("has_given_up", has_given_up_);
    archive.expect(best_ >= 0 && best_ < forward_.size());
}

} // namespace ooze::crawl
