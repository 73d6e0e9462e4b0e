#include "crawl/search.h"

#include <algorithm>

#include "level/survey.h"

namespace ooze::crawl {
namespace {

constexpr int kMaxNodes = 16384;

/// The point of the way out of a polygon by which it is shortest to go from one place to another.
vec3 best_crossing(const dtMeshTile& tile, const dtPoly& polygon, const dtLink& way, vec3 from, vec3 to) {
    const auto corner = [&](int i) { return load3(tile.verts + size_t(3) * polygon.verts[i % polygon.vertCount]); };
    const vec3 first = corner(way.edge), edge = corner(way.edge + 1) - first;
    const vec2 open = way.side == 0xff ? vec2(0, 1) : vec2(way.bmin, way.bmax) / 255.0f;
    const auto along = [&](vec3 p) { return dot(p - first, edge) / max(dot(edge, edge), 1e-20f); };
    const auto away = [&](vec3 p) { return length(p - first - edge * along(p)); };
    const float share = mix(along(from), along(to), away(from) / max(away(from) + away(to), 1e-20f));
    // Not at the very end, where the polygons that share a corner would all seem as good.
    return first + edge * clamp(share, mix(open.x, open.y, 0.02f), mix(open.x, open.y, 0.98f));
}

} // namespace

Search::Search(const Walker& walker, const Level& level, dvec3 near, Threads& threads)
    : mesh(walker, level, near, threads), level_(level), nodes_(kMaxNodes, kMaxNodes / 8), open_(kMaxNodes) {}

Search::Search(const Walker& walker, const Level& level, Threads& threads)
    : mesh(walker, level, threads), level_(level), nodes_(kMaxNodes, kMaxNodes / 8), open_(kMaxNodes) {}

void Search::visit(Archive& archive) {
    archive(mesh, links_, link_changes_, links_placed_at_);
    std::vector<PlacedLink> placed;
    for (const auto& [polygon, link] : placed_links_) placed.push_back(link);
    archive.records(placed);
    placed_links_.clear();
    for (const PlacedLink& link : placed) placed_links_.insert({link.from.polygon, link});
}

void Search::set_links(std::vector<Link> links) {
    links_ = std::move(links);
    ++link_changes_;
}

void Search::place_links() {
    if (std::exchange(links_placed_at_, revision()) == revision()) return;
    placed_links_.clear();
    const Walker& walker = mesh.walker();
    const auto place = [&](dvec3 end) { return mesh.nearest(mesh.to_local(end), 3 * walker.radius, walker.height); };
    for (const Link& link : links_) {
        const Spot from = place(link.from), to = place(link.to);
        if (from.polygon != 0 && to.polygon != 0) placed_links_.insert({from.polygon, {from, to, link.width}});
    }
}

void Search::reach(const dtNode& from, Spot to, float cost, bool by_link) {
    dtNode* node = nodes_.getNode(to.polygon);
    const float total = cost + distance(to.point, goal_.point);
    if (node == nullptr || (node->flags & DT_NODE_CLOSED) != 0 || (node->flags != 0 && total >= node->total)) return;
    const bool is_new = node->flags == 0;
    store3(to.point, node->pos);
    node->cost = cost, node->total = total;
    node->pidx = nodes_.getNodeIdx(&from);
    node->flags = DT_NODE_OPEN | (by_link ? DT_NODE_PARENT_DETACHED : 0);
    is_new ? open_.push(node) : open_.modify(node);
}

void Search::expand(dtNode& node) {
    const dtMeshTile* tile = nullptr;
    const dtPoly* polygon = nullptr;
    mesh.detour().getTileAndPolyByRefUnsafe(node.id, &tile, &polygon);
    const vec3 here = load3(node.pos);
    for (unsigned i = polygon->firstLink; i != DT_NULL_LINK; i = tile->links[i].next) {
        const vec3 next = best_crossing(*tile, *polygon, tile->links[i], here, goal_.point);
        reach(node, {tile->links[i].ref, next}, node.cost + distance(here, next), false);
    }
    for (auto [entry, end] = placed_links_.equal_range(node.id); entry != end; ++entry) {
        const PlacedLink& link = entry->second;
        reach(node, link.to, node.cost + distance(here, link.from.point) + distance(link.from.point, link.to.point),
              true);
    }
}

std::pair<dtNode*, vec3> Search::nearest_to_goal() {
    std::pair<dtNode*, vec3> best;
    float least = std::numeric_limits<float>::infinity();
    for (int i = 1; i <= nodes_.getNodeCount(); ++i) {
        dtNode* node = nodes_.getNodeAtIdx(i);
        if (distance(load3(node->pos), goal_.point) > least + 2 * mesh.walker().tile()) continue;
        vec3 point;
        mesh.query.closestPointOnPoly(node->id, &goal_.point.x, &point.x, nullptr);
        if (distance(point, goal_.point) < least) least = distance(point, goal_.point), best = {node, point};
    }
    return best;
}

Route Search::route_to(dtNode& last, vec3 end) {
    Route route = {.end = end, .length = last.cost + distance(load3(last.pos), end)};
    for (const dtNode* node = &last; node != nullptr; node = nodes_.getNodeAtIdx(node->pidx)) {
        route.polygons.push_back(node->id);
        if ((node->flags & DT_NODE_PARENT_DETACHED) == 0) continue;
        route.polygons.clear();
        auto entry = placed_links_.lower_bound(nodes_.getNodeAtIdx(node->pidx)->id);
        while (entry->second.to.point != load3(node->pos)) ++entry;
        route.end = entry->second.from.point;
        route.link = {mesh.to_world(route.end), mesh.to_world(entry->second.to.point), entry->second.width};
    }
    std::reverse(route.polygons.begin(), route.polygons.end());
    if (route.polygons.size() > kMaxPolygons) {
        route.polygons.resize(kMaxPolygons);
        route.end = load3(nodes_.findNode(route.polygons.back(), 0)->pos);
        route.link.reset();
        route.is_cut_short = true;
    }
    return route;
}

Route Search::find(Spot start, vec3 goal, int& budget) {
    constexpr int kCostOfStarting = 8;
    const Walker& walker = mesh.walker();
    place_links();
    goal_ = mesh.nearest(goal, 1.5 * walker.radius, walker.height + walker.climb());
    if (goal_.polygon == 0) goal_.point = goal;
    // Making room for those tiles may have dropped others.
    if (!mesh.detour().isValidPolyRef(start.polygon) || links_placed_at_ != revision()) return {};

    // Beyond this there is only open floor, and no reason to go there.
    Box<double> level = rough_bounds(level_);
    for (const vec3& end : {start.point, goal}) level.include(mesh.to_world(end));
    for (const Link& link : links_) level.include(link.from), level.include(link.to);
    const Box<float> region =
        Box<float>{mesh.to_local(level.low), mesh.to_local(level.high)}.grown(4 * float(walker.radius));

    nodes_.clear(), open_.clear();
    dtNode* node = nodes_.getNode(start.polygon);
    store3(start.point, node->pos);
    open_.push(node);
    bool has_room = true;
    for (budget -= kCostOfStarting; !open_.empty() && has_room; --budget) {
        node = open_.pop();
        node->flags = (node->flags & DT_NODE_PARENT_DETACHED) | DT_NODE_CLOSED;
        if (node->id == goal_.polygon) return route_to(*node, goal_.point);
        has_room = mesh.surround(*mesh.detour().getTileByRef(node->id), region) && nodes_.getNodeCount() < kMaxNodes;
        expand(*node);
    }
    const auto [nearest, end] = nearest_to_goal();
    Route route = route_to(*nearest, end);
    route.is_cut_short = route.is_cut_short || (!has_room && route.length > walker.tile());
    return route;
}

} // namespace ooze::crawl
