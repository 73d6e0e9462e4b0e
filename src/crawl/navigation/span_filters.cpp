#include "crawl/navigation/span_filters.h"

#include <optional>

#include "level/level_column.h"

namespace ooze::crawl {
namespace {

/// The height of the first gentle ground in one direction from a steep span, with no step higher than `climb` in
/// between.
std::optional<int> gentle_ground_from(const rcHeightfield& field, ivec2 cell, int height, ivec2 direction, int climb) {
    for (int cells = 0; cells < kMaxNosingCells; ++cells) {
        cell += direction;
        if (cell != clamp(cell, 0, field.width - 1)) break;
        const rcSpan* span = field.spans[cell.y * field.width + cell.x];
        while (span != nullptr && span->next != nullptr && int(span->next->smin) <= height + climb) span = span->next;
        if (span == nullptr || abs(int(span->smax) - height) > climb) break;
        if (span->area != RC_NULL_AREA) return int(span->smax);
    }
    return {};
}

} // namespace

void make_nosings_walkable(rcHeightfield& field, int climb) {
    Vector<rcSpan*> nosings;
    for (int i = 0; i < field.width * field.height; ++i) {
        for (rcSpan* span = field.spans[i]; span != nullptr; span = span->next) {
            if (span->area != RC_NULL_AREA) continue;
            const auto is_step_along = [&](ivec2 direction) {
                const ivec2 cell(i % field.width, i / field.width);
                const std::optional<int> ahead = gentle_ground_from(field, cell, span->smax, direction, climb);
                const std::optional<int> behind =
                    ahead ? gentle_ground_from(field, cell, span->smax, -direction, climb) : ahead;
                return ahead && behind && abs(*ahead - *behind) <= climb;
            };
            if (is_step_along({1, 0}) || is_step_along({0, 1})) nosings.push_back(span);
        }
    }
    for (rcSpan* nosing : nosings) nosing->area = RC_WALKABLE_AREA;
}

void mark_under_steps_unwalkable(rcHeightfield& field, int climb) {
    for (int i = 0; i < field.width * field.height; ++i) {
        for (rcSpan* span = field.spans[i]; span != nullptr; span = span->next) {
            if (span->next != nullptr && span->next->area != RC_NULL_AREA &&
                int(span->next->smax - span->smax) <= climb + climb / 4)
                span->area = RC_NULL_AREA;
        }
    }
}

int mark_inside_unwalkable(rcCompactHeightfield& field, const Collider& collider) {
    const dvec3 low = load3(field.bmin);
    const dvec3 cell(field.cs, field.ch, field.cs);
    const dvec3 end(field.width, RC_SPAN_MAX_HEIGHT, field.height);
    Box<double> bounds = {low, low + end * cell};
    if (collider.shape != kShapePlane) {
        bounds = collider.loose_bounds();
    } else {
        const dvec3 normal = round(collider.orientation * dvec3(0, 1, 0));
        bounds = {mix(bounds.low, collider.position, lessThan(normal, dvec3(0))),
                  mix(bounds.high, collider.position, greaterThan(normal, dvec3(0)))};
    }
    // The voxels whose centres are within `bounds`.
    const ivec3 first = clamp(ceil((bounds.low - low) / cell - 0.5), dvec3(0), end);
    const ivec3 last = clamp(floor((bounds.high - low) / cell - 0.5), dvec3(-1), end - 1.0);
    if (any(lessThan(last, first))) return 0;
    for (int z = first.z; z <= last.z; ++z) {
        for (int x = first.x; x <= last.x; ++x) {
            const rcCompactCell& spans = field.cells[z * field.width + x];
            for (unsigned i = spans.index; i < unsigned(spans.index + spans.count); ++i) {
                const int y = field.spans[i].y;
                if (y >= first.y && y <= last.y && is_inside(collider, low + (dvec3(x, y, z) + 0.5) * cell))
                    field.areas[i] = RC_NULL_AREA;
            }
        }
    }
    return (last.x - first.x + 1) * (last.z - first.z + 1);
}

} // namespace ooze::crawl
