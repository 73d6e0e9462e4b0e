#include "crawl/navigation/nav_mesh.h"

#include <algorithm>

#include "crawl/navigation/tile_check.h"

namespace ooze::crawl {
namespace {

constexpr double kMaxPrebuiltTiles = 1024;                       // tiles
constexpr size_t kMaxKeptTiles = size_t(4) * NavMesh::kMaxTiles; // tiles, including empty ones that take no slot
constexpr double kMaxTileCoordinate = 1e7;                       // keeps the index of a tile's first cell within an int

TileBuild::Square square_of(ivec2 tile) { return {tile * NavAgent::kCellsInTile, NavAgent::kCellsInTile}; }

} // namespace

NavMesh::NavMesh(const NavAgent& agent, const Level& level, const uint64_t& now, dvec3 near)
    : agent_(agent), level_(level), now_(now) {
    const dtNavMeshParams params = {{0, 0, 0}, float(agent.tile()), float(agent.tile()), kMaxTiles, kMaxPolygonsInTile};
    constexpr int kNoSearches = 8; // nodes; Detour's own search is unused, see path_search.h
    if (dtStatusFailed(mesh_.init(&params)) || dtStatusFailed(query.init(&mesh_, kNoSearches))) throw std::bad_alloc();

    const Box<double>& bounds = level.extent();
    const dvec3 tiles = bounds.size() / agent.tile() + 3.0;
    const bool is_ordinary = !bounds.is_empty() && tiles.x * tiles.z <= kMaxPrebuiltTiles &&
                             horizontal_length(bounds.center() - near) < kMaxPrebuiltTiles * agent.tile();
    // A level of ordinary size gets the same cell alignment wherever the first agent is created.
    origin_ = is_ordinary ? bounds.low - 0.37 * agent.cell() : near;
    if (!is_ordinary) return;
    const TileRange range = {tile_at(to_local(bounds.low)) - 1, tile_at(to_local(bounds.high)) + 1};
    range.for_each([&](ivec2 tile) { prebuild_queue_.push_back(tile); });
    const vec2 first = tile_at(to_local(near));
    std::ranges::stable_sort(prebuild_queue_, std::greater(), [&](ivec2 tile) { return distance(vec2(tile), first); });
}

ivec2 NavMesh::tile_at(vec3 point) const {
    return floor(clamp(glm::dvec2(point.x, point.z) / agent_.tile(), -kMaxTileCoordinate, kMaxTileCoordinate));
}

bool NavMesh::ensure_built(const TileRange& range, WorkBudget& budget) {
    bool is_whole = true;
    range.for_each([&](ivec2 tile) { is_whole = is_whole && ensure_built(tile, budget); });
    return is_whole;
}

bool NavMesh::ensure_built(ivec2 tile, WorkBudget& budget) {
    for (;;) {
        if (const auto known = tiles_.find(key_of(tile)); known != tiles_.end()) {
            known->second.used_at = now_;
            return true;
        }
        if (budget.is_spent()) return false;
        if (!build_) start_build(tile, budget);
        if (!finish_build(budget)) return false;
    }
}

void NavMesh::start_step(WorkBudget& budget) {
    constexpr uint64_t kStepsBetweenRevisions = 60;
    if (now_ % kStepsBetweenRevisions == 0 && std::exchange(is_revision_due_, false)) ++revision_;
    if (build_) build_->run_large_slice(budget);
}

void NavMesh::start_build(ivec2 tile, WorkBudget& budget) {
    building_ = tile;
    stale_.note_started(tile);
    build_ = std::make_unique<TileBuild>(level_, agent_, origin_, square_of(tile), budget);
}

bool NavMesh::finish_build(WorkBudget& budget) {
    if (build_ && build_->advance(budget)) install(building_, std::exchange(build_, nullptr)->take_data(), budget);
    return !build_;
}

void NavMesh::install(ivec2 key, Vector<unsigned char> data, WorkBudget& budget) {
    constexpr int kEvictionCost = 200'000;
    if (slots_used_ == kMaxTiles || tiles_.size() >= kMaxKeptTiles) {
        evict();
        budget.spend(kEvictionCost);
    }
    const auto [entry, is_new] = tiles_.try_emplace(key_of(key), Tile{.used_at = now_});
    Tile& tile = entry->second;
    if (stale_.note_built(key, !is_new))
        ++revision_;
    else if (!is_new)
        is_revision_due_ = true;
    if (tile.ref != 0) {
        mesh_.removeTile(std::exchange(tile.ref, 0), nullptr, nullptr);
        --slots_used_;
    }
    tile.data = std::move(data);
    budget.spend(1000 + 2 * slots_used_ + 3 * std::ssize(tile.data));
    if (tile.data.empty()) return;
    mesh_.addTile(tile.data.data(), int(tile.data.size()), 0, unused_ref(), &tile.ref);
    ++slots_used_;
}

void NavMesh::evict() {
    constexpr int kEvicted = 128;
    Vector<std::pair<uint64_t, TileKey>> ages;
    for (const auto& [key, tile] : tiles_) {
        if (tile.ref != 0 || slots_used_ < kMaxTiles) ages.emplace_back(tile.used_at, key);
    }
    std::ranges::partial_sort(ages, ages.begin() + kEvicted);
    for (const auto& [used_at, key] : std::span(ages).first(kEvicted)) {
        const auto entry = tiles_.find(key);
        if (entry->second.ref != 0) {
            mesh_.removeTile(entry->second.ref, nullptr, nullptr);
            --slots_used_;
        }
        tiles_.erase(entry);
        stale_.forget(tile_of(key));
    }
}

dtTileRef NavMesh::unused_ref() {
    constexpr int kSalts = 1023; // a salt has the remaining 10 bits of a reference, and is never 0
    uint32_t slot = size_t(slots_used_) == salts_.size() ? slots_used_ : 0;
    while (detour().getTile(int(slot))->header != nullptr) ++slot;
    if (slot == salts_.size()) salts_.push_back(0);
    salts_[slot] = salts_[slot] % kSalts + 1;
    return mesh_.encodePolyId(salts_[slot], slot, 0);
}

std::optional<NavPoint> NavMesh::nearest(vec3 point, double across, double up, WorkBudget& budget) {
    constexpr int kCost = 1500;
    const vec3 reach(across, up, across);
    if (!ensure_built(tiles_of({point - reach, point + reach}), budget)) return {};
    budget.spend(kCost);
    NavPoint nav_point;
    query.findNearestPoly(&point.x, &reach.x, &filter, &nav_point.polygon, &nav_point.point.x);
    return nav_point;
}

std::optional<vec3> NavMesh::nearest_point(vec3 point, double across, double up) const {
    const vec3 reach(across, up, across);
    bool has_tiles = true;
    tiles_of({point - reach, point + reach}).for_each([&](ivec2 tile) {
        has_tiles = has_tiles && tiles_.contains(key_of(tile)) && !stale_.has(tile);
    });
    if (!has_tiles) return nearest_ground(level_, agent_, origin_, point, across, up);
    NavPoint nav_point;
    query.findNearestPoly(&point.x, &reach.x, &filter, &nav_point.polygon, &nav_point.point.x);
    return nav_point.polygon != 0 ? std::optional(nav_point.point) : std::nullopt;
}

void NavMesh::disturb(const Box<double>& box, bool is_sudden) {
    const Box<double> around = box.grown(2 * agent_.radius);
    const Box<float> changed = {to_local(around.low), to_local(around.high)};
    const TileRange range = tiles_of(changed);
    if (build_ && range.holds(building_)) stale_.add(building_, changed, is_sudden);
    for (auto entry = tiles_.lower_bound(key_of(range.first)); entry != tiles_.end();) {
        const ivec2 tile = tile_of(entry->first);
        if (tile.x > range.last.x) break;
        if (range.holds(tile)) {
            stale_.add(tile, changed, is_sudden);
            ++entry;
        } else {
            entry = tiles_.lower_bound({tile.y < range.first.y ? tile.x : tile.x + 1, range.first.y});
        }
    }
}

void NavMesh::refresh(WorkBudget& budget) {
    while (finish_build(budget) && !budget.is_spent()) {
        const std::optional<ivec2> tile = stale_.most_urgent(budget);
        if (!tile) return;
        start_build(*tile, budget);
    }
}

std::optional<ivec2> NavMesh::next_to_prebuild() {
    while (!prebuild_queue_.empty() && tiles_.contains(key_of(prebuild_queue_.back()))) prebuild_queue_.pop_back();
    return prebuild_queue_.empty() ? std::nullopt : std::optional(prebuild_queue_.back());
}

void NavMesh::prebuild(WorkBudget& budget) {
    while (next_to_prebuild() && ensure_built(prebuild_queue_.back(), budget)) prebuild_queue_.pop_back();
}

void NavMesh::build_all(Threads& threads) {
    WorkBudget budget = WorkBudget::unlimited();
    finish_build(budget);
    Vector<ivec2> wanted = stale_.tiles();
    for (; next_to_prebuild(); prebuild_queue_.pop_back()) wanted.push_back(prebuild_queue_.back());
    Vector<Vector<unsigned char>> built(wanted.size());
    threads.for_each(int(wanted.size()), [&](int i) {
        WorkBudget own = WorkBudget::unlimited();
        TileBuild build(level_, agent_, origin_, square_of(wanted[i]), own);
        build.advance(own);
        built[i] = build.take_data();
    });
    for (size_t i = 0; i < wanted.size(); ++i) {
        stale_.note_started(wanted[i]);
        install(wanted[i], std::move(built[i]), budget);
    }
}

size_t NavMesh::memory() const {
    size_t bytes = kMaxTiles * sizeof(dtMeshTile);
    for (const auto& [key, tile] : tiles_) bytes += sizeof tile + tile.data.capacity();
    return bytes;
}

void NavMesh::serialize(Archive& archive) {
    const auto detour_tile = [&](const Tile& tile) { return const_cast<dtMeshTile*>(mesh_.getTileByRef(tile.ref)); };
    for (auto& [key, tile] : tiles_) tile.first_free_link = tile.ref != 0 ? detour_tile(tile)->linksFreeList : 0;
    archive("origin", origin_);
    archive.expect(std::isfinite(length(origin_)));
    archive("salts", salts_);
    archive("revision", revision_);
    archive("is_revision_due", is_revision_due_);
    archive("tiles", tiles_);
    archive("stale_tiles", stale_);
    archive("tiles_to_build", prebuild_queue_);
    archive("building", building_);
    if (archive.is_loading() && archive.has("build")) build_ = std::make_unique<TileBuild>(agent_);
    if (build_) archive("build", *build_);
    if (!archive.is_loading()) return;

    // Adding a tile rewrites its links and its neighbours', and their order decides between routes of equal length.
    const OrderedMap<TileKey, Tile> saved = tiles_;
    for (auto& [key, tile] : tiles_) {
        if (tile.ref == 0) continue;
        archive.expect(is_valid_tile(tile.data) &&
                       dtStatusSucceed(mesh_.addTile(tile.data.data(), int(tile.data.size()), 0, tile.ref, nullptr)));
        ++slots_used_;
    }
    for (auto& [key, tile] : tiles_) {
        if (tile.ref == 0) continue;
        std::ranges::copy(saved.at(key).data, tile.data.begin());
        detour_tile(tile)->linksFreeList = tile.first_free_link;
    }
}

} // namespace ooze::crawl
