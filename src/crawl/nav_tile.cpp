#include "crawl/nav_tile.h"

#include <DetourAlloc.h>
#include <DetourNavMesh.h>
#include <DetourNavMeshBuilder.h>
#include <Recast.h>

#include <array>
#include <memory>
#include <optional>

#include "core/error.h"
#include "level/survey.h"

namespace ooze::crawl {
namespace {

constexpr int kWidestNose = 8;                                    // cells
constexpr int kBorder = Walker::kCellsInRadius + kWidestNose + 2; // cells around a tile that bear on it

void require(bool worked) {
    if (!worked) throw Error(OOZE_INTERNAL_ERROR, "Recast could not build a tile of the navigation mesh");
}

/// Takes one of Recast's objects, and the function that frees it.
template <class T>
std::unique_ptr<T, void (*)(T*)> own(T* made, void (*release)(T*)) {
    if (made == nullptr) throw std::bad_alloc();
    return {made, release};
}

/// The height of the gentle ground that is first met from a steep span in one direction, with no greater step between.
std::optional<int> gentle_ground_from(const rcHeightfield& field, ivec2 cell, int height, ivec2 way, int climb) {
    for (int cells = 0; cells < kWidestNose; ++cells) {
        cell += way;
        if (cell != clamp(cell, 0, field.width - 1)) break;
        const rcSpan* span = field.spans[cell.y * field.width + cell.x];
        while (span != nullptr && span->next != nullptr && int(span->next->smin) <= height + climb) span = span->next;
        if (span == nullptr || abs(int(span->smax) - height) > climb) break;
        if (span->area != RC_NULL_AREA) return int(span->smax);
    }
    return {};
}

/// A bevelled or slanting step is too steep to stand on, and Recast forgives that for one cell only.
void allow_noses(rcHeightfield& field, int climb) {
    std::vector<rcSpan*> noses;
    for (int i = 0; i < field.width * field.height; ++i) {
        for (rcSpan* span = field.spans[i]; span != nullptr; span = span->next) {
            const auto is_step_along = [&](ivec2 way) {
                const ivec2 cell(i % field.width, i / field.width);
                const std::optional<int> ahead = gentle_ground_from(field, cell, span->smax, way, climb);
                const std::optional<int> behind =
                    ahead ? gentle_ground_from(field, cell, span->smax, -way, climb) : ahead;
                return ahead && behind && abs(*ahead - *behind) <= climb;
            };
            if (span->area == RC_NULL_AREA && (is_step_along({1, 0}) || is_step_along({0, 1}))) noses.push_back(span);
        }
    }
    for (rcSpan* nose : noses) nose->area = RC_WALKABLE_AREA;
}

/// Recast joins a cell to only one layer of the next. So what can be stepped onto is never crawled under.
void close_what_is_under_steps(rcHeightfield& field, int climb) {
    for (int i = 0; i < field.width * field.height; ++i) {
        for (rcSpan* span = field.spans[i]; span != nullptr; span = span->next) {
            if (span->next != nullptr && span->next->area != RC_NULL_AREA &&
                int(span->next->smax - span->smax) <= climb + climb / 4)
                span->area = RC_NULL_AREA;
        }
    }
}

class TileBuilder {
public:
    TileBuilder(const Level& level, const Walker& walker, dvec3 origin, ivec2 tile)
        : walker_(walker),
          tile_(tile),
          low_(dvec3(tile.x, 0, tile.y) * walker.tile() - kBorder * walker.cell()),
          high_(dvec3(tile.x + 1, 0, tile.y + 1) * walker.tile() + kBorder * walker.cell()),
          survey_(level, {origin + dvec3(low_), origin + dvec3(high_)}, origin, walker.mask) {}

    std::vector<unsigned char> build() {
        if (survey_.corners().empty()) return {};
        choose_heights();
        if (survey_.is_bare_floor()) return bare_floor();
        const auto open = own(rcAllocCompactHeightfield(), rcFreeCompactHeightfield);
        find_open_ground(*open);

        constexpr float kWallError = 0.8f;    // cells
        constexpr int kLeastMergedArea = 400; // cells
        const auto contours = own(rcAllocContourSet(), rcFreeContourSet);
        const auto mesh = own(rcAllocPolyMesh(), rcFreePolyMesh);
        const auto detail = own(rcAllocPolyMeshDetail(), rcFreePolyMeshDetail);
        require(rcBuildDistanceField(&log_, *open) && rcBuildRegions(&log_, *open, kBorder, 0, kLeastMergedArea) &&
                rcBuildContours(&log_, *open, kWallError, 0, *contours) &&
                rcBuildPolyMesh(&log_, *contours, DT_VERTS_PER_POLYGON, *mesh));
        if (mesh->npolys == 0) return {};
        require(mesh->npolys <= kMaxPolygonsInTile &&
                rcBuildPolyMeshDetail(&log_, *mesh, *open, float(walker_.radius), float(walker_.height / 4), *detail));
        return pack({.verts = mesh->verts,
                     .vertCount = mesh->nverts,
                     .polys = mesh->polys,
                     .polyCount = mesh->npolys,
                     .detailMeshes = detail->meshes,
                     .detailVerts = detail->verts,
                     .detailVertsCount = detail->nverts,
                     .detailTris = detail->tris,
                     .detailTriCount = detail->ntris});
    }

private:
    /// The highest step is a whole number of layers and a hair less, so that rounding never makes it too high.
    void choose_heights() {
        Box<float> bounds;
        for (const vec3& corner : survey_.corners()) bounds.include(corner);
        const double climb = 1.01 * walker_.climb(), thinnest = (bounds.size().y + climb) / (RC_SPAN_MAX_HEIGHT - 8);
        const double layers = min(max(16.0, std::ceil(8 * climb / walker_.height)), std::floor(climb / thinnest));
        climb_layers_ = int(layers);
        layer_ = float(layers > 0 ? climb / layers : thinnest);
        // Level ground then lies just under the top of a layer.
        low_.y = bounds.low.y - 0.97f * layer_;
        high_.y = bounds.high.y + layer_;
    }

