#include "soft/kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "soft/kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "core/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ooze::soft::HWY_NAMESPACE {
namespace {

using namespace simd::HWY_NAMESPACE;

/// One point of each lane's body.
struct SimdPoint {
    Real3 position;
    Real inverse_mass;
    Real3 last, gradient;
};

/// Storage for a SimdPoint, in a type that any instruction set may allocate.
struct alignas(sizeof(Real)) SimdPointStorage {
    std::array<std::byte, sizeof(SimdPoint)> bytes;
};

struct SpringConstants {
    Real stiffness, hardening, drag, size, per_size, tiny;
};

/// XPBD with damping (Macklin, Mueller and Chentanez 2016).
template <int Count>
SHARED void solve_springs(SimdPoint* points, const Spring* springs, const SpringConstants& constants) {
    SimdPoint *as[Count], *bs[Count];
    Real3 spans[Count];
    Real corrections[Count];
#pragma GCC unroll 4
    for (int k = 0; k < Count; ++k) {
        const SimdPoint &a = *(as[k] = points + springs[k].a), &b = *(bs[k] = points + springs[k].b);
        const Real3 span = spans[k] = b.position - a.position, before = b.last - a.last;
        const Real squared = span.x * span.x + constants.tiny + span.y * span.y + span.z * span.z;
        const Real growth = max(squared - dot(before, before), -2.0f * squared);
        const Real stretch = sqrt(squared) - constants.size * springs[k].length;
        const Real strain = max(stretch, -0.6f * stretch) * (constants.per_size * springs[k].per_length),
                   square = strain * strain;
        const Real stiffness = constants.stiffness + constants.hardening * min(square * square, 1.0f);
        corrections[k] = (stiffness * stretch * sqrt(squared) + 0.5f * constants.drag * growth) /
                         (squared * (1.0f + (stiffness + constants.drag) * (a.inverse_mass + b.inverse_mass)));
    }
#pragma GCC unroll 4
    for (int k = 0; k < Count; ++k) {
        as[k]->position = as[k]->position + spans[k] * (corrections[k] * as[k]->inverse_mass);
        bs[k]->position = bs[k]->position - spans[k] * (corrections[k] * bs[k]->inverse_mass);
    }
}

/// One body in each SIMD lane. Spare lanes repeat the last body.
class BodyPack {
public:
    SHARED BodyPack(const RestShape& rest_shape, std::span<const SubstepParams> bodies, SimdPoint* points)
        : rest_shape_(rest_shape), bodies_(bodies), points_(points, rest_shape.hull.points.size()) {
        for (int lane = 0; lane < kLanes; ++lane) pointers_[lane] = &body(lane).points->position.x;
    }

    SHARED void load_and_move() {
        const Real3 fall = {each([](const SubstepParams& b) { return b.fall.x; }),
                            each([](const SubstepParams& b) { return b.fall.y; }),
                            each([](const SubstepParams& b) { return b.fall.z; })};
        for (size_t i = 0; i < points_.size(); ++i) {
            Real now[4], before[4];
            FOR_UNROLLED (k, 4) {
                now[k] = load_fours(Floats(), &pointers_[k], 8 * i);
                before[k] = load_fours(Floats(), &pointers_[k], 8 * i + 4);
            }
            FOR_UNROLLED (k, 4) store_fours(now[k].v, Floats(), &pointers_[k], 8 * i + 4);
            const Real4 p = transpose4(now[0], now[1], now[2], now[3]);
            const Real4 q = transpose4(before[0], before[1], before[2], before[3]);
            const Real3 position = Real3(p), last = Real3(q);
            points_[i] = {position + (position - last + fall) * step(1e-30f, p.w), p.w, position, {0, 0, 0}};
        }
    }

