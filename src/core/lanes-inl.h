// GLSL's float, vec3, vec4 and mat4 with one value in each SIMD lane. Included once for each Highway target.
#if defined(OOZE_CORE_LANES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef OOZE_CORE_LANES_INL_H
#undef OOZE_CORE_LANES_INL_H
#else
#define OOZE_CORE_LANES_INL_H
#endif

#include <hwy/highway.h>

#include <cstring>

#include "core/math.h"

HWY_BEFORE_NAMESPACE();
namespace ooze::simd::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Floats = hn::ScalableTag<float>;
using Ints = hn::RebindToSigned<Floats>;
using NativeVector = hn::Vec<Floats>;
constexpr int kLanes = int(hn::MaxLanes(Floats()));
static_assert(kLanes == 4 || kLanes == 8 || kLanes == 16);

struct Real {
    NativeVector v;
    Real() = default;
    SHARED Real(NativeVector vector) : v(vector) {}
    SHARED Real(float value) : v(hn::Set(Floats(), value)) {}
};

SHARED Real load(const float* from) { return hn::LoadU(Floats(), from); }
SHARED void store(Real a, float* to) { hn::StoreU(a.v, Floats(), to); }

SHARED Real operator+(Real a, Real b) { return hn::Add(a.v, b.v); }
SHARED Real operator-(Real a, Real b) { return hn::Sub(a.v, b.v); }
SHARED Real operator*(Real a, Real b) { return hn::Mul(a.v, b.v); }
SHARED Real operator/(Real a, Real b) { return hn::Div(a.v, b.v); }
SHARED Real min(Real a, Real b) { return hn::Min(a.v, b.v); }
SHARED Real max(Real a, Real b) { return hn::Max(a.v, b.v); }
SHARED Real abs(Real a) { return hn::Abs(a.v); }
SHARED Real sqrt(Real a) { return hn::Sqrt(a.v); }
SHARED Real step(Real edge, Real a) { return hn::IfThenZeroElse(hn::Lt(a.v, edge.v), Real(1.0f).v); }
SHARED Real operator-(Real a) { return hn::Neg(a.v); }
SHARED void operator+=(Real& a, Real b) { a = a + b; }
SHARED Real floor(Real a) { return hn::Floor(a.v); }
SHARED Real clamp(Real a, Real low, Real high) { return min(max(a, low), high); }
SHARED Real mix(Real a, Real b, Real fraction) { return a + (b - a) * fraction; }
SHARED float max_lane(Real a) { return hn::GetLane(hn::MaxOfLanes(Floats(), a.v)); }
SHARED float min_lane(Real a) { return hn::GetLane(hn::MinOfLanes(Floats(), a.v)); }
SHARED float sum_lanes(Real a) { return hn::GetLane(hn::SumOfLanes(Floats(), a.v)); }

/// Bit i is set if lane i is above zero.
SHARED uint32_t positive_lanes(Real a) {
    uint8_t bits[8] = {};
    hn::StoreMaskBits(Floats(), hn::Gt(a.v, hn::Zero(Floats())), bits);
    return bits[0] | uint32_t(bits[1]) << 8;
}

/// `index` holds whole numbers.
SHARED Real load_indexed(const float* from, Real index) {
    return hn::GatherIndex(Floats(), from, hn::ConvertTo(Ints(), index.v));
}

/// 2^x to within 3e-6, and exact at whole numbers.
SHARED Real exp2(Real x) {
    x = min(max(x, -120.0f), 120.0f);
    const auto whole = hn::NearestInt(x.v);
    const Real f = x - Real(hn::ConvertTo(Floats(), whole));
    const Real power =
        1.0f + f * (0.69314718f + f * (0.24022651f + f * (0.05550411f + f * (0.00961813f + f * 0.00133336f))));
    return hn::BitCast(Floats(), hn::Add(hn::BitCast(Ints(), power.v), hn::ShiftLeft<23>(whole)));
}

