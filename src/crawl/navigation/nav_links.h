#pragma once

#include "core/containers.h"
#include "crawl/navigation/nav_mesh.h"

namespace ooze::crawl {

/// One way only. See OozeLinkDef.
struct Link {
    dvec3 from, to;
    double width;

    void serialize(Archive& archive) { archive(from, to, width); }
};

/// A link whose ends have been found on a mesh.
struct PlacedLink {
    Spot from, to;
    double width;

    void serialize(Archive& archive) { archive(from, to, width); }
};

/// A level's links, found by the tiles of one mesh that their ends are near.
class NavLinks {
public:
    void assign(Vector<Link> links, const NavMesh& mesh);

    /// Appends the links that start on a polygon, or with `is_arriving` those that end there. False while the tiles at
    /// their ends wait for the budget.
    bool find(dtPolyRef polygon, bool is_arriving, NavMesh& mesh, WorkBudget& budget, Vector<PlacedLink>& found) const;

    const Vector<Link>& all() const { return links_; }
    /// Of all of their ends.
    const Box<double>& bounds() const { return bounds_; }

private:
    Vector<Link> links_;
    std::array<std::multimap<TileKey, int>, 2> by_tile_; ///< of their starts, and of their ends
    Box<double> bounds_;
};

} // namespace ooze::crawl
