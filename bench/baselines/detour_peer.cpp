#include "bench/baselines/detour_peer.h"

#include <DetourNavMeshBuilder.h>
#include <Recast.h>

#include <algorithm>
#include <memory>
#include <stdexcept>

namespace bench {
namespace {

constexpr int kMaxPolygons = 4096;

void require(bool worked) {
    if (!worked) throw std::runtime_error("Recast could not build the level");
}

template <class T>
auto own(T* made, void (*release)(T*)) {
    return std::unique_ptr<T, void (*)(T*)>(made, release);
}

} // namespace

DetourPeer::DetourPeer(const stage::Mesh& level, const Agent& agent) : agent_(agent) {
    constexpr int kCellsInRadius = 4, kLayersInStep = 12;
    const float cell = agent.radius / kCellsInRadius, layer = 1.01f * agent.step_height / kLayersInStep;
    const float* corners = &level.positions[0].x;
    const std::vector<int> indices(level.indices.begin(), level.indices.end());
    const int vertices = int(level.positions.size()), triangles = int(indices.size() / 3),
              headroom = int(std::ceil(agent.height / layer));
    glm::vec3 low, high;
    rcCalcBounds(corners, vertices, &low.x, &high.x);
    int width = 0, depth = 0;
    rcCalcGridSize(&low.x, &high.x, cell, &width, &depth);

    rcContext log(false);
    std::vector<unsigned char> areas(triangles);
    rcMarkWalkableTriangles(&log, agent.max_slope, corners, vertices, indices.data(), triangles, areas.data());
    const auto solid = own(rcAllocHeightfield(), rcFreeHeightField);
    require(rcCreateHeightfield(&log, *solid, width, depth, &low.x, &high.x, cell, layer) &&
            rcRasterizeTriangles(&log, corners, vertices, indices.data(), areas.data(), triangles, *solid, 1));
    rcFilterLowHangingWalkableObstacles(&log, kLayersInStep, *solid);
    rcFilterWalkableLowHeightSpans(&log, headroom, *solid);
    const auto open = own(rcAllocCompactHeightfield(), rcFreeCompactHeightfield);
    const auto contours = own(rcAllocContourSet(), rcFreeContourSet);
    const auto polygons = own(rcAllocPolyMesh(), rcFreePolyMesh);
    const auto detail = own(rcAllocPolyMeshDetail(), rcFreePolyMeshDetail);
    require(rcBuildCompactHeightfield(&log, headroom, kLayersInStep, *solid, *open) &&
            rcErodeWalkableArea(&log, kCellsInRadius, *open) && rcBuildDistanceField(&log, *open) &&
            rcBuildRegions(&log, *open, 0, 0, 400) && rcBuildContours(&log, *open, 1.3f, 120, *contours) &&
            rcBuildPolyMesh(&log, *contours, DT_VERTS_PER_POLYGON, *polygons) &&
            rcBuildPolyMeshDetail(&log, *polygons, *open, 18 * cell, agent.height, *detail));

    const std::vector<unsigned short> flags(polygons->npolys, 1);
    dtNavMeshCreateParams params = {.verts = polygons->verts,
                                    .vertCount = polygons->nverts,
                                    .polys = polygons->polys,
                                    .polyFlags = flags.data(),
                                    .polyAreas = polygons->areas,
                                    .polyCount = polygons->npolys,
                                    .nvp = DT_VERTS_PER_POLYGON,
                                    .detailMeshes = detail->meshes,
                                    .detailVerts = detail->verts,
                                    .detailVertsCount = detail->nverts,
                                    .detailTris = detail->tris,
                                    .detailTriCount = detail->ntris,
                                    .walkableHeight = agent.height,
                                    .walkableRadius = agent.radius,
                                    .walkableClimb = agent.step_height,
                                    .cs = cell,
                                    .ch = layer,
                                    .buildBvTree = true};
    std::copy_n(polygons->bmin, 3, params.bmin);
    std::copy_n(polygons->bmax, 3, params.bmax);
    unsigned char* data = nullptr;
    int size = 0;
    require(dtCreateNavMeshData(&params, &data, &size) && dtStatusSucceed(mesh.init(data, size, DT_TILE_FREE_DATA)) &&
            dtStatusSucceed(query_.init(&mesh, 4 * kMaxPolygons)));
}

std::pair<dtPolyRef, glm::vec3> DetourPeer::nearest(glm::vec3 point) const {
    const glm::vec3 reach(3 * agent_.radius, agent_.height + agent_.step_height, 3 * agent_.radius);
    point.y += agent_.step_height / 2; // otherwise a floor under the lowest step would be equally near
    std::pair<dtPolyRef, glm::vec3> found;
    query_.findNearestPoly(&point.x, &reach.x, &filter_, &found.first, &found.second.x);
    return found;
}

std::optional<std::vector<glm::vec3>> DetourPeer::path(glm::vec3 from, glm::vec3 to) const {
    const auto [first, start] = nearest(from);
    const auto [last, end] = nearest(to);
    std::vector<dtPolyRef> polygons(kMaxPolygons);
    int count = 0;
    query_.findPath(first, last, &start.x, &end.x, &filter_, polygons.data(), &count, kMaxPolygons);
    if (count == 0 || polygons[count - 1] != last) return {};
    std::vector<glm::vec3> corners(kMaxPolygons);
    query_.findStraightPath(&start.x, &end.x, polygons.data(), count, &corners[0].x, nullptr, nullptr, &count,
                            kMaxPolygons);
    corners.resize(count);
    return corners;
}

} // namespace bench