/// For x > 0, by the series of atanh about the nearest power of two.
SHARED Real log2(Real x) {
    constexpr int32_t kRootHalfBits = 0x3f3504f3;
    const auto bits = hn::BitCast(Ints(), x.v);
    const auto exponent = hn::ShiftRight<23>(hn::Sub(bits, hn::Set(Ints(), kRootHalfBits)));
    const Real mantissa = hn::BitCast(Floats(), hn::Sub(bits, hn::ShiftLeft<23>(exponent)));
    const Real t = (mantissa - 1.0f) / (mantissa + 1.0f), t2 = t * t;
    return Real(hn::ConvertTo(Floats(), exponent)) +
           t * (2.88539008f + t2 * (0.96179669f + t2 * (0.57707802f + t2 * 0.41219858f)));
}

struct Real3 {
    Real x, y, z;
    Real3() = default;
    SHARED Real3(Real first, Real second, Real third) : x(first), y(second), z(third) {}
    SHARED explicit Real3(Real all) : x(all), y(all), z(all) {}
    SHARED Real3(vec3 value) : x(value.x), y(value.y), z(value.z) {}
    SHARED Real operator[](int axis) const { return axis == 0 ? x : axis == 1 ? y : z; }
};

#define OOZE_BY_COMPONENT(name)                                                                      \
    SHARED Real3 name(Real3 a, Real3 b) { return {name(a.x, b.x), name(a.y, b.y), name(a.z, b.z)}; } \
    SHARED Real3 name(Real3 a, Real b) { return {name(a.x, b), name(a.y, b), name(a.z, b)}; }        \
    SHARED Real3 name(Real a, Real3 b) { return {name(a, b.x), name(a, b.y), name(a, b.z)}; }
OOZE_BY_COMPONENT(operator+)
OOZE_BY_COMPONENT(operator-)
OOZE_BY_COMPONENT(operator*)
OOZE_BY_COMPONENT(min)
OOZE_BY_COMPONENT(max)
#undef OOZE_BY_COMPONENT

SHARED void operator+=(Real3& a, Real3 b) { a = a + b; }
SHARED Real3 abs(Real3 a) { return {abs(a.x), abs(a.y), abs(a.z)}; }
SHARED Real3 floor(Real3 a) { return {floor(a.x), floor(a.y), floor(a.z)}; }
SHARED Real3 clamp(Real3 a, Real low, Real high) { return min(max(a, low), high); }
SHARED Real dot(Real3 a, Real3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
SHARED Real length(Real3 a) { return sqrt(dot(a, a)); }
SHARED Real3 cross(Real3 a, Real3 b) { return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x}; }

struct Real4 {
    Real x, y, z, w;
    Real4() = default;
    SHARED Real4(Real first, Real second, Real third, Real fourth) : x(first), y(second), z(third), w(fourth) {}
    SHARED Real4(Real3 xyz, Real fourth) : x(xyz.x), y(xyz.y), z(xyz.z), w(fourth) {}
    SHARED explicit Real4(Real all) : x(all), y(all), z(all), w(all) {}
    SHARED explicit operator Real3() const { return {x, y, z}; }
};

SHARED Real4 operator+(Real4 a, Real4 b) { return {a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w}; }
SHARED Real4 operator-(Real4 a, Real4 b) { return {a.x - b.x, a.y - b.y, a.z - b.z, a.w - b.w}; }
SHARED Real4 operator*(Real4 a, Real b) { return {a.x * b, a.y * b, a.z * b, a.w * b}; }
SHARED vec4 sum_lanes(Real4 a) { return {sum_lanes(a.x), sum_lanes(a.y), sum_lanes(a.z), sum_lanes(a.w)}; }

struct Real4x4 {
    Real4 columns[4];
    Real4x4() = default;
    SHARED Real4x4(Real4 a, Real4 b, Real4 c, Real4 d) : columns{a, b, c, d} {}
    SHARED const Real4& operator[](int column) const { return columns[column]; }
};