    void find_open_ground(rcCompactHeightfield& open) {
        constexpr int kSide = Walker::kCellsInTile + 2 * kBorder;
        const std::vector<vec3>& corners = survey_.corners();
        std::vector<unsigned char> areas;
        for (size_t i = 0; i < corners.size(); i += 3) {
            // Triangles have no front.
            const dvec3 normal = cross(dvec3(corners[i + 1] - corners[i]), dvec3(corners[i + 2] - corners[i]));
            const bool is_gentle = abs(normal.y) > length(normal) * cos(glm::radians(walker_.max_slope + 0.05));
            areas.push_back(is_gentle ? RC_WALKABLE_AREA : RC_NULL_AREA);
        }
        const int headroom = max(int(std::ceil(walker_.height / layer_)), 1);
        const auto solid = own(rcAllocHeightfield(), rcFreeHeightField);
        require(rcCreateHeightfield(&log_, *solid, kSide, kSide, &low_.x, &high_.x, float(walker_.cell()), layer_) &&
                rcRasterizeTriangles(&log_, &corners[0].x, areas.data(), int(areas.size()), *solid, 1));
        rcFilterLowHangingWalkableObstacles(&log_, climb_layers_, *solid);
        allow_noses(*solid, climb_layers_);
        close_what_is_under_steps(*solid, climb_layers_);
        rcFilterWalkableLowHeightSpans(&log_, headroom, *solid);
        require(rcBuildCompactHeightfield(&log_, headroom, climb_layers_, *solid, open));
        for (int cell = 0; cell < kSide * kSide; ++cell) {
            for (unsigned i = open.cells[cell].index, end = i + open.cells[cell].count; i < end; ++i) {
                const vec3 at = vec3(ivec3(cell % kSide, open.spans[i].y, cell / kSide)) + 0.5f;
                if (survey_.is_solid(low_ + at * vec3(open.cs, layer_, open.cs))) open.areas[i] = RC_NULL_AREA;
            }
        }
        require(rcErodeWalkableArea(&log_, Walker::kCellsInRadius, open));
    }

    /// One square, open on all sides.
    std::vector<unsigned char> bare_floor() const {
        constexpr unsigned short kFar = Walker::kCellsInTile, kNone = RC_MESH_NULL_IDX, kPortal = 0x8000;
        constexpr std::array<unsigned short, 12> kCorners = {0, 1, 0, 0, 1, kFar, kFar, 1, kFar, kFar, 1, 0};
        constexpr std::array<unsigned short, 12> kSquare = {
            0, 1, 2, 3, kNone, kNone, kPortal, kPortal + 1, kPortal + 2, kPortal + 3, kNone, kNone};
        return pack({.verts = kCorners.data(), .vertCount = 4, .polys = kSquare.data(), .polyCount = 1});
    }

    std::vector<unsigned char> pack(dtNavMeshCreateParams params) const {
        const std::vector<unsigned short> flags(params.polyCount, 1);
        const std::vector<unsigned char> areas(params.polyCount, 0);
        params.polyFlags = flags.data();
        params.polyAreas = areas.data();
        params.nvp = DT_VERTS_PER_POLYGON;
        params.tileX = tile_.x, params.tileY = tile_.y;
        store3(dvec3(tile_.x * walker_.tile(), low_.y, tile_.y * walker_.tile()), params.bmin);
        store3(dvec3((tile_.x + 1) * walker_.tile(), high_.y, (tile_.y + 1) * walker_.tile()), params.bmax);
        params.walkableHeight = float(walker_.height);
        params.walkableRadius = float(walker_.radius);
        params.walkableClimb = float(walker_.climb() / 2); // Detour joins tiles whose edges are within twice this
        params.cs = float(walker_.cell()), params.ch = layer_;
        unsigned char* data = nullptr;
        int size = 0;
        require(dtCreateNavMeshData(&params, &data, &size));
        const std::unique_ptr<void, void (*)(void*)> owner(data, dtFree);
        return {data, data + size};
    }

    const Walker& walker_;
    ivec2 tile_;
    vec3 low_, high_;
    Survey survey_;
    float layer_ = 0; ///< metres
    int climb_layers_ = 0;
    rcContext log_{false};
};

} // namespace

std::vector<unsigned char> build_tile(const Level& level, const Walker& walker, dvec3 origin, ivec2 tile) {
    return TileBuilder(level, walker, origin, tile).build();
}

} // namespace ooze::crawl
