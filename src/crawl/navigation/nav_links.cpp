#include "crawl/navigation/nav_links.h"

namespace ooze::crawl {
namespace {

constexpr double kLinkReach = 3; // agent radii within which a link's end snaps to the mesh

Box<float> around_end(dvec3 end, const NavMesh& mesh) {
    const vec3 reach(kLinkReach * mesh.agent().radius, mesh.agent().height, kLinkReach * mesh.agent().radius);
    return {mesh.to_local(end) - reach, mesh.to_local(end) + reach};
}

} // namespace

void NavLinks::assign(Vector<NavLink> links, const NavMesh& mesh) {
    *this = {};
    links_ = std::move(links);
    for (int number = 0; number < int(links_.size()); ++number) {
        for (int side = 0; const dvec3& end : {links_[number].from, links_[number].to}) {
            mesh.tiles_of(around_end(end, mesh)).for_each([&](ivec2 tile) {
                by_tile_[side].emplace(key_of(tile), number);
            });
            bounds_.include(end);
            ++side;
        }
    }
}

bool NavLinks::find(dtPolyRef polygon, bool is_arriving, NavMesh& mesh, WorkBudget& budget,
                    Vector<SnappedNavLink>& found) const {
    if (links_.empty()) return true;
    const dtMeshTile* tile = nullptr;
    const dtPoly* shape = nullptr;
    mesh.detour().getTileAndPolyByRefUnsafe(polygon, &tile, &shape);
    Box<float> bounds;
    for (int i = 0; i < shape->vertCount; ++i) bounds.include(load3(tile->verts + size_t(3) * shape->verts[i]));
    const NavAgent& agent = mesh.agent();
    const auto snap = [&](dvec3 end) {
        return mesh.nearest(mesh.to_local(end), kLinkReach * agent.radius, agent.height, budget);
    };
    for (auto [entry, end] = by_tile_[is_arriving ? 1 : 0].equal_range({tile->header->x, tile->header->y});
         entry != end; ++entry) {
        const NavLink& link = links_[entry->second];
        if (!around_end(is_arriving ? link.to : link.from, mesh).overlaps(bounds.grown(float(agent.cell())))) continue;
        const std::optional<NavPoint> near = snap(is_arriving ? link.to : link.from);
        if (near && near->polygon != polygon) continue;
        const std::optional<NavPoint> far = near ? snap(is_arriving ? link.from : link.to) : near;
        if (!far) return false;
        if (far->polygon != 0) found.push_back({is_arriving ? *far : *near, is_arriving ? *near : *far, link.width});
    }
    return true;
}

} // namespace ooze::crawl