SHARED Real4x4 operator+(const Real4x4& a, const Real4x4& b) {
    return {a[0] + b[0], a[1] + b[1], a[2] + b[2], a[3] + b[3]};
}
SHARED Real4x4 operator*(const Real4x4& a, Real b) { return {a[0] * b, a[1] * b, a[2] * b, a[3] * b}; }
SHARED mat4 sum_lanes(const Real4x4& a) { return {sum_lanes(a[0]), sum_lanes(a[1]), sum_lanes(a[2]), sum_lanes(a[3])}; }

/// The floats of some SIMD vectors, to read lane by lane.
template <class Vectors>
struct LaneFloats {
    SHARED explicit LaneFloats(const Vectors& vectors) { std::memcpy(floats, &vectors, sizeof floats); }
    /// The vec3 that starts at this vector.
    SHARED vec3 at(int vector, size_t lane) const {
        return {floats[vector][lane], floats[vector + 1][lane], floats[vector + 2][lane]};
    }

    float floats[sizeof(Vectors) / sizeof(Real)][kLanes];
};

/// Transposes the 4x4 matrix in each 128 bits.
SHARED Real4 transpose4(Real a, Real b, Real c, Real d) {
    const hn::Repartition<uint64_t, Floats> pairs;
    const auto ab_low = hn::BitCast(pairs, hn::InterleaveLower(Floats(), a.v, b.v));
    const auto ab_high = hn::BitCast(pairs, hn::InterleaveUpper(Floats(), a.v, b.v));
    const auto cd_low = hn::BitCast(pairs, hn::InterleaveLower(Floats(), c.v, d.v));
    const auto cd_high = hn::BitCast(pairs, hn::InterleaveUpper(Floats(), c.v, d.v));
    return {hn::BitCast(Floats(), hn::InterleaveLower(pairs, ab_low, cd_low)),
            hn::BitCast(Floats(), hn::InterleaveUpper(pairs, ab_low, cd_low)),
            hn::BitCast(Floats(), hn::InterleaveLower(pairs, ab_high, cd_high)),
            hn::BitCast(Floats(), hn::InterleaveUpper(pairs, ab_high, cd_high))};
}

/// Each 128 bits of the vector come from every fourth pointer.
template <class Tag>
SHARED hn::Vec<Tag> load_fours(Tag tag, float* const* pointers, size_t offset) {
    if constexpr (hn::MaxLanes(Tag()) == 4) {
        return hn::LoadU(tag, *pointers + offset);
    } else {
        const hn::Half<Tag> half;
        return hn::Combine(tag, load_fours(half, pointers + hn::MaxLanes(half), offset),
                           load_fours(half, pointers, offset));
    }
}

template <class Tag>
SHARED void store_fours(hn::Vec<Tag> vector, Tag tag, float* const* pointers, size_t offset) {
    if constexpr (hn::MaxLanes(Tag()) == 4) {
        hn::StoreU(vector, tag, *pointers + offset);
    } else {
        const hn::Half<Tag> half;
        store_fours(hn::LowerHalf(half, vector), half, pointers, offset);
        store_fours(hn::UpperHalf(half, vector), half, pointers + hn::MaxLanes(half), offset);
    }
}

/// Each lane gets the four floats at `offset` from its own pointer.
SHARED Real4 load_records(float* const* pointers, size_t offset) {
    return transpose4(load_fours(Floats(), pointers, offset), load_fours(Floats(), pointers + 1, offset),
                      load_fours(Floats(), pointers + 2, offset), load_fours(Floats(), pointers + 3, offset));
}

SHARED void store_records(Real4 values, float* const* pointers, size_t offset) {
    const Real4 records = transpose4(values.x, values.y, values.z, values.w);
    store_fours(records.x.v, Floats(), pointers, offset);
    store_fours(records.y.v, Floats(), pointers + 1, offset);
    store_fours(records.z.v, Floats(), pointers + 2, offset);
    store_fours(records.w.v, Floats(), pointers + 3, offset);
}

} // namespace ooze::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
