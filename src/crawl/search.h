// A* over a navigation mesh. Detour's own search cannot build tiles as it goes, and its links must be under a tile
// long.
#pragma once

#include <DetourNode.h>

#include <optional>

#include "crawl/nav_mesh.h"

namespace ooze::crawl {

/// One way only. See OozeLinkDef.
struct Link {
    dvec3 from, to;
    double width;

    void visit(Archive& archive) { archive(from, to, width); }
};

struct Route {
    std::vector<dtPolyRef> polygons; ///< as far as the first link
    vec3 end{0};                     ///< in the last of them
    std::optional<Link> link;        ///< that starts there
    bool is_cut_short = false;       ///< it was too long, so search again from its end
    double length = 0;               ///< all the way, roughly
};

/// Searches one navigation mesh.
class Search {
public:
    static constexpr int kMaxPolygons = 192; ///< of a route

    Search(const Walker& walker, const Level& level, dvec3 near, Threads& threads);
    /// To be loaded.
    Search(const Walker& walker, const Level& level, Threads& threads);

    /// Links are found on the mesh when they are next needed.
    void set_links(std::vector<Link> links);
    /// Changes whenever a route might.
    uint64_t revision() const { return mesh.revision() + link_changes_; }
    /// To the goal, or as near as there is a way. Takes what it did from `budget`.
    Route find(Spot start, vec3 goal, int& budget);
    void visit(Archive& archive);

    NavMesh mesh;

private:
    struct PlacedLink {
        Spot from, to;
        double width;
    };

    void place_links();
    void expand(dtNode& node);
    void reach(const dtNode& from, Spot to, float cost, bool by_link);
    std::pair<dtNode*, vec3> nearest_to_goal();
    Route route_to(dtNode& last, vec3 end);

    const Level& level_;
    std::vector<Link> links_;
    std::multimap<dtPolyRef, PlacedLink> placed_links_;
    uint64_t link_changes_ = 0, links_placed_at_ = 0;
    dtNodePool nodes_;
    dtNodeQueue open_;
    Spot goal_;
};

} // namespace ooze::crawl
