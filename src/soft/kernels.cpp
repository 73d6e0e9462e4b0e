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

struct Triple {
    Real x, y, z;
};

SHARED Triple operator+(Triple a, Triple b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
SHARED Triple operator-(Triple a, Triple b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
SHARED Triple operator*(Triple a, Real b) { return {a.x * b, a.y * b, a.z * b}; }
SHARED Real dot(Triple a, Triple b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
SHARED Triple cross(Triple a, Triple b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/// One point of each lane's body.
struct Points {
    Triple position;
    Real mobility;
    Triple last, gradient;
};

/// Room for a Points, in a type that any instruction set may allocate.
struct alignas(sizeof(Real)) Room {
    std::array<std::byte, sizeof(Points)> bytes;
};

/// Each 128 bits of the vector are from every fourth of the places.
template <class Tag>
SHARED hn::Vec<Tag> load_fours(Tag tag, float* const* places, size_t offset) {
    if constexpr (hn::MaxLanes(Tag()) == 4) {
        return hn::Load(tag, *places + offset);
    } else {
        const hn::Half<Tag> half;
        return hn::Combine(tag, load_fours(half, places + hn::MaxLanes(half), offset),
                           load_fours(half, places, offset));
    }
}

template <class Tag>
SHARED void store_fours(hn::Vec<Tag> vector, Tag tag, float* const* places, size_t offset) {
    if constexpr (hn::MaxLanes(Tag()) == 4) {
        hn::Store(vector, tag, *places + offset);
    } else {
        const hn::Half<Tag> half;
        store_fours(hn::LowerHalf(half, vector), half, places, offset);
        store_fours(hn::UpperHalf(half, vector), half, places + hn::MaxLanes(half), offset);
    }
}

struct Rubber {
    Real stiffness, hardening, drag, size, per_size, tiny;
};

/// XPBD with damping (Macklin, Mueller and Chentanez 2016).
template <int Count>
SHARED void pull(Points* points, const Spring* springs, const Rubber& rubber) {
    Points *as[Count], *bs[Count];
    Triple spans[Count];
    Real shares[Count];
#pragma GCC unroll 4
    for (int k = 0; k < Count; ++k) {
        const Points &a = *(as[k] = points + springs[k].a), &b = *(bs[k] = points + springs[k].b);
        const Triple span = spans[k] = b.position - a.position, before = b.last - a.last;
        const Real squared = span.x * span.x + rubber.tiny + span.y * span.y + span.z * span.z;
        const Real growth = max(squared - dot(before, before), -2.0f * squared);
        const Real stretch = sqrt(squared) - rubber.size * springs[k].length;
        const Real strain = max(stretch, -0.6f * stretch) * (rubber.per_size * springs[k].per_length),
                   square = strain * strain;
        const Real stiffness = rubber.stiffness + rubber.hardening * min(square * square, 1.0f);
        shares[k] = (stiffness * stretch * sqrt(squared) + 0.5f * rubber.drag * growth) /
                    (squared * (1.0f + (stiffness + rubber.drag) * (a.mobility + b.mobility)));
    }
#pragma GCC unroll 4
    for (int k = 0; k < Count; ++k) {
        as[k]->position = as[k]->position + spans[k] * (shares[k] * as[k]->mobility);
        bs[k]->position = bs[k]->position - spans[k] * (shares[k] * bs[k]->mobility);
    }
}

/// A body in each lane. Spare lanes repeat the last.
class Pack {
public:
    SHARED Pack(const Form& form, std::span<const Lane> bodies, Points* points)
        : form_(form), bodies_(bodies), points_(points, form.hull.points.size()) {
        for (int lane = 0; lane < kLanes; ++lane) places_[lane] = &body(lane).points->position.x;
    }

    SHARED void load_and_move() {
        const Triple fall = {each([](const Lane& b) { return b.fall.x; }), each([](const Lane& b) { return b.fall.y; }),
                             each([](const Lane& b) { return b.fall.z; })};
        for (size_t i = 0; i < points_.size(); ++i) {
            Real now[4], before[4];
            FOR_UNROLLED (k, 4) {
                now[k] = load_fours(Floats(), &places_[k], 8 * i);
                before[k] = load_fours(Floats(), &places_[k], 8 * i + 4);
            }
            FOR_UNROLLED (k, 4) store_fours(now[k].v, Floats(), &places_[k], 8 * i + 4);
            const Four p = transpose4(now[0], now[1], now[2], now[3]);
            const Four q = transpose4(before[0], before[1], before[2], before[3]);
            const Triple position = {p.at[0], p.at[1], p.at[2]}, last = {q.at[0], q.at[1], q.at[2]};
            points_[i] = {position + (position - last + fall) * step(1e-30f, p.at[3]), p.at[3], position, {0, 0, 0}};
        }
    }

    SHARED void apply_springs() {
        const Real size = each([](const Lane& b) { return b.size; });
        const Rubber rubber = {each([](const Lane& b) { return b.stiffness; }),
                               each([](const Lane& b) { return b.hardening; }),
                               each([](const Lane& b) { return b.drag; }),
                               size,
                               1.0f / size,
                               1e-14f * size * size};
        Points* const points = points_.data();
        const Spring* spring = form_.network.springs.data();
        const Spring *const loners = spring + form_.network.in_teams, *const end =
                                                                          spring + form_.network.springs.size();
        for (; spring != loners; spring += kTeam) pull<kTeam>(points, spring, rubber);
        for (; spring != end; ++spring) pull<1>(points, spring, rubber);
    }

    /// The gradient is found in the form's units, so that no power of a size overflows.
    SHARED void keep_volume() {
        if (form_.hull.faces.empty()) return;
        const Real size = each([](const Lane&b) { return b.size; }), shrink = 1.0f / size, per_area = shrink * shrink;
        for (const ivec3& face : form_.hull.faces) {
            Points &a = points_[face.x], &b = points_[face.y], &c = points_[face.z];
            const Triple area = cross(b.position - a.position, c.position - a.position);
            a.gradient = a.gradient + area;
            b.gradient = b.gradient + area;
            c.gradient = c.gradient + area;
        }
        const Triple origin = points_[0].position;
        Real volume = 0, resistance = 1e-30f;
        for (Points& point : points_) {
            point.gradient = point.gradient * (per_area * (1.0f / 6));
            volume = volume + dot(point.gradient, point.position - origin);
            resistance = resistance + point.mobility * (dot(point.gradient, point.gradient) + 1e-6f);
        }
        const Real error = min(max(form_.volume - volume * shrink * (1.0f / 3), -form_.volume), form_.volume);
        const Real push = each([](const Lane& b) { return b.volume_share; }) * error * size / resistance;
        for (Points& point : points_) point.position = point.position + point.gradient * (push * point.mobility);
    }

    SHARED void put_back() const {
        for (size_t i = 0; i < points_.size(); ++i) {
            const Triple& position = points_[i].position;
            const Four rows = transpose4(position.x, position.y, position.z, points_[i].mobility);
            FOR_UNROLLED (k, 4) store_fours(rows.at[k].v, Floats(), &places_[k], 8 * i);
        }
    }

private:
    SHARED const Lane& body(int lane) const { return bodies_[std::min(size_t(lane), bodies_.size() - 1)]; }

    template <class Field>
    SHARED Real each(const Field& field) const {
        std::array<float, kLanes> values;
        for (int lane = 0; lane < kLanes; ++lane) values[lane] = field(body(lane));
        return load(values.data());
    }

    const Form& form_;
    std::span<const Lane> bodies_;
    std::span<Points> points_;
    std::array<float*, kLanes> places_;
};

void relax(const Form& form, std::span<const Lane> bodies) {
    thread_local std::vector<Room> scratch;
    if (scratch.size() < form.hull.points.size()) scratch.resize(form.hull.points.size());
    Pack pack(form, bodies, reinterpret_cast<Points*>(scratch.data()));
    pack.load_and_move();
    pack.keep_volume();
    pack.apply_springs();
    pack.put_back();
}

SHARED Triple lanes_of(const Bundle& bundle, int first) {
    return {load(&bundle.x[first]), load(&bundle.y[first]), load(&bundle.z[first])};
}

SHARED Triple everywhere(const Bundle& bundle, int i) { return {bundle.x[i], bundle.y[i], bundle.z[i]}; }

struct Extent {
    Real low, high;
};

SHARED Extent extent_along(Triple axis, const Bundle& points) {
    Extent extent = {1e30f, -1e30f};
    for (int i = 0; i < points.count; ++i) {
        const Real height = dot(axis, everywhere(points, i));
        extent = {min(extent.low, height), max(extent.high, height)};
    }
    return extent;
}

/// The axes are at most of length 1. One that is far shorter is left out.
SHARED void widen(Triple axis, const Bundle& from, const Bundle& to, Gap& best) {
    const Extent a = extent_along(axis, from), b = extent_along(axis, to);
    const Real span = sqrt(dot(axis, axis)), onward = b.low - a.high, backward = a.low - b.high;
    const Real width = max(onward, backward) / max(span, 0.01f) - 1e30f * step(span, 0.01f);
    const float widest = greatest(width);
    if (!(widest > best.width)) return;
    const intptr_t lane = hn::FindFirstTrue(Floats(), hn::Eq(width.v, Real(widest).v));
    if (lane < 0) return;
    const Triple unit = axis * ((2.0f * step(backward, onward) - 1.0f) / max(span, 0.01f));
    std::array<std::array<float, kLanes>, 3> parts;
    store(unit.x, parts[0].data());
    store(unit.y, parts[1].data());
    store(unit.z, parts[2].data());
    best.axis.x = parts[0][lane];
    best.axis.y = parts[1][lane];
    best.axis.z = parts[2][lane];
    best.width = widest;
}

Gap widest_along(const Bundle& axes, const Bundle& from, const Bundle& to, Gap best) {
    for (int first = 0; first < axes.count; first += kLanes) widen(lanes_of(axes, first), from, to, best);
    return best;
}

Gap widest_across(const Bundle& some, const Bundle& others, const Bundle& from, const Bundle& to, Gap best) {
    for (int i = 0; i < some.count; ++i) {
        for (int first = 0; first < others.count; first += kLanes)
            widen(cross(everywhere(some, i), lanes_of(others, first)), from, to, best);
    }
    return best;
}

} // namespace

const Kernels* target_kernels() {
    static const Kernels kernels = {kLanes, relax, widest_along, widest_across};
    return &kernels;
}

} // namespace ooze::soft::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ooze::soft {

HWY_EXPORT(target_kernels);

const Kernels& best_kernels() { return *HWY_DYNAMIC_DISPATCH(target_kernels)(); }

} // namespace ooze::soft
#endif
