#pragma once

#include <DetourNavMesh.h>
#include <DetourNavMeshQuery.h>

#include <map>

#include "core/archive.h"
#include "core/parallel.h"
#include "crawl/nav_tile.h"

namespace ooze::crawl {

/// A place on a navigation mesh, in its own frame.
struct Spot {
    dtPolyRef polygon = 0; ///< 0 for none
    vec3 point{0};
};

/// The ground that one size of walker can use. Tiles are built when they are first needed, so a level has no edge.
class NavMesh {
public:
    /// Builds all of a level of ordinary size at once, so that no later step has to.
    NavMesh(const Walker& walker, const Level& level, dvec3 near, Threads& threads);
    /// With no tiles, to be loaded.
    NavMesh(const Walker& walker, const Level& level, Threads& threads);

    const Walker& walker() const { return walker_; }
    vec3 to_local(dvec3 point) const { return point - origin_; }
    dvec3 to_world(vec3 point) const { return origin_ + dvec3(point); }

    /// Within these distances across and up or down.
    Spot nearest(vec3 point, double across, double up);
    /// Builds the tiles beside this one that touch `region`. False if there is no room for them.
    bool surround(const dtMeshTile& tile, const Box<float>& region);
    /// Drops the tiles that a change within this box may bear on.
    void forget(const Box<double>& box);
    /// Drops every tile, if it is so full that a search would have little room.
    void make_room();
    /// Changes when tiles are dropped.
    uint64_t revision() const { return revision_; }
    size_t memory() const;
    void visit(Archive& archive);

    const dtNavMesh& detour() const { return mesh_; }
    dtNavMeshQuery query;
    dtQueryFilter filter;

private:
    using Key = std::pair<int, int>;
    struct Tile {
        std::vector<unsigned char> data;
        dtTileRef ref = 0;

        void visit(Archive& archive) { archive(data, ref); }
    };

    ivec2 tile_at(vec3 point) const;
    /// Those from `first` to `last` that are missing. False if there is no room for them.
    bool build(ivec2 first, ivec2 last);
    /// Detour's own choice would depend on a history that it does not show.
    dtTileRef unused_ref();
    template <class Predicate>
    void drop_if(const Predicate& is_dropped);

    Walker walker_;
    const Level& level_;
    Threads& threads_;
    dvec3 origin_{0};
    std::map<Key, Tile> tiles_;
    dtNavMesh mesh_;              ///< after the tiles, which it points to
    std::vector<uint16_t> salts_; ///< for each of its slots; they tell a tile from those that were there before
    uint64_t revision_ = 1;
};

} // namespace ooze::crawl
