#pragma once

#include <memory>

#include "crawl/nav_agent.h"
#include "crawl/work_budget.h"
#include "level/level_column.h"

struct dtNavMeshCreateParams;

namespace ooze::crawl {

inline constexpr int kMaxPolygonsInTile = 1024;

/// Builds one tile of a Detour mesh with Recast, in time slices, from a copy of the level taken when the build began.
class TileBuild {
public:
    /// A square of the ground, in cells from a mesh's origin.
    struct Square {
        ivec2 first;
        int side;
    };

    TileBuild(const Level& level, const NavAgent& agent, dvec3 origin, Square square, WorkBudget& budget);
    /// An empty build to load a snapshot into.
    explicit TileBuild(const NavAgent& agent);
    ~TileBuild();
    TileBuild(const TileBuild&) = delete;
    TileBuild& operator=(const TileBuild&) = delete;

    /// Runs slices while the budget has room for them. Returns true once the tile is finished.
    bool advance(WorkBudget& budget);
    /// Runs the next slice if that slice needs a whole step's budget. Call first in a step.
    void run_large_slice(WorkBudget& budget);
    /// The finished tile's data, which is empty if the tile has no ground.
    Vector<unsigned char> take_data() { return std::move(data_); }
    /// Loading replays the slices that had run before saving.
    void serialize(Archive& archive);

private:
    enum class Stage {
        kPlan,
        kRasterize,
        kFilter,
        kCompact,
        kCloseSolids,
        kErode,
        kRegions,
        kContours,
        kPolygons,
        kDetail,
        kDone
    };
    struct RecastObjects;

    /// The cost of the next slice in ns if its stage cannot be interrupted, and otherwise 0.
    double fixed_cost() const;
    /// run_slice() returns the slice's cost in ns. Each stage below returns its cost beyond fixed_cost().
    double run_slice();
    double plan();
    double rasterize();
    double filter();
    double compact();
    double close_solids();
    double erode();
    double find_regions();
    double find_contours();
    double find_polygons();
    double add_detail();

    void set_border(int cells);
    void choose_heights();
    bool is_gentle(size_t first_corner) const;
    int headroom() const { return max(int(std::ceil(agent_.height / layer_)), 1); }
    void pack_mesh();
    void pack_floors(const Vector<float>& heights);
    void pack(dtNavMeshCreateParams params);

    NavAgent agent_;
    Square square_{};
    LevelColumn survey_;
    int slices_ = 0; ///< the number of slices run so far
    Stage stage_ = Stage::kPlan;
    size_t next_ = 0; ///< index of the next corner, collider or polygon of the current stage
    int border_ = 0;  ///< width of the border that affects the tile, in cells
    vec3 low_{0}, high_{0};
    float layer_ = 0; ///< height of a heightfield layer, in metres
    int climb_voxels_ = 0;
    std::unique_ptr<RecastObjects> recast_;
    Vector<unsigned char> data_;
};

/// The nearest ground within `across` metres horizontally and `up` metres vertically of `point`. Builds a small
/// temporary tile for the query.
std::optional<vec3> nearest_ground(const Level& level, const NavAgent& agent, dvec3 origin, vec3 point, double across,
                                   double up);

} // namespace ooze::crawl
