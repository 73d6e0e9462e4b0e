#pragma once

#include "core/containers.h"
#include "crawl/navigation/nav_mesh.h"

namespace ooze::crawl {

/// Lists a mesh's polygons in order of distance from a point, and builds the tiles that the listing reaches.
class NearestPolygons {
public:
    /// An empty listing to load a snapshot into.
    NearestPolygons() = default;
    NearestPolygons(vec3 point, const TileRange& region, const NavMesh& mesh);

    /// The nearest point of the next polygon. After the last polygon, the result's polygon is 0. Returns nothing if the
    /// budget ran out.
    std::optional<NavPoint> next(NavMesh& mesh, WorkBudget& budget);
    void serialize(Archive& archive);

private:
    /// A polygon or, if `polygon` is 0, a tile that has not been expanded.
    struct Entry {
        float distance;
        dtPolyRef polygon;
        int x, y;

        auto operator<=>(const Entry&) const = default;
        void serialize(auto& archive) {
            archive("distance", distance);
            archive("polygon", polygon);
            archive("x", x);
            archive("y", y);
        }
    };

    void push(const Entry& entry);
    void add_tile(ivec2 tile, const NavMesh& mesh);
    void expand_tile(ivec2 tile, const NavMesh& mesh, WorkBudget& budget);
    NavPoint nearest_point_on(dtPolyRef polygon, const NavMesh& mesh) const;

    vec3 point_{0};
    TileRange region_;
    Vector<Entry> queue_; ///< a min-heap by distance
    OrderedMap<TileKey, bool> is_queued_;
};

} // namespace ooze::crawl
