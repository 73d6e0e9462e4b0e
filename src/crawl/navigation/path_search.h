// A* over a navigation mesh. Detour's own search cannot build tiles as it goes, and its links must be under a tile
// long.
#pragma once

#include "crawl/navigation/nav_links.h"
#include "crawl/navigation/nearest_polygons.h"
#include "crawl/navigation/search_tree.h"

namespace ooze::crawl {

struct Route {
    static constexpr int kMaxPolygons = 192;

    Vector<dtPolyRef> polygons; ///< as far as the first link; some may have been replaced since they were reached
    vec3 end{0};                ///< in the last of them
    std::optional<Link> link;   ///< that starts there
    bool is_cut_short = false;  ///< it is not the whole way, so search again from its end
    double length = 0;          ///< all the way, roughly

    void serialize(Archive& archive) { archive(polygons, end, link, is_cut_short, length); }
};

/// One search for the way to a goal, or to the nearest place that there is a way to. It can stop and go on.
///
/// Its target is the polygon nearest to the goal. While A* makes no headway, a second search floods backward from the
/// target. If that flood ends without meeting A*, its polygons are cut off from the start, and the nearest of the rest
/// becomes the target. So an unreachable goal costs about as much as the smaller side of what cuts it off.
class PathSearch {
public:
    /// To be loaded.
    PathSearch() = default;
    /// With `goal.polygon`, it takes that for its target.
    PathSearch(Spot start, Spot goal, const NavMesh& mesh, const NavLinks& links);

    /// Searches until the budget is spent. True once route() is final.
    bool advance(NavMesh& mesh, const NavLinks& links, WorkBudget& budget);
    bool is_finished() const { return is_finished_; }
    /// Until it is finished, this leads to the nearest place found so far.
    Route route(const NavMesh& mesh) const;
    /// Whether the route so far leads straight toward the goal for over a tile, so that it is safe to set out on.
    bool has_clear_start(const NavMesh& mesh) const;
    size_t memory() const { return forward_.memory() + backward_.memory(); }
    void serialize(Archive& archive);

private:
    enum class Outcome { kGoesOn, kWaits, kIsOver };

    Outcome choose_target(NavMesh& mesh, WorkBudget& budget);
    void set_target(Spot target, WorkBudget& budget);
    Outcome search_forward(NavMesh& mesh, const NavLinks& links, WorkBudget& budget);
    Outcome search_backward(NavMesh& mesh, const NavLinks& links, WorkBudget& budget);
    /// Offers a node's neighbours to its tree, and closes it. False while it waits for their tiles.
    bool expand(SearchTree& tree, int node, NavMesh& mesh, const NavLinks& links, WorkBudget& budget);
    bool provide_neighbours(dtPolyRef polygon, NavMesh& mesh, WorkBudget& budget) const;
    float priority_in(const SearchTree& tree, const SearchTree::Node& node) const;
    void end_nearest_to_goal(const NavMesh& mesh, WorkBudget& budget);

    vec3 start_{0}, goal_{0};
    TileRange region_; ///< beyond it there is only open floor, and no reason to go there
    Spot target_;
    std::optional<NearestPolygons> candidates_; ///< for the target, once the ground under the goal has failed
    SearchTree forward_, backward_;
    Vector<PlacedLink> links_;  ///< that nodes name
    bool is_connected_ = false; ///< the two searches have met
    int backward_credit_ = 0;   ///< forward expansions that made no headway, and have not been matched backward
    int best_ = 0;              ///< the forward node nearest to the target; at the end, the route's last
    vec3 end_{0};
    int tiles_entered_ = 0;
    bool is_finished_ = false, has_given_up_ = false;
};

} // namespace ooze::crawl
