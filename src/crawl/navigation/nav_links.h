#pragma once

#include "core/containers.h"
#include "crawl/navigation.h"
#include "crawl/navigation/nav_mesh.h"

namespace ooze::crawl {

/// A link whose ends have been snapped to a mesh.
struct SnappedNavLink {
    NavPoint from, to;
    double width;

    void serialize(Archive& archive) {
        archive("from", from);
        archive("to", to);
        archive("width", width);
    }
};

/// A level's links, indexed by the tiles of one mesh that their ends are near.
class NavLinks {
public:
    void assign(Vector<NavLink> links, const NavMesh& mesh);

    /// Appends the links that start on a polygon or, with `is_arriving`, that end on it. Returns false if the budget
    /// ran out before the tiles at the links' ends were built.
    bool find(dtPolyRef polygon, bool is_arriving, NavMesh& mesh, WorkBudget& budget,
              Vector<SnappedNavLink>& found) const;

    const Vector<NavLink>& all() const { return links_; }
    /// The bounds of the ends of all links.
    const Box<double>& bounds() const { return bounds_; }

private:
    Vector<NavLink> links_;
    std::array<std::multimap<TileKey, int>, 2> by_tile_; ///< link indices by start tile [0] and by end tile [1]
    Box<double> bounds_;
};

} // namespace ooze::crawl
