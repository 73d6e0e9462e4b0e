#pragma once

#include <memory>

#include "crawl/navigation/walker.h"
#include "crawl/navigation/work_budget.h"
#include "level/survey.h"

struct dtNavMeshCreateParams;

namespace ooze::crawl {

inline constexpr int kMaxPolygonsInTile = 1024;

/// Builds one tile of a Detour mesh with Recast, a slice at a time, from the level as it was when the build began.
class TileBuild {
public:
    /// A square of the ground, in cells from a mesh's origin.
    struct Square {
        ivec2 first;
        int side;
    };

    TileBuild(const Level& level, const Walker& walker, dvec3 origin, Square square, WorkBudget& budget);
    /// To be loaded.
    explicit TileBuild(const Walker& walker);
    ~TileBuild();
    TileBuild(const TileBuild&) = delete;
    TileBuild& operator=(const TileBuild&) = delete;

    /// Takes slices while the budget has room for them. True once the tile is finished.
    bool advance(WorkBudget& budget);
    /// Takes the next slice if it is so large that it needs a step's whole budget. Call it first in a step.
    void take_large_slice(WorkBudget& budget);
    /// Empty if the tile has no ground.
    Vector<unsigned char> take_data() { return std::move(data_); }
    /// Loading takes again the slices that had been taken.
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

    /// Of the next slice, if that cannot stop part way; or else 0.
    double fixed_cost() const;
    /// Each returns its cost, less that.
    double take_slice();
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
    int headroom() const { return max(int(std::ceil(walker_.height / layer_)), 1); }
    void pack_mesh();
    void pack_floors(const Vector<float>& heights);
    void pack(dtNavMeshCreateParams params);

    Walker walker_;
    Square square_{};
    Survey survey_;
    int slices_ = 0; ///< taken so far
    Stage stage_ = Stage::kPlan;
    size_t next_ = 0; ///< the corner, the solid or the polygon that the stage has come to
    int border_ = 0;  ///< cells around the tile that bear on it
    vec3 low_{0}, high_{0};
    float layer_ = 0; ///< metres
    int climb_layers_ = 0;
    std::unique_ptr<RecastObjects> recast_;
    Vector<unsigned char> data_;
};

/// The nearest ground within these distances across and up or down of `point`, from a small tile of its own.
std::optional<vec3> nearest_ground(const Level& level, const Walker& walker, dvec3 origin, vec3 point, double across,
                                   double up);

} // namespace ooze::crawl
