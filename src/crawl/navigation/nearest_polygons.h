#pragma once

#include "core/containers.h"
#include "crawl/navigation/nav_mesh.h"

namespace ooze::crawl {

/// Lists a mesh's polygons from the nearest to a point outward, and builds the tiles that it comes to.
class NearestPolygons {
public:
    /// To be loaded.
    NearestPolygons() = default;
    NearestPolygons(vec3 point, const TileRange& region, const NavMesh& mesh);

    /// The nearest point of the next polygon. It has no polygon after the last, and is none while it waits for the
    /// budget.
    std::optional<Spot> next(NavMesh& mesh, WorkBudget& budget);
    void serialize(Archive& archive);

private:
    /// A polygon, or with none a tile that has not been looked into.
    struct Entry {
        float distance;
        dtPolyRef polygon;
        int x, y;

        auto operator<=>(const Entry&) const = default;
    };

    void push(const Entry& entry);
    void add_tile(ivec2 tile, const NavMesh& mesh);
    void look_into(ivec2 tile, const NavMesh& mesh, WorkBudget& budget);
    Spot spot_on(dtPolyRef polygon, const NavMesh& mesh) const;

    vec3 point_{0};
    TileRange region_;
    Vector<Entry> queue_; ///< a heap
    OrderedMap<TileKey, bool> is_queued_;
};

} // namespace ooze::crawl
