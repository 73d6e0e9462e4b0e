#pragma once

#include <DetourNavMesh.h>
#include <DetourNavMeshQuery.h>

#include "core/archive.h"
#include "core/containers.h"
#include "core/parallel.h"
#include "crawl/navigation/nav_tile.h"
#include "crawl/navigation/stale_tiles.h"

namespace ooze::crawl {

/// A point on a navigation mesh, in the mesh's local frame.
struct NavPoint {
    dtPolyRef polygon = 0; ///< 0 if the point is on no polygon
    vec3 point{0};

    void serialize(Archive& archive) {
        archive("polygon", polygon);
        archive("point", point);
    }
};

/// The walkable ground for one size of agent. Tiles are built on demand, so a level is unbounded. A tile whose part of
/// the level has changed stays in use until it is rebuilt.
class NavMesh {
public:
    static constexpr int kMaxTiles = 4096; ///< with kMaxPolygonsInTile, the limit of Detour's 32-bit references

    /// Creates a mesh with no tiles. `now` is the world's step count.
    NavMesh(const NavAgent& agent, const Level& level, const uint64_t& now, dvec3 near);

    const NavAgent& agent() const { return agent_; }
    const Level& level() const { return level_; }
    vec3 to_local(dvec3 point) const { return point - origin_; }
    dvec3 to_world(vec3 point) const { return origin_ + dvec3(point); }
    ivec2 tile_at(vec3 point) const;
    /// The tiles that a box touches.
    TileRange tiles_of(const Box<float>& box) const { return {tile_at(box.low), tile_at(box.high)}; }

    /// Builds the missing tiles until the budget is spent. Returns true once all of the tiles exist.
    bool ensure_built(const TileRange& range, WorkBudget& budget);
    bool ensure_built(ivec2 tile, WorkBudget& budget);
    /// Null for a tile that is missing, or has no ground.
    const dtMeshTile* find(ivec2 tile) const { return mesh_.getTileAt(tile.x, tile.y, 0); }
    bool is_valid(dtPolyRef polygon) const { return mesh_.isValidPolyRef(polygon); }
    /// The nearest ground within `across` metres horizontally and `up` metres vertically. Returns nothing if the budget
    /// ran out before the tiles were built.
    std::optional<NavPoint> nearest(vec3 point, double across, double up, WorkBudget& budget);
    /// Like nearest(), but has no budget and gives no polygon; for creating an agent. Returns nothing if there is no
    /// ground.
    std::optional<vec3> nearest_point(vec3 point, double across, double up) const;

    /// Marks the tiles in a box as stale. A sudden change is one that is not part of a steady motion.
    void disturb(const Box<double>& box, bool is_sudden);
    /// Whether the tiles in a box match the level; with `ignores_motion`, steady motion does not count. Tiles that do
    /// not match move to the front of the rebuild order.
    bool is_current(const Box<float>& box, bool ignores_motion) {
        return stale_.is_current(tiles_of(box), box, ignores_motion);
    }
    bool is_stale(ivec2 tile) const { return stale_.has(tile); }
    /// Whether a sudden change has yet to reach the tiles, so that a route may have opened.
    bool has_unseen_change() const { return stale_.has_sudden_change(); }
    /// Call first in each step.
    void start_step(WorkBudget& budget);
    /// Finishes the tile that is being built, and rebuilds stale tiles.
    void refresh(WorkBudget& budget);
    /// Builds the tiles of a level of ordinary size before they are needed, outward from the first agent's start.
    void prebuild(WorkBudget& budget);
    /// Finishes all the work of refresh() and prebuild(), with no budget.
    void build_all(Threads& threads);

    /// Changes when tiles are rebuilt: immediately for a sudden change, and once a second for steady motion.
    uint64_t revision() const { return revision_; }
    size_t memory() const;
    void serialize(Archive& archive);

    const dtNavMesh& detour() const { return mesh_; }
    dtNavMeshQuery query;
    dtQueryFilter filter;

private:
    struct Tile {
        Vector<unsigned char> data;
        dtTileRef ref = 0;
        uint64_t used_at = 0; ///< the last step that used the tile

        uint32_t first_free_link = 0; ///< a copy of dtMeshTile::linksFreeList, for a snapshot

        void serialize(Archive& archive) {
            archive("data", data);
            archive("reference", ref);
            archive("used_at", used_at);
            archive("first_free_link", first_free_link);
        }
    };

    void start_build(ivec2 tile, WorkBudget& budget);
    /// Continues the current build. Returns true once no tile is being built.
    bool finish_build(WorkBudget& budget);
    void install(ivec2 key, Vector<unsigned char> data, WorkBudget& budget);
    /// Drops the least recently used tiles.
    void evict();
    /// The next tile for prebuild() to build.
    std::optional<ivec2> next_to_prebuild();
    /// Picks a free tile reference. Detour's own choice would depend on hidden history that a snapshot cannot save.
    dtTileRef unused_ref();

    NavAgent agent_;
    const Level& level_;
    const uint64_t& now_;
    dvec3 origin_{0};
    OrderedMap<TileKey, Tile> tiles_;
    dtNavMesh mesh_;         ///< declared after `tiles_`, whose data the mesh points to
    Vector<uint16_t> salts_; ///< for each slot; distinguishes a tile from the slot's earlier tiles
    int slots_used_ = 0;
    uint64_t revision_ = 1;
    bool is_revision_due_ = false;
    StaleTiles stale_{now_};
    std::unique_ptr<TileBuild> build_;
    ivec2 building_{0};
    Vector<ivec2> prebuild_queue_; ///< tiles for prebuild(), the next one last
};

} // namespace ooze::crawl
