#include "crawl/navigation/flat_ground.h"

#include <algorithm>
#include <bitset>

namespace ooze::crawl {
namespace {

constexpr int kMaxCells = 128; // cells along a side of the square

/// A horizontal surface, and the cells whose centres it covers.
struct Storey {
    float height;
    std::array<std::bitset<kMaxCells>, kMaxCells> rows{};
};

/// Marks the cells that a triangle covers. The corners are in cells.
void cover(Storey& storey, const std::array<glm::dvec2, 3>& corners, int side) {
    constexpr double kOverlap = 1e-2; // cells; closes the cracks between triangles
    const auto [lowest, highest] = std::minmax({corners[0].y, corners[1].y, corners[2].y});
    const auto first_from = [&](double position) { return int(clamp(std::ceil(position - 0.5), 0.0, double(side))); };
    for (int row = first_from(lowest - kOverlap); row < first_from(highest + kOverlap); ++row) {
        const double y = clamp(row + 0.5, lowest, highest);
        double left = HUGE_VAL;
        double right = -HUGE_VAL;
        for (int edge = 0; edge < 3; ++edge) {
            const glm::dvec2 from = corners[edge];
            const glm::dvec2 to = corners[(edge + 1) % 3];
            if (from.y == to.y || y < min(from.y, to.y) || y > max(from.y, to.y)) continue;
            const double x = mix(from.x, to.x, (y - from.y) / (to.y - from.y));
            left = min(left, x);
            right = max(right, x);
        }
        const int first = first_from(left - kOverlap);
        const int end = first_from(right + kOverlap);
        if (first < end) storey.rows[row] |= ~std::bitset<kMaxCells>() >> (kMaxCells - (end - first)) << first;
    }
}

/// The horizontal surfaces, lowest first. Returns nothing if any triangle slopes, or if there are too many triangles or
/// surfaces.
std::optional<Vector<Storey>> find_storeys(const LevelColumn& survey, const NavAgent& agent, vec3 low, int side) {
    constexpr size_t kMaxStoreys = 16;
    constexpr size_t kMaxTriangles = 1024;
    const auto flatness = float(0.01 * agent.cell());
    const Vector<vec3>& corners = survey.corners();
    if (corners.size() > 3 * kMaxTriangles) return {};
    for (size_t i = 0; i < corners.size(); ++i) {
        if (abs(corners[i].y - corners[i - i % 3].y) > flatness) return {};
    }
    const auto in_cells = [&](vec3 corner) { return glm::dvec2(corner.x - low.x, corner.z - low.z) / agent.cell(); };
    Vector<Storey> storeys;
    for (size_t i = 0; i < corners.size(); i += 3) {
        auto storey = std::ranges::find_if(
            storeys, [&](const Storey& known) { return abs(known.height - corners[i].y) <= flatness; });
        if (storey == storeys.end() && storeys.size() == kMaxStoreys) return {};
        cover(storey != storeys.end() ? *storey : storeys.emplace_back(Storey{corners[i].y}),
              {in_cells(corners[i]), in_cells(corners[i + 1]), in_cells(corners[i + 2])}, side);
    }
    std::ranges::sort(storeys, {}, &Storey::height);
    return storeys;
}

bool is_wall(const Collider& collider) {
    return collider.shape == kShapePlane && abs((collider.orientation * dvec3(0, 1, 0)).y) < 0.5;
}

} // namespace

std::optional<Vector<float>> find_flat_floors(const LevelColumn& survey, const NavAgent& agent, vec3 low, int side) {
    if (side > kMaxCells || std::ranges::any_of(survey.solids(), is_wall)) return {};
    const std::optional<Vector<Storey>> storeys = find_storeys(survey, agent, low, side);
    if (!storeys) return {};
    const std::bitset<kMaxCells> full = ~std::bitset<kMaxCells>() >> (kMaxCells - side);
    Vector<float> floors;
    for (size_t i = 0; i < storeys->size(); ++i) {
        const Storey& storey = (*storeys)[i];
        if (std::ranges::count(storey.rows, full) < side) return {};
        const double headroom = i + 1 < storeys->size() ? (*storeys)[i + 1].height - storey.height : HUGE_VAL;
        const dvec3 above(low.x + 0.5 * side * agent.cell(), storey.height + 0.1 * agent.cell(),
                          low.z + 0.5 * side * agent.cell());
        // The second limit matches mark_under_steps_unwalkable().
        if (headroom > max(agent.height, 1.25 * agent.climb()) &&
            std::ranges::none_of(survey.solids(), [&](const Collider& collider) { return is_inside(collider, above); }))
            floors.push_back(storey.height);
    }
    return floors;
}

} // namespace ooze::crawl
