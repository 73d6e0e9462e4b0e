// A* over a navigation mesh. Detour's own search cannot build tiles on demand, and its off-mesh links must be shorter
// than a tile.
#pragma once

#include "crawl/navigation/nav_links.h"
#include "crawl/navigation/nearest_polygons.h"
#include "crawl/navigation/search_tree.h"

namespace ooze::crawl {

struct NavRoute {
    static constexpr int kMaxPolygons = 192;

    Vector<dtPolyRef> polygons;  ///< up to the first link; some may have been rebuilt since the search
    vec3 end{0};                 ///< the end point, in the last polygon
    std::optional<NavLink> link; ///< the link that starts at `end`, if any
    bool is_partial = false;     ///< the route is partial, so search again from its end
    double length = 0;           ///< approximate length of the whole route, in metres
};

/// A resumable search for a route to a goal, or to the reachable point nearest to the goal.
/// The target is the polygon nearest to the goal. While A* makes no progress, a second search floods backward from the
/// target. If the flood ends without meeting A*, the flooded polygons are unreachable, and the nearest remaining
/// polygon becomes the target. An unreachable goal therefore costs about as much as the smaller side of the barrier.
class PathSearch {
public:
    /// An empty search to load a snapshot into.
    PathSearch() = default;
    /// If `goal.polygon` is not 0, that polygon is the target.
    PathSearch(NavPoint start, NavPoint goal, const NavMesh& mesh, const NavLinks& links);

    /// Searches until the budget is spent. Returns true once route() is final.
    bool advance(NavMesh& mesh, const NavLinks& links, WorkBudget& budget);
    bool is_finished() const { return is_finished_; }
    /// Until the search finishes, the route leads to the nearest point found so far.
    NavRoute route(const NavMesh& mesh) const;
    /// Whether the route so far leads straight toward the goal for over a tile, so that a crawler can safely start on
    /// it.
    bool has_clear_start(const NavMesh& mesh) const;
    size_t memory() const { return forward_.memory() + backward_.memory(); }
    void serialize(Archive& archive);

private:
    enum class Outcome { kContinue, kOutOfBudget, kExhausted };

    Outcome choose_target(NavMesh& mesh, WorkBudget& budget);
    void set_target(NavPoint target, WorkBudget& budget);
    Outcome search_forward(NavMesh& mesh, const NavLinks& links, WorkBudget& budget);
    Outcome search_backward(NavMesh& mesh, const NavLinks& links, WorkBudget& budget);
    /// Offers a node's neighbours to the tree, and closes the node. Returns false if the budget ran out before the
    /// neighbours' tiles were built.
    bool expand(SearchTree& tree, int node, NavMesh& mesh, const NavLinks& links, WorkBudget& budget);
    bool ensure_neighbours_built(dtPolyRef polygon, NavMesh& mesh, WorkBudget& budget) const;
    float priority_in(const SearchTree& tree, const SearchTree::Node& node) const;
    void end_nearest_to_goal(const NavMesh& mesh, WorkBudget& budget);

    vec3 start_{0}, goal_{0};
    TileRange region_; ///< the tiles to search; only open floor lies outside them
    NavPoint target_;
    std::optional<NearestPolygons> candidates_; ///< further targets, once the ground under the goal has failed
    SearchTree forward_, backward_;
    Vector<SnappedNavLink> links_; ///< indexed by SearchTree::Node::link
    bool is_connected_ = false;    ///< the forward and backward searches have met
    int backward_credit_ = 0;      ///< forward expansions without progress, not yet matched by backward ones
    int best_ = 0;                 ///< the forward node nearest to the target; finally, the route's last node
    vec3 end_{0};
    int tiles_entered_ = 0;
    bool is_finished_ = false, has_given_up_ = false;
};

} // namespace ooze::crawl
