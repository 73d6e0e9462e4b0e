#pragma once

#include <DetourNavMesh.h>
#include <DetourNavMeshQuery.h>

#include "core/archive.h"
#include "core/containers.h"
#include "core/parallel.h"
#include "crawl/navigation/nav_tile.h"
#include "crawl/navigation/stale_tiles.h"

namespace ooze::crawl {

/// A place on a navigation mesh, in its own frame.
struct Spot {
    dtPolyRef polygon = 0; ///< 0 for none
    vec3 point{0};

    void serialize(Archive& archive) { archive(polygon, point); }
};

/// The ground that one size of walker can use. Tiles are built when they are first needed, so a level has no edge. A
/// tile that the level has changed under stays in use until it has been built again.
class NavMesh {
public:
    static constexpr int kMaxTiles = 4096; ///< with the polygons in each, all that Detour's 32-bit names can tell apart

    /// It has no tiles yet. `now` is the world's count of steps.
    NavMesh(const Walker& walker, const Level& level, const uint64_t& now, dvec3 near);

    const Walker& walker() const { return walker_; }
    const Level& level() const { return level_; }
    vec3 to_local(dvec3 point) const { return point - origin_; }
    dvec3 to_world(vec3 point) const { return origin_ + dvec3(point); }
    ivec2 tile_at(vec3 point) const;
    /// The tiles that a box touches.
    TileRange tiles_of(const Box<float>& box) const { return {tile_at(box.low), tile_at(box.high)}; }

    /// Builds these tiles, as far as the budget goes. True once they are all there.
    bool provide(const TileRange& range, WorkBudget& budget);
    bool provide(ivec2 tile, WorkBudget& budget);
    /// Null for a tile that is missing, or has no ground.
    const dtMeshTile* find(ivec2 tile) const { return mesh_.getTileAt(tile.x, tile.y, 0); }
    bool is_valid(dtPolyRef polygon) const { return mesh_.isValidPolyRef(polygon); }
    /// The nearest ground within these distances across and up or down. None while its tiles wait for the budget.
    std::optional<Spot> nearest(vec3 point, double across, double up, WorkBudget& budget);
    /// The same at once, with no polygon, for a walker that is being made. None if there is no ground.
    std::optional<vec3> nearest_point(vec3 point, double across, double up) const;

    /// The level has changed within this box. A sudden change is one that is not part of a steady motion.
    void disturb(const Box<double>& box, bool is_sudden);
    /// Whether the tiles show the level as it is within this box, or with `ignores_motion` as it is but for steady
    /// motion. If they do not, they are the next to be built again.
    bool is_current(const Box<float>& box, bool ignores_motion) {
        return stale_.is_current(tiles_of(box), box, ignores_motion);
    }
    bool is_stale(ivec2 tile) const { return stale_.has(tile); }
    /// Whether a sudden change has yet to reach the tiles, so that a way may have opened.
    bool has_unseen_change() const { return stale_.has_sudden_change(); }
    /// First in each step.
    void start_step(WorkBudget& budget);
    /// Finishes the tile that is being built, and builds stale ones again.
    void refresh(WorkBudget& budget);
    /// Builds a level of ordinary size before it is needed, outward from where the first walker was made.
    void build_ahead(WorkBudget& budget);
    /// Does at once all that refresh() and build_ahead() have left to do.
    void build_all(Threads& threads);

    /// Changes when tiles are built again: at once for a sudden change, and once a second for steady motion.
    uint64_t revision() const { return revision_; }
    size_t memory() const;
    /// `serialize_work` is for the caller's own work in progress, which is stored along with this mesh's.
    void serialize(Archive& archive, const std::function<void(Archive&)>& serialize_work);

    const dtNavMesh& detour() const { return mesh_; }
    dtNavMeshQuery query;
    dtQueryFilter filter;

private:
    struct Tile {
        Vector<unsigned char> data;
        dtTileRef ref = 0;
        uint64_t used_at = 0; ///< the step

        void serialize(Archive& archive) { archive(data, ref); }
    };

    void start_build(ivec2 tile, WorkBudget& budget);
    /// True once no tile is being built.
    bool finish_build(WorkBudget& budget);
    void install(ivec2 key, Vector<unsigned char> data, WorkBudget& budget);
    /// Drops the tiles that have gone unused for longest.
    void evict();
    /// The next tile that build_ahead() has to build.
    std::optional<ivec2> next_ahead();
    /// Detour's own choice would depend on a history that it does not show.
    dtTileRef unused_ref();
    void serialize_progress(Archive& archive);

    Walker walker_;
    const Level& level_;
    const uint64_t& now_;
    dvec3 origin_{0};
    OrderedMap<TileKey, Tile> tiles_;
    dtNavMesh mesh_;         ///< after the tiles, which it points to
    Vector<uint16_t> salts_; ///< for each of its slots; they tell a tile from those that were there before
    int slots_used_ = 0;
    uint64_t revision_ = 1;
    bool is_revision_due_ = false;
    StaleTiles stale_{now_};
    std::unique_ptr<TileBuild> build_;
    ivec2 building_{0};
    Vector<ivec2> ahead_; ///< the last is the next
};

} // namespace ooze::crawl
