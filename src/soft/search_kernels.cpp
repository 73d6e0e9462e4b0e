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

SHARED Real3 unit(Real3 v) { return v * (1.0f / sqrt(dot(v, v) + 1e-36f)); }

/// Spare lanes are zero.
SHARED Real3 units_of(const VectorBatch& batch, int first) {
    return unit({load(&batch.x[first]), load(&batch.y[first]), load(&batch.z[first])}) *
           step(Real(hn::Iota(Floats(), float(first + 1))), float(batch.count));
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
    const Real3 direction = axis * ((2.0f * step(backward, onward) - 1.0f) / max(span, 0.01f));
    std::array<std::array<float, kLanes>, 3> parts;
    store(direction.x, parts[0].data());
    store(direction.y, parts[1].data());
    store(direction.z, parts[2].data());
    best.axis.x = parts[0][lane];
    best.axis.y = parts[1][lane];
    best.axis.z = parts[2][lane];
    best.width = widest;
}

Separation widest_along(const VectorBatch& axes, const VectorBatch& from, const VectorBatch& to, Separation best) {
    for (int first = 0; first < axes.count; first += kLanes) widen(units_of(axes, first), from, to, best);
    return best;
}

Separation widest_across(const VectorBatch& some, const VectorBatch& others, const VectorBatch& from,
                         const VectorBatch& to, Separation best) {
    for (int first = 0; first < others.count; first += kLanes) {
        const Real3 units = units_of(others, first);
        for (int i = 0; i < some.count; ++i)
            widen(cross(Real3(unit_or_zero({some.x[i], some.y[i], some.z[i]})), units), from, to, best);
    }
    return best;
}

/// The corners of one feature in each lane, without the hull's shift. Spare lanes repeat the last feature.
template <size_t kCorners, class CornersOf>
SHARED std::array<Real3, kCorners> load_corners(MassPoint* points, std::span<const int> features,
                                                const CornersOf& corners_of) {
    std::array<std::array<float*, kLanes>, kCorners> pointers;
    for (size_t lane = 0; lane < kLanes; ++lane) {
        const auto corners = corners_of(features[std::min(lane, features.size() - 1)]);
        FOR_UNROLLED (k, int(kCorners)) pointers[k][lane] = &points[corners[k]].position.x;
    }
    std::array<Real3, kCorners> loaded;
    FOR_UNROLLED (k, int(kCorners)) loaded[k] = Real3(load_records(pointers[k].data(), 0));
    return loaded;
}

/// This thread's room for the frames of `count` features, which is valid until the next call.
template <class Frames>
SHARED std::span<Frames> scratch_for(size_t count) {
    // Any instruction set may allocate this type.
    struct alignas(sizeof(Real)) Storage {
        std::array<std::byte, sizeof(Frames)> bytes;
    };
    thread_local std::vector<Storage> scratch;
    const size_t needed = (count + kLanes - 1) / kLanes;
    if (scratch.size() < needed) scratch.resize(needed);
    return {reinterpret_cast<Frames*>(scratch.data()), needed};
}

SHARED uint32_t first_lanes(size_t count) { return (1U << std::min(count, size_t(kLanes))) - 1; }

SHARED Real gap_between(Real3 low, Real3 high, Real3 other_low, Real3 other_high) {
    const Real3 apart = max(low - other_high, other_low - high);
    return max(apart.x, max(apart.y, apart.z));
}

/// One face in each lane. Each of the `rims` is the unit vector in the face that points out over the edge from a
/// corner.
struct FaceFrames {
    Real3 normal, low, high;
    std::array<Real3, 3> corners, rims;
};

SHARED void find_frames(const NearFeatures& side, size_t first, FaceFrames& frames) {
    const auto corners =
        load_corners<3>(side.points, side.faces.subspan(first), [&](int face) { return side.hull->faces[face]; });
    const Real3 normal = frames.normal = unit(cross(corners[1] - corners[0], corners[2] - corners[0])),
                shift = side.shift;
    frames.low = min(corners[0], min(corners[1], corners[2])) + shift;
    frames.high = max(corners[0], max(corners[1], corners[2])) + shift;
    FOR_UNROLLED (k, 3) {
        frames.corners[k] = corners[k] + shift;
        frames.rims[k] = unit(cross(corners[(k + 1) % 3] - corners[k], normal));
    }
}

SHARED Real steepness_of(const NearFeatures& side, int point, Real3 normal) {
    Real squared = 0.0f;
    for (const int other : side.hull->neighbours_of(point)) {
        const vec3 arm = side.points[point].position - side.points[other].position;
        const Real rise = max(dot(Real3(arm), normal), 0.0f);
        squared = max(squared, rise * rise * (1 / (glm::dot(arm, arm) + 1e-36f)));
    }
    return sqrt(squared);
}

