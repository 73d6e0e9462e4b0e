#include "crawl/surface_search.h"

namespace ooze::crawl {
namespace {

// The shell's distances from the level, in radii. Neighbouring points are under twice the first apart, so no surface
// can lie between two.
constexpr double kShellBottom = 0.7, kShellTop = 1.75;
constexpr double kLongestLeg = 2.6; // radii; enough for an inner corner
constexpr float kSteepCost = 1.3f, kGreed = 2;
constexpr int kProbeNanoseconds = 1200, kExpansionNanoseconds = 1200;

constexpr int kAround = 27;
ivec3 step_around(int i) { return ivec3(i % 3, i / 3 % 3, i / 9) - 1; }
uint64_t packed(ivec3 key) { return (uint64_t(key.x) << 42) + (uint64_t(key.y) << 21) + uint64_t(key.z); }

bool is_level(vec3 normal) { return normal.y > 0.8f; }

/// Where two surfaces meet in an inner corner, or nothing if they do not.
std::optional<GroundPoint> corner_between(const GroundPoint& from, const GroundPoint& to) {
    const dvec3 toward = -project_on_plane(to.up, from.up);
    if (dot(toward, toward) < 0.4) return {};
    const double along = dot(from.point - to.point, dvec3(to.up)) / dot(toward, toward);
    if (along <= 0 || dot(to.point - from.point, dvec3(from.up)) <= 0) return {};
    const dvec3 edge = normalize(cross(from.up, to.up));
    return GroundPoint{from.point + toward * along + edge * (dot(to.point - from.point, edge) / 2),
                       normalize(from.up + to.up)};
}

} // namespace

SurfaceSearch::SurfaceSearch(const GroundPoint& start, const NavGoal& goal, double radius, int max_expansions,
                             const LevelProbe& probe)
    : start_(start), goal_(goal), radius_(radius), expansions_left_(max_expansions) {
    const dvec3 above = start.point + dvec3(start.up) * (0.5 * radius);
    const ivec3 middle = round(start.up * float(1.2 * radius / spacing()));
    for (int link = 0; link < kAround; ++link) {
        const ivec3 key = middle + step_around(link);
        if (!probe.cast(above, position_of(key))) relax(node_at(key, probe), -1);
    }
}

int SurfaceSearch::node_at(ivec3 key, const LevelProbe& probe) {
    const int index = node_of_key_.try_emplace(packed(key), int(nodes_.size())).first->second;
    if (index < int(nodes_.size())) return index;
    Node& node = nodes_.emplace_back(Node{key});
    const auto hit = probe.nearest(position_of(key), kShellTop * radius_);
    if (hit && dot(position_of(key) - hit->point, dvec3(hit->normal)) >= kShellBottom * radius_)
        node = {key, hit->point, hit->normal};
    return index;
}

void SurfaceSearch::relax(int index, int parent) {
    Node& node = nodes_[index];
    const Node from = parent >= 0 ? nodes_[parent] : Node{{}, start_.point, start_.up, 0};
    if (node.normal == vec3(0) || node.is_closed != 0 || distance(node.contact, from.contact) > kLongestLeg * radius_)
        return;
    // Turning costs as much as the way that the body's centre goes round.
    const double way = distance(node.contact, from.contact) + radius_ * (0.05 + distance(node.normal, from.normal));
    const float cost = from.cost + float(way) * (is_level(node.normal) ? 1 : kSteepCost);
    if (cost >= node.cost) return;
    node.cost = cost;
    node.parent = parent;
    open_.emplace_back(cost + kGreed * float(distance(node.contact, goal_.point)), index);
    std::ranges::push_heap(open_, std::greater());
}

SurfaceSearch::Status SurfaceSearch::advance(const LevelProbe& probe, WorkBudget& budget) {
    while (!budget.is_spent()) {
        if (open_.empty() || expansions_left_ <= 0) return Status::kFailed;
        std::ranges::pop_heap(open_, std::greater());
        const int index = open_.back().second;
        open_.pop_back();
        if (std::exchange(nodes_[index].is_closed, 1) != 0) continue;
        const ivec3 key = nodes_[index].key;
        if (distance(nodes_[index].contact, goal_.point) <= max(goal_.within, 1.3 * radius_) &&
            !probe.cast(position_of(key), mix(position_of(key), goal_.point, 0.98))) {
            found_ = index;
            return Status::kFound;
        }
        --expansions_left_;
        const size_t known = nodes_.size();
        for (int link = 0; link < kAround; ++link) relax(node_at(key + step_around(link), probe), index);
        budget.spend(kExpansionNanoseconds + kProbeNanoseconds * (nodes_.size() - known));
    }
    return Status::kSearching;
}

bool SurfaceSearch::is_clear(const GroundPoint& from, const GroundPoint& to, const LevelProbe& probe) const {
    const int samples = 1 + int(distance(from.point, to.point) / spacing());
    for (int i = 1; i <= samples; ++i) {
        const dvec3 point = mix(from.point, to.point, double(i) / samples);
        const auto hit = probe.nearest(point + dvec3(from.up) * (kShellBottom * radius_), radius_);
        if (!hit || distance(hit->point, point) > 0.15 * radius_) return false;
    }
    return true;
}

HostPath SurfaceSearch::path(const LevelProbe& probe, bool ends_on_ground) const {
    constexpr size_t kMaxSkipped = 10;
    int last = found_;
    const auto rank_of = [&](const Node& node) {
        return std::pair(ends_on_ground && !is_level(node.normal), distance(node.contact, goal_.point));
    };
    for (int i = 0; found_ < 0 && i < int(nodes_.size()); ++i) {
        if (nodes_[i].is_closed != 0 && (last < 0 || rank_of(nodes_[i]) < rank_of(nodes_[last]))) last = i;
    }
    Vector<GroundPoint> way;
    if (found_ >= 0 && distance(nodes_[found_].contact, goal_.point) > goal_.within) {
        const auto there = probe.nearest(mix(goal_.point, position_of(nodes_[found_].key), 0.1), radius_);
        way.push_back({goal_.point, there ? there->normal : nodes_[found_].normal});
    }
    for (int i = last; i >= 0 && way.size() <= nodes_.size(); i = nodes_[i].parent)
        way.push_back({nodes_[i].contact, nodes_[i].normal});
    way.push_back(start_);
    std::ranges::reverse(way);

    Vector<dvec3> points = {start_.point};
    Vector<vec3> normals = {start_.up};
    for (size_t from = 0, to = 1; to < way.size(); from = to++) {
        // The lattice's zigzags are pulled straight within each plane.
        size_t furthest = to;
        const auto is_in_plane = [&](size_t i) { return i < way.size() && dot(way[i].up, way[from].up) > 0.99f; };
        while (is_in_plane(furthest) && is_in_plane(furthest + 1) && furthest - from < kMaxSkipped) ++furthest;
        while (furthest > to && !is_clear(way[from], way[furthest], probe)) furthest = (to + furthest) / 2;
        to = furthest;
        for (const auto& next : {corner_between(way[from], way[to]), std::optional(way[to])}) {
            if (!next) continue;
            points.push_back(next->point);
            normals.push_back(next->up);
        }
    }
    return {points, normals};
}

void SurfaceSearch::serialize(Archive& archive) {
    archive("start", start_.point);
    archive("start_up", start_.up);
    archive("goal", goal_.point);
    archive("within", goal_.within);
    archive("radius", radius_);
    archive("expansions_left", expansions_left_);
    archive.streams("nodes", nodes_);
    archive.streams("open", open_);
    if (!archive.is_loading()) return;
    for (int index = 0; const Node& node : nodes_) node_of_key_[packed(node.key)] = index++;
    archive.expect(radius_ > 0);
    for (const Node& node : nodes_) archive.expect(node.parent < std::ssize(nodes_));
    for (const auto& [estimate, node] : open_) archive.expect(is_within(node, 1, nodes_.size()));
}

} // namespace ooze::crawl
