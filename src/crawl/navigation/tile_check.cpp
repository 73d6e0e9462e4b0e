#include "crawl/navigation/tile_check.h"

#include <DetourNavMesh.h>

#include <algorithm>
#include <cstring>

#include "crawl/navigation/nav_tile.h"

namespace ooze::crawl {
namespace {

/// Reads a Detour tile: a header followed by arrays, each a whole number of 32-bit words.
class TileReader {
public:
    explicit TileReader(std::span<const unsigned char> data) : unread_(data) {}

    /// Reads `count` items. The result is empty if the data is too short.
    template <class T>
    Vector<T> take(int count) {
        static_assert(sizeof(T) % 4 == 0);
        is_short_ = is_short_ || count < 0 || size_t(count) * sizeof(T) > unread_.size();
        if (is_short_ || count == 0) return {};
        Vector<T> items(count);
        std::memcpy(items.data(), unread_.data(), items.size() * sizeof(T));
        unread_ = unread_.subspan(items.size() * sizeof(T));
        return items;
    }
    bool is_exact() const { return !is_short_ && unread_.empty(); }

private:
    std::span<const unsigned char> unread_;
    bool is_short_ = false;
};

bool is_link(unsigned link, const dtMeshHeader& header) {
    return link == DT_NULL_LINK || link < unsigned(header.maxLinkCount);
}

bool is_valid_polygon(const dtPoly& polygon, const dtMeshHeader& header) {
    if (polygon.vertCount < 3 || polygon.vertCount > DT_VERTS_PER_POLYGON) return false;
    for (int i = 0; i < polygon.vertCount; ++i) {
        const bool is_inner = (polygon.neis[i] & DT_EXT_LINK) == 0;
        if (polygon.verts[i] >= header.vertCount || (is_inner && polygon.neis[i] > header.polyCount)) return false;
    }
    return polygon.getType() == DT_POLYTYPE_GROUND && is_link(polygon.firstLink, header);
}

} // namespace

bool is_valid_tile(std::span<const unsigned char> data) {
    TileReader reader(data);
    const Vector<dtMeshHeader> headers = reader.take<dtMeshHeader>(1);
    if (headers.empty()) return false;
    const dtMeshHeader& header = headers[0];
    reader.take<vec3>(header.vertCount);
    const auto polygons = reader.take<dtPoly>(header.polyCount);
    const auto links = reader.take<dtLink>(header.maxLinkCount);
    const auto details = reader.take<dtPolyDetail>(header.detailMeshCount);
    reader.take<vec3>(header.detailVertCount);
    reader.take<uint32_t>(header.detailTriCount);
    reader.take<dtBVNode>(header.bvNodeCount);
    const auto is_within = [&](const dtPolyDetail& detail) {
        return int64_t(detail.vertBase) + detail.vertCount <= header.detailVertCount &&
               int64_t(detail.triBase) + detail.triCount <= header.detailTriCount;
    };
    return reader.is_exact() && header.offMeshConCount == 0 && !links.empty() && details.size() == polygons.size() &&
           polygons.size() <= kMaxPolygonsInTile && std::ranges::all_of(details, is_within) &&
           std::ranges::all_of(polygons, [&](const dtPoly& polygon) { return is_valid_polygon(polygon, header); }) &&
           std::ranges::all_of(links, [&](const dtLink& link) { return is_link(link.next, header); });
}

} // namespace ooze::crawl