void points_over_faces(const NearFeatures& pointed, const NearFeatures& faced, const FeatureLimits& limits,
                       float steepest, std::vector<PointOverFace>& found) {
    found.clear();
    if (pointed.near_points.empty()) return;
    const std::span all_frames = scratch_for<FaceFrames>(faced.faces.size());
    for (size_t i = 0; i < all_frames.size(); ++i) find_frames(faced, i * kLanes, all_frames[i]);
    for (const int point : pointed.near_points) {
        const Real3 position = pointed.points[point].position + pointed.shift;
        for (size_t first = 0; first < faced.faces.size(); first += kLanes) {
            const FaceFrames& face = all_frames[first / kLanes];
            const Real gap = dot(position - face.corners[0], face.normal);
            Real miss = 0.0f;
            FOR_UNROLLED (k, 3) miss = max(miss, dot(position - face.corners[k], face.rims[k]));
            const Real room = max(-gap, limits.between_bounds) - gap_between(position, position, face.low, face.high);
            uint32_t lanes = first_lanes(faced.faces.size() - first) &
                             positive_lanes(min(room, min(limits.gap - gap, limits.miss - miss)));
            if (lanes == 0) continue;
            const Real steepness = steepness_of(pointed, point, face.normal);
            lanes &= positive_lanes(steepest - steepness);
            const LaneFloats values(std::array{face.normal, Real3(gap, miss, steepness)});
            for (; lanes != 0; lanes &= lanes - 1) {
                const auto lane = size_t(std::countr_zero(lanes));
                const vec3 scalars = values.at(3, lane);
                found.push_back(
                    {point, faced.faces[first + lane], values.at(0, lane), scalars.x, scalars.y, scalars.z});
            }
        }
    }
}

/// One edge in each lane. `along` and the wings are unit vectors, and the wings point across the edge's two faces.
struct EdgeFrames {
    Real3 middle, along, left, right, outward, low, high;
    Real half_length;
};

SHARED EdgeFrames edge_frames_of(const NearFeatures& side, size_t first) {
    const auto corners = load_corners<4>(side.points, side.edges.subspan(first), [&](int number) {
        const HullEdge& edge = side.hull->edges[number];
        return ivec4(edge.a, edge.b, edge.left, edge.right);
    });
    const Real3 a = corners[0], b = corners[1], along = unit(b - a), shift = side.shift;
    Real3 wings[2];
    FOR_UNROLLED (k, 2) {
        const Real3 arm = corners[2 + k] - a;
        wings[k] = unit(arm - along * dot(arm, along));
    }
    const bool has_outside = side.hull->faces.size() > 1;
    return {(a + b) * 0.5f + shift,
            along,
            wings[0],
            wings[1],
            cross(along, wings[0] - wings[1]) * (has_outside ? 1.0f : 0.0f),
            min(a, b) + shift,
            max(a, b) + shift,
            dot(b - a, along) * 0.5f};
}

void cross_edges(const NearFeatures& first, const NearFeatures& second, const FeatureLimits& limits,
                 std::vector<EdgeCrossing>& crossings) {
    crossings.clear();
    if (first.edges.empty() || second.edges.empty()) return;
    const std::span seconds = scratch_for<EdgeFrames>(second.edges.size());
    for (size_t j = 0; j < seconds.size(); ++j) seconds[j] = edge_frames_of(second, j * kLanes);
    for (size_t i = 0; i < first.edges.size(); i += kLanes) {
        const LaneFloats firsts(edge_frames_of(first, i));
        for (size_t k = 0; k < std::min(first.edges.size() - i, size_t(kLanes)); ++k) {
            const EdgeFrames a = {firsts.at(0, k),  firsts.at(3, k),  firsts.at(6, k),  firsts.at(9, k),
                                  firsts.at(12, k), firsts.at(15, k), firsts.at(18, k), firsts.floats[21][k]};
            for (size_t j = 0; j < second.edges.size(); j += kLanes) {
                const EdgeFrames& b = seconds[j / kLanes];
                uint32_t lanes = first_lanes(second.edges.size() - j) &
                                 positive_lanes(limits.between_bounds - gap_between(a.low, a.high, b.low, b.high));
                if (lanes == 0) continue;
                const Real3 across = cross(a.along, b.along), apart = a.middle - b.middle;
                const Real sine = length(across), sign = 2.0f * step(dot(across, a.outward), 0.0f) - 1.0f,
                           per_sine = 1.0f / max(sine, kMinCrossingSine);
                const Real3 normal = across * (sign * per_sine);
                const Real rise = max(-min(dot(a.left, normal), dot(a.right, normal)),
                                      max(dot(b.left, normal), dot(b.right, normal)));
                const Real gap = dot(apart, normal), cosine = dot(a.along, b.along), on_a = dot(apart, a.along),
                           on_b = dot(apart, b.along), scale = per_sine * per_sine;
                const Real miss = max(abs(cosine * on_b - on_a) * scale - a.half_length,
                                      abs(on_b - cosine * on_a) * scale - b.half_length);
                lanes &= positive_lanes(min(min(sine - kMinCrossingSine, kSteepest - rise),
                                            min(limits.gap - gap, limits.miss - miss))) &
                         ~positive_lanes(-dot(normal, b.outward));
                if (lanes == 0) continue;
                const LaneFloats values(std::array{normal, Real3(gap, miss, sine * sign)});
                for (; lanes != 0; lanes &= lanes - 1) {
                    const auto lane = size_t(std::countr_zero(lanes));
                    const vec3 scalars = values.at(3, lane);
                    crossings.push_back({first.edges[i + k], second.edges[j + lane], values.at(0, lane), scalars.x,
                                         scalars.y, std::abs(scalars.z), scalars.z < 0});
                }
            }
        }
    }
}

} // namespace

const SearchKernels* target_search_kernels() {
    static const SearchKernels kernels = {widest_along, widest_across, points_over_faces, cross_edges};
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
