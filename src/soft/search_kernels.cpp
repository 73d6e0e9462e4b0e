#include "soft/search_kernels.h"

#include <bit>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "soft/search_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "core/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ooze::soft::HWY_NAMESPACE {
namespace {

using namespace simd::HWY_NAMESPACE;

SHARED Real3 lanes_of(const VectorBatch& batch, int first) {
    return {load(&batch.x[first]), load(&batch.y[first]), load(&batch.z[first])};
}

SHARED Real3 broadcast(const VectorBatch& batch, int i) { return {batch.x[i], batch.y[i], batch.z[i]}; }

struct Extent {
    Real low, high;
};

SHARED Extent extent_along(Real3 axis, const VectorBatch& points) {
    Extent extent = {1e30f, -1e30f};
    for (int i = 0; i < points.count; ++i) {
        const Real height = dot(axis, broadcast(points, i));
        extent = {min(extent.low, height), max(extent.high, height)};
    }
    return extent;
}

/// Updates `best` with the widest gap along the axes, which are at most of length 1. Very short axes are skipped.
SHARED void widen(Real3 axis, const VectorBatch& from, const VectorBatch& to, Separation& best) {
    const Extent a = extent_along(axis, from), b = extent_along(axis, to);
    const Real span = sqrt(dot(axis, axis)), onward = b.low - a.high, backward = a.low - b.high;
    const Real width = max(onward, backward) / max(span, 0.01f) - 1e30f * step(span, 0.01f);
    const float widest = max_lane(width);
    if (!(widest > best.width)) return;
    const intptr_t lane = hn::FindFirstTrue(Floats(), hn::Eq(width.v, Real(widest).v));
    if (lane < 0) return;
    const Real3 unit = axis * ((2.0f * step(backward, onward) - 1.0f) / max(span, 0.01f));
    std::array<std::array<float, kLanes>, 3> parts;
    store(unit.x, parts[0].data());
    store(unit.y, parts[1].data());
    store(unit.z, parts[2].data());
    best.axis.x = parts[0][lane];
    best.axis.y = parts[1][lane];
    best.axis.z = parts[2][lane];
    best.width = widest;
}

Separation widest_along(const VectorBatch& axes, const VectorBatch& from, const VectorBatch& to, Separation best) {
    for (int first = 0; first < axes.count; first += kLanes) widen(lanes_of(axes, first), from, to, best);
    return best;
}

Separation widest_across(const VectorBatch& some, const VectorBatch& others, const VectorBatch& from,
                         const VectorBatch& to, Separation best) {
    for (int i = 0; i < some.count; ++i) {
        for (int first = 0; first < others.count; first += kLanes)
            widen(cross(broadcast(some, i), lanes_of(others, first)), from, to, best);
    }
    return best;
}

/// One edge in each lane. `along` and the wings are unit vectors, and the wings point across the edge's two faces.
struct EdgeFrames {
    Real3 start, along, left, right, outward, low, high;
};

SHARED Real3 unit(Real3 v) { return v * (1.0f / sqrt(dot(v, v) + 1e-36f)); }

/// Spare lanes repeat the last edge.
SHARED EdgeFrames frames_of(const NearEdges& side, size_t first) {
    std::array<std::array<float*, kLanes>, 4> pointers;
    for (int lane = 0; lane < kLanes; ++lane) {
        const HullEdge& edge = *side.edges[std::min(first + lane, side.edges.size() - 1)];
        for (int k = 0; const int point : {edge.a, edge.b, edge.left, edge.right})
            pointers[k++][lane] = &side.points[point].position.x;
    }
    const Real3 a = Real3(load_records(pointers[0].data(), 0)), b = Real3(load_records(pointers[1].data(), 0));
    const Real3 along = unit(b - a), shift = side.shift;
    Real3 wings[2];
    FOR_UNROLLED (k, 2) {
        const Real3 arm = Real3(load_records(pointers[2 + k].data(), 0)) - a;
        wings[k] = unit(arm - along * dot(arm, along));
    }
    return {a + shift,
            along,
            wings[0],
            wings[1],
            cross(along, wings[0] - wings[1]) * (side.is_lone ? 0.0f : 1.0f),
            min(a, b) + shift,
            max(a, b) + shift};
}

void cross_edges(const NearEdges& first, const NearEdges& second, float margin, float max_gap,
                 std::vector<EdgeCrossing>& crossings) {
    crossings.clear();
    for (size_t i = 0; i < first.edges.size() && !second.edges.empty(); i += kLanes) {
        const LaneFloats firsts(frames_of(first, i));
        for (size_t j = 0; j < second.edges.size(); j += kLanes) {
            const EdgeFrames b = frames_of(second, j);
            const uint32_t used = (1U << std::min(second.edges.size() - j, size_t(kLanes))) - 1;
            for (size_t k = 0; k < std::min(first.edges.size() - i, size_t(kLanes)); ++k) {
                const EdgeFrames a = {firsts.at(0, k),  firsts.at(3, k),  firsts.at(6, k), firsts.at(9, k),
                                      firsts.at(12, k), firsts.at(15, k), firsts.at(18, k)};
                const Real3 apart = max(a.low - b.high, b.low - a.high);
                uint32_t lanes = used & positive_lanes(margin - max(apart.x, max(apart.y, apart.z)));
                if (lanes == 0) continue;
                const Real3 across = cross(a.along, b.along);
                const Real sine = length(across), sign = 2.0f * step(dot(across, a.outward), 0.0f) - 1.0f;
                const Real3 normal = across * (sign / max(sine, kMinCrossingSine));
                const Real rise = max(-min(dot(a.left, normal), dot(a.right, normal)),
                                      max(dot(b.left, normal), dot(b.right, normal)));
                const Real gap = dot(a.start - b.start, normal);
                lanes &= positive_lanes(min(min(sine - kMinCrossingSine, kSteepest - rise), max_gap - gap)) &
                         ~positive_lanes(-dot(normal, b.outward));
                if (lanes == 0) continue;
                const LaneFloats found(std::array{normal, Real3(gap, sign, sign)});
                for (; lanes != 0; lanes &= lanes - 1) {
                    const auto lane = size_t(std::countr_zero(lanes));
                    crossings.push_back({first.edges[i + k], second.edges[j + lane], found.at(0, lane),
                                         found.at(3, lane).x, found.at(3, lane).y < 0});
                }
            }
        }
    }
}

} // namespace

const SearchKernels* target_search_kernels() {
    static const SearchKernels kernels = {widest_along, widest_across, cross_edges};
    return &kernels;
}

} // namespace ooze::soft::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ooze::soft {

HWY_EXPORT(target_search_kernels);

const SearchKernels& best_search_kernels() { return *HWY_DYNAMIC_DISPATCH(target_search_kernels)(); }

} // namespace ooze::soft
#endif