    SHARED void apply_springs() {
        const Real size = each([](const SubstepParams& b) { return b.size; });
        const SpringConstants constants = {each([](const SubstepParams& b) { return b.stiffness; }),
                                           each([](const SubstepParams& b) { return b.hardening; }),
                                           each([](const SubstepParams& b) { return b.drag; }),
                                           size,
                                           1.0f / size,
                                           1e-14f * size * size};
        SimdPoint* const points = points_.data();
        const Spring* spring = rest_shape_.network.springs.data();
        const Spring *const ungrouped = spring + rest_shape_.network.grouped_count, *const end =
                                                                                        spring + rest_shape_.network
                                                                                                     .springs.size();
        for (; spring != ungrouped; spring += kSpringGroupSize)
            solve_springs<kSpringGroupSize>(points, spring, constants);
        for (; spring != end; ++spring) solve_springs<1>(points, spring, constants);
    }

    /// The gradient is computed in the rest shape's units, so that no power of a size overflows.
    SHARED void keep_volume() {
        if (rest_shape_.hull.faces.empty()) return;
        const Real size = each([](const SubstepParams&b) { return b.size; }), shrink = 1.0f / size,
                   per_area = shrink * shrink;
        for (const ivec3& face : rest_shape_.hull.faces) {
            SimdPoint &a = points_[face.x], &b = points_[face.y], &c = points_[face.z];
            const Real3 area = cross(b.position - a.position, c.position - a.position);
            a.gradient = a.gradient + area;
            b.gradient = b.gradient + area;
            c.gradient = c.gradient + area;
        }
        const Real3 origin = points_[0].position;
        Real volume = 0, resistance = 1e-30f;
        for (SimdPoint& point : points_) {
            point.gradient = point.gradient * (per_area * (1.0f / 6));
            volume = volume + dot(point.gradient, point.position - origin);
            resistance = resistance + point.inverse_mass * (dot(point.gradient, point.gradient) + 1e-6f);
        }
        const Real error =
            min(max(rest_shape_.volume - volume * shrink * (1.0f / 3), -rest_shape_.volume), rest_shape_.volume);
        const Real push = each([](const SubstepParams& b) { return b.volume_correction; }) * error * size / resistance;
        for (SimdPoint& point : points_) point.position = point.position + point.gradient * (push * point.inverse_mass);
    }

    SHARED void store_positions() const {
        for (size_t i = 0; i < points_.size(); ++i) {
            const Real3& position = points_[i].position;
            store_records({position, points_[i].inverse_mass}, &pointers_[0], 8 * i);
        }
    }

private:
    SHARED const SubstepParams& body(int lane) const { return bodies_[std::min(size_t(lane), bodies_.size() - 1)]; }

    template <class Field>
    SHARED Real each(const Field& field) const {
        std::array<float, kLanes> values;
        for (int lane = 0; lane < kLanes; ++lane) values[lane] = field(body(lane));
        return load(values.data());
    }

    const RestShape& rest_shape_;
    std::span<const SubstepParams> bodies_;
    std::span<SimdPoint> points_;
    std::array<float*, kLanes> pointers_;
};

void relax(const RestShape& rest_shape, std::span<const SubstepParams> bodies) {
    thread_local std::vector<SimdPointStorage> scratch;
    if (scratch.size() < rest_shape.hull.points.size()) scratch.resize(rest_shape.hull.points.size());
    BodyPack pack(rest_shape, bodies, reinterpret_cast<SimdPoint*>(scratch.data()));
    pack.load_and_move();
    pack.keep_volume();
    pack.apply_springs();
    pack.store_positions();
}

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

} // namespace

const SoftKernels* target_kernels() {
    static const SoftKernels kernels = {kLanes, relax, widest_along, widest_across};
    return &kernels;
}

} // namespace ooze::soft::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ooze::soft {

HWY_EXPORT(target_kernels);

const SoftKernels& best_kernels() { return *HWY_DYNAMIC_DISPATCH(target_kernels)(); }

} // namespace ooze::soft
#endif
