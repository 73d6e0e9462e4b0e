#include "crawl/navigation/nav_tile.h"

#include <DetourAlloc.h>
#include <DetourNavMesh.h>
#include <DetourNavMeshBuilder.h>
#include <DetourNavMeshQuery.h>
#include <Recast.h>

#include <array>
#include <span>

#include "core/error.h"
#include "crawl/navigation/flat_ground.h"
#include "crawl/navigation/span_filters.h"

namespace ooze::crawl {
namespace {

// Width, in cells, of the border that affects a tile. Vertical walls have nosings of at most two cells.
constexpr int kWideBorder = NavAgent::kCellsInRadius + kMaxNosingCells + 2;
constexpr int kNarrowBorder = NavAgent::kCellsInRadius + 3;
constexpr double kSliceCost = 60'000;   // ns after which an interruptible stage pauses
constexpr double kMaxOverrun = 200'000; // ns by which a slice may exceed the budget

void require(bool worked) {
    if (!worked) throw Error(OOZE_INTERNAL_ERROR, "Recast could not build a tile of the navigation mesh");
}

dvec3 area_of(const vec3* corners) {
    return cross(dvec3(corners[1] - corners[0]), dvec3(corners[2] - corners[0])) / 2.0;
}

} // namespace

struct TileBuild::RecastObjects {
    /// Allocates and owns a Recast object.
    template <class T, T* (*Make)(), void (*Release)(T*)>
    struct Owned : std::unique_ptr<T, void (*)(T*)> {
        Owned() : std::unique_ptr<T, void (*)(T*)>(Make(), Release) {
            if (!*this) throw std::bad_alloc();
        }
    };

