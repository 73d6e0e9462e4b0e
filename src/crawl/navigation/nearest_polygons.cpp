#include "crawl/navigation/nearest_polygons.h"

#include <algorithm>

namespace ooze::crawl {

NearestPolygons::NearestPolygons(vec3 point, const TileRange& region, const NavMesh& mesh)
    : point_(point), region_(region) {
    add_tile(clamp(mesh.tile_at(point), region.first, region.last), mesh);
}

void NearestPolygons::push(const Entry& entry) {
    queue_.push_back(entry);
    std::ranges::push_heap(queue_, std::greater());
}

void NearestPolygons::add_tile(ivec2 tile, const NavMesh& mesh) {
    if (!region_.holds(tile) || std::exchange(is_queued_[key_of(tile)], true)) return;
    const auto side = float(mesh.agent().tile());
    const vec2 point(point_.x, point_.z);
    push({distance(point, clamp(point, vec2(tile) * side, vec2(tile + 1) * side)), 0, tile.x, tile.y});
}

NavPoint NearestPolygons::nearest_point_on(dtPolyRef polygon, const NavMesh& mesh) const {
    NavPoint nav_point = {polygon};
    mesh.query.closestPointOnPoly(polygon, &point_.x, &nav_point.point.x, nullptr);
    return nav_point;
}

void NearestPolygons::expand_tile(ivec2 tile, const NavMesh& mesh, WorkBudget& budget) {
    for (const ivec2 step : {ivec2(1, 0), ivec2(-1, 0), ivec2(0, 1), ivec2(0, -1)}) add_tile(tile + step, mesh);
    const dtMeshTile* ground = mesh.find(tile);
    const int polygons = ground != nullptr ? ground->header->polyCount : 0;
    for (int i = 0; i < polygons; ++i) {
        const dtPolyRef polygon = mesh.detour().getPolyRefBase(ground) | dtPolyRef(i);
        push({distance(nearest_point_on(polygon, mesh).point, point_), polygon, 0, 0});
    }
    budget.spend(500 + 200 * polygons);
}

// Best-first search. The heap holds both polygons and tiles (polygon 0). No polygon is nearer than its tile, so
// polygons leave the heap in order of distance.
std::optional<NavPoint> NearestPolygons::next(NavMesh& mesh, WorkBudget& budget) {
    while (!queue_.empty()) {
        const Entry entry = queue_[0];
        const ivec2 tile(entry.x, entry.y);
        if (budget.is_spent() || (entry.polygon == 0 && !mesh.ensure_built(tile, budget))) return {};
        std::ranges::pop_heap(queue_, std::greater());
        queue_.pop_back();
        budget.spend(200);
        if (entry.polygon == 0)
            expand_tile(tile, mesh, budget);
        else if (mesh.is_valid(entry.polygon))
            return nearest_point_on(entry.polygon, mesh);
    }
    return NavPoint{};
}

void NearestPolygons::serialize(Archive& archive) {
    archive("point", point_);
    archive("region", region_);
    archive("is_queued", is_queued_);
    archive.streams("queue", queue_);
}

} // namespace ooze::crawl
