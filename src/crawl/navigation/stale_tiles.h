#pragma once

#include <optional>

#include "core/archive.h"
#include "core/containers.h"
#include "crawl/navigation/tile_range.h"
#include "crawl/work_budget.h"

namespace ooze::crawl {

/// The tiles of a navigation mesh that no longer match the level, and the order in which to rebuild them.
class StaleTiles {
public:
    /// `now` is the world's step count.
    explicit StaleTiles(const uint64_t& now) : now_(now) {}

    /// `changed` is in the mesh's frame. See NavMesh::disturb().
    void add(ivec2 tile, const Box<float>& changed, bool is_sudden);
    /// Call when a build of the tile has just copied the level.
    void note_started(ivec2 tile);
    /// Call when a build finishes. Returns whether the build included a sudden change.
    bool note_built(ivec2 tile, bool is_rebuilt);
    void forget(ivec2 tile);

    bool has(ivec2 tile) const { return changes_.contains(key_of(tile)) || is_building(tile); }
    /// See NavMesh::is_current().
    bool is_current(const TileRange& range, const Box<float>& box, bool ignores_motion);
    bool has_sudden_change() const;
    std::optional<ivec2> most_urgent(WorkBudget& budget) const;
    Vector<ivec2> tiles() const;
    void serialize(Archive& archive) {
        archive("changes", changes_);
        archive("building", building_);
        archive("rebuilt_at", rebuilt_at_);
        archive("last_sudden_at", last_sudden_at_);
    }

private:
    struct Change {
        Box<float> box;
        uint64_t since = 0;      ///< the step in which the tile became stale
        bool is_sudden = false;  ///< false for a tile that changes constantly
        bool is_awaited = false; ///< an agent is standing still until the tile is rebuilt

        void serialize(Archive& archive) {
            archive("box", box);
            archive("since", since);
            archive("is_sudden", is_sudden);
            archive("is_awaited", is_awaited);
        }
    };

    struct Build {
        ivec2 tile{0};
        Change change; ///< the change that the build includes

        void serialize(Archive& archive) {
            archive("tile", tile);
            archive("change", change);
        }
    };

    bool is_building(ivec2 tile) const { return building_ && building_->tile == tile; }
    bool was_rebuilt_within(ivec2 tile, uint64_t steps) const;

    const uint64_t& now_;
    OrderedMap<TileKey, Change> changes_;
    std::optional<Build> building_;
    OrderedMap<TileKey, uint64_t> rebuilt_at_, last_sudden_at_; ///< step numbers, for each tile
};

} // namespace ooze::crawl