    rcContext log{false};
    Owned<rcHeightfield, rcAllocHeightfield, rcFreeHeightField> heightfield;
    Owned<rcCompactHeightfield, rcAllocCompactHeightfield, rcFreeCompactHeightfield> open;
    Owned<rcContourSet, rcAllocContourSet, rcFreeContourSet> contours;
    Owned<rcPolyMesh, rcAllocPolyMesh, rcFreePolyMesh> mesh;
    Vector<Owned<rcPolyMeshDetail, rcAllocPolyMeshDetail, rcFreePolyMeshDetail>> details; ///< one for each polygon
    double rasterized_cells = 0;
    bool has_monotone_regions = false;
};

TileBuild::TileBuild(const Level& level, const NavAgent& agent, dvec3 origin, Square square, WorkBudget& budget)
    : agent_(agent), square_(square) {
    set_border(kWideBorder);
    survey_ = LevelColumn(level, Box<double>{low_, high_}.shifted(origin), origin, agent.mask, 0.3 * agent.cell());
    budget.spend(4000 + 30 * survey_.triangles_tried());
}

TileBuild::TileBuild(const NavAgent& agent) : agent_(agent) {}
TileBuild::~TileBuild() = default;

bool TileBuild::advance(WorkBudget& budget) {
    while (stage_ != Stage::kDone && !budget.is_spent() && fixed_cost() <= double(budget.left()) + kMaxOverrun)
        budget.spend(run_slice());
    return stage_ == Stage::kDone;
}

void TileBuild::run_large_slice(WorkBudget& budget) {
    if (!budget.is_spent() && fixed_cost() > kMaxOverrun) budget.spend(run_slice());
}

// The cost figures here and in the other stages are fitted to timings of levels of boxes, terrain and interiors.
double TileBuild::fixed_cost() const {
    switch (stage_) {
        case Stage::kFilter:
            return 8.0 * recast_->heightfield->width * recast_->heightfield->height + 2 * recast_->rasterized_cells;
        case Stage::kCompact:
            return 10.0 * recast_->heightfield->width * recast_->heightfield->height + 12 * recast_->rasterized_cells;
        case Stage::kErode:
        case Stage::kRegions: return 21.0 * recast_->open->spanCount;
        case Stage::kContours: return 12.0 * recast_->open->spanCount;
        case Stage::kPolygons: break;
        default: return 0;
    }
    double cost = 0;
    for (const rcContour& contour : std::span(recast_->contours->conts, recast_->contours->nconts))
        cost += contour.nverts * (600 + 3.5 * contour.nverts * contour.nverts);
    return cost;
}

void TileBuild::serialize(Archive& archive) {
    archive("first_cell", square_.first);
    archive("geometry", survey_);
    const int slices = archive.pass("slices", slices_);
    if (!archive.is_loading()) return;
    archive.expect(survey_.corners().size() % 3 == 0);
    square_.side = NavAgent::kCellsInTile;
    set_border(kWideBorder);
    while (slices_ < slices && stage_ != Stage::kDone) run_slice();
}

double TileBuild::run_slice() {
    static constexpr std::array kSlices = {
        &TileBuild::plan,          &TileBuild::rasterize, &TileBuild::filter,       &TileBuild::compact,
        &TileBuild::close_solids,  &TileBuild::erode,     &TileBuild::find_regions, &TileBuild::find_contours,
        &TileBuild::find_polygons, &TileBuild::add_detail};
    ++slices_;
    const double cost = fixed_cost();
    return cost + (this->*kSlices[size_t(stage_)])();
}

void TileBuild::set_border(int cells) {
    border_ = cells;
    const dvec3 first(square_.first.x, 0, square_.first.y);
    low_ = (first - dvec3(cells, 0, cells)) * agent_.cell();
    high_ = (first + dvec3(1, 0, 1) * double(square_.side + cells)) * agent_.cell();
}

// The highest step is slightly less than a whole number of layers, so that rounding never makes a step too high.
void TileBuild::choose_heights() {
    Box<float> bounds;
    for (const vec3& corner : survey_.corners()) bounds.include(corner);
    const double climb = 1.01 * agent_.climb(), thinnest = (bounds.size().y + climb) / (RC_SPAN_MAX_HEIGHT - 8);
    const double layers = min(max(16.0, std::ceil(8 * climb / agent_.height)), std::floor(climb / thinnest));
    climb_voxels_ = int(layers);
    layer_ = float(layers > 0 ? climb / layers : thinnest);
    // This offset puts level ground just under the top of a layer.
    low_.y = bounds.low.y - 0.97f * layer_;
    high_.y = bounds.high.y + layer_;
}

// Triangles are two-sided.
bool TileBuild::is_gentle(size_t first_corner) const {
    const dvec3 area = area_of(&survey_.corners()[first_corner]);
    return abs(area.y) > length(area) * cos(glm::radians(agent_.max_slope + 0.05));
}

double TileBuild::plan() {
    const Vector<vec3>& corners = survey_.corners();
    stage_ = Stage::kDone;
    if (corners.empty()) return 0;
    if (const auto floors = find_flat_floors(survey_, agent_, low_, square_.side + 2 * border_)) {
        choose_heights();
        pack_floors(*floors);
        return 3000 + 300 * min(double(corners.size()), 100.0) + 30 * double(corners.size());
    }
    bool has_nosings = false;
    for (size_t i = 0; i < corners.size() && !has_nosings; i += 3)
        has_nosings = abs(area_of(&corners[i]).y) > 1e-3 * length(area_of(&corners[i])) && !is_gentle(i);
    set_border(has_nosings ? kWideBorder : kNarrowBorder);
    choose_heights();
    recast_ = std::make_unique<RecastObjects>();
    const int side = square_.side + 2 * border_;
    require(rcCreateHeightfield(&recast_->log, *recast_->heightfield, side, side, &low_.x, &high_.x,
                                float(agent_.cell()), layer_));
    stage_ = Stage::kRasterize;
    return 5000 + 5 * double(corners.size());
}

double TileBuild::rasterize() {
    const Vector<vec3>& corners = survey_.corners();
    double cost = 0;
    for (; next_ < corners.size() && cost < kSliceCost; next_ += 3) {
        const vec3* triangle = &corners[next_];
        require(rcRasterizeTriangle(&recast_->log, &triangle[0].x, &triangle[1].x, &triangle[2].x,
                                    is_gentle(next_) ? RC_WALKABLE_AREA : RC_NULL_AREA, *recast_->heightfield, 1));
        const vec3 low = max(min(triangle[0], min(triangle[1], triangle[2])), low_);
        const vec3 high = min(max(triangle[0], max(triangle[1], triangle[2])), high_);
        const dvec3 cells = dvec3(max(high - low, 0.0f)) / agent_.cell();
        const double covered = min(abs(area_of(triangle).y) / std::pow(agent_.cell(), 2), cells.x * cells.z);
        cost += 150 + 22 * (covered + cells.x + 2 * cells.z + 1);
        recast_->rasterized_cells += covered;
    }
    if (next_ == corners.size()) stage_ = Stage::kFilter;
    return cost;
}

double TileBuild::filter() {
    rcHeightfield& heightfield = *recast_->heightfield;
    rcFilterLowHangingWalkableObstacles(&recast_->log, climb_voxels_, heightfield);
    make_nosings_walkable(heightfield, climb_voxels_);
    mark_under_steps_unwalkable(heightfield, climb_voxels_);
    rcFilterWalkableLowHeightSpans(&recast_->log, headroom(), heightfield);
    stage_ = Stage::kCompact;
    return 0;
}

double TileBuild::compact() {
    require(rcBuildCompactHeightfield(&recast_->log, headroom(), climb_voxels_, *recast_->heightfield, *recast_->open));
    recast_->heightfield.reset();
    next_ = 0;
    stage_ = recast_->open->spanCount > 0 ? Stage::kCloseSolids : Stage::kDone;
    return 0;
}

double TileBuild::close_solids() {
    double cost = 0;
    for (; next_ < survey_.solids().size() && cost < kSliceCost; ++next_)
        cost += 100 + 4.0 * mark_inside_unwalkable(*recast_->open, survey_.solids()[next_]);
    if (next_ == survey_.solids().size()) stage_ = Stage::kErode;
    return cost;
}

double TileBuild::erode() {
    require(rcErodeWalkableArea(&recast_->log, NavAgent::kCellsInRadius, *recast_->open));
    stage_ = Stage::kRegions;
    return 0;
}

// Watershed regions are not used: one can overlap itself, as on spiral stairs, which breaks its contour. A layer region
// never overlaps itself.
double TileBuild::find_regions() {
    require(recast_->has_monotone_regions ? rcBuildRegionsMonotone(&recast_->log, *recast_->open, border_, 0, 0)
                                          : rcBuildLayerRegions(&recast_->log, *recast_->open, border_, 0));
    stage_ = Stage::kContours;
    return 0;
}

double TileBuild::find_contours() {
    constexpr float kWallError = 0.8f; // cells
    require(rcBuildContours(&recast_->log, *recast_->open, kWallError, 0, *recast_->contours));
    stage_ = Stage::kPolygons;
    // Cutting one long contour into polygons cannot be paused. Monotone regions have no holes, so their contours are
    // short.
    constexpr double kMaxPolygonsCost = 600'000; // ns
    if (fixed_cost() > kMaxPolygonsCost && !std::exchange(recast_->has_monotone_regions, true)) {
        recast_->contours = {};
        stage_ = Stage::kRegions;
    }
    return 0;
}

double TileBuild::find_polygons() {
    require(rcBuildPolyMesh(&recast_->log, *recast_->contours, DT_VERTS_PER_POLYGON, *recast_->mesh) &&
            recast_->mesh->npolys <= kMaxPolygonsInTile);
    next_ = 0;
    stage_ = recast_->mesh->npolys > 0 ? Stage::kDetail : Stage::kDone;
    return 0;
}

// Recast is given one polygon at a time. Its time grows with the cube of the sample count, so a large polygon gets
// sparser samples.
double TileBuild::add_detail() {
    constexpr double kMaxSamples = 48;
    rcPolyMesh& mesh = *recast_->mesh;
    const int count = std::exchange(mesh.npolys, 1);
    unsigned short* const polygons = mesh.polys;
    unsigned short* const regions = mesh.regs;
    double cost = 0;
    bool worked = true;
    for (; next_ < size_t(count) && cost < kSliceCost && worked; ++next_) {
        mesh.polys = polygons + next_ * 2 * mesh.nvp;
        mesh.regs = regions + next_;
        Box<double> cells;
        for (int i = 0; i < mesh.nvp && mesh.polys[i] != RC_MESH_NULL_IDX; ++i)
            cells.include(dvec3(load3(mesh.verts + size_t(3) * mesh.polys[i])));
        const double area = cells.size().x * cells.size().z;
        const double spacing = max(double(NavAgent::kCellsInRadius), sqrt(area / kMaxSamples)) * agent_.cell();
        rcPolyMeshDetail& detail = *recast_->details.emplace_back();
        worked = rcBuildPolyMeshDetail(&recast_->log, mesh, *recast_->open, float(spacing), float(agent_.height / 4),
                                       detail);
        cost += 3000 + 10 * area + 300.0 * detail.ntris * detail.ntris;
    }
    mesh.npolys = count;
    mesh.polys = polygons;
    mesh.regs = regions;
    require(worked);
    if (next_ == size_t(count)) pack_mesh();
    return cost;
}

void TileBuild::pack_mesh() {
    Vector<rcPolyMeshDetail*> parts;
    parts.reserve(recast_->details.size());
    for (const auto& part : recast_->details) parts.push_back(part.get());
    const decltype(recast_->details)::value_type detail;
    require(rcMergePolyMeshDetails(&recast_->log, parts.data(), int(parts.size()), *detail));
    const rcPolyMesh& mesh = *recast_->mesh;
    pack({.verts = mesh.verts,
          .vertCount = mesh.nverts,
          .polys = mesh.polys,
          .polyCount = mesh.npolys,
          .detailMeshes = detail->meshes,
          .detailVerts = detail->verts,
          .detailVertsCount = detail->nverts,
          .detailTris = detail->tris,
          .detailTriCount = detail->ntris});
    stage_ = Stage::kDone;
}

// Each floor is one square polygon, with a portal on every side.
void TileBuild::pack_floors(const Vector<float>& heights) {
    constexpr int kNone = RC_MESH_NULL_IDX;
    constexpr int kPortal = 0x8000;
    Vector<unsigned short> corners;
    Vector<unsigned short> squares;
    const auto append = [](Vector<unsigned short>& list, std::initializer_list<int> values) {
        list.insert(list.end(), values.begin(), values.end());
    };
    for (const float height : heights) {
        const int y = int(std::ceil((height - low_.y) / layer_));
        const int far = square_.side;
        const int first = int(corners.size()) / 3;
        append(corners, {0, y, 0, 0, y, far, far, y, far, far, y, 0});
        append(squares, {first, first + 1, first + 2, first + 3, kNone, kNone});
        append(squares, {kPortal, kPortal + 1, kPortal + 2, kPortal + 3, kNone, kNone});
    }
    const int count = int(heights.size());
    if (count > 0) pack({.verts = corners.data(), .vertCount = 4 * count, .polys = squares.data(), .polyCount = count});
}

void TileBuild::pack(dtNavMeshCreateParams params) {
    const Vector<unsigned short> flags(params.polyCount, 1);
    const Vector<unsigned char> areas(params.polyCount, 0);
    const glm::dvec2 first = glm::dvec2(square_.first) * agent_.cell();
    const glm::dvec2 end = glm::dvec2(square_.first + square_.side) * agent_.cell();
    params.polyFlags = flags.data();
    params.polyAreas = areas.data();
    params.nvp = DT_VERTS_PER_POLYGON;
    params.tileX = square_.first.x / NavAgent::kCellsInTile;
    params.tileY = square_.first.y / NavAgent::kCellsInTile;
    store3(dvec3(first.x, low_.y, first.y), params.bmin);
    store3(dvec3(end.x, high_.y, end.y), params.bmax);
    params.walkableHeight = float(agent_.height);
    params.walkableRadius = float(agent_.radius);
    params.walkableClimb = float(agent_.climb() / 2); // Detour joins tile edges within twice walkableClimb
    params.cs = float(agent_.cell());
    params.ch = layer_;
    unsigned char* data = nullptr;
    int size = 0;
    require(dtCreateNavMeshData(&params, &data, &size));
    const std::unique_ptr<void, void (*)(void*)> owner(data, dtFree);
    data_.assign(data, data + size);
}

std::optional<vec3> nearest_ground(const Level& level, const NavAgent& agent, dvec3 origin, vec3 point, double across,
                                   double up) {
    const int half_side = int(std::ceil(across / agent.cell())) + 1;
    const ivec2 middle = floor(glm::dvec2(point.x, point.z) / agent.cell());
    WorkBudget budget = WorkBudget::unlimited();
    TileBuild build(level, agent, origin, {middle - half_side, 2 * half_side + 1}, budget);
    build.advance(budget);
    Vector<unsigned char> data = build.take_data();
    if (data.empty()) return {};
    // A single-tile mesh needs its tile at coordinates (0, 0).
    auto* header = reinterpret_cast<dtMeshHeader*>(data.data());
    header->x = header->y = 0;
    dtNavMesh mesh;
    dtNavMeshQuery query;
    require(dtStatusSucceed(mesh.init(data.data(), int(data.size()), 0)) && dtStatusSucceed(query.init(&mesh, 8)));
    const vec3 reach(across, up, across);
    const dtQueryFilter filter;
    dtPolyRef polygon = 0;
    vec3 found;
    query.findNearestPoly(&point.x, &reach.x, &filter, &polygon, &found.x);
    return polygon != 0 ? std::optional(found) : std::nullopt;
}

} // namespace ooze::crawl
