// A float in each SIMD lane, with its arithmetic. Included once for each Highway target.
#if defined(OOZE_CORE_LANES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef OOZE_CORE_LANES_INL_H
#undef OOZE_CORE_LANES_INL_H
#else
#define OOZE_CORE_LANES_INL_H
#endif

#include <hwy/highway.h>

#include "core/shared.glsl"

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
/// The same four floats in every 128 bits.
SHARED Real repeat4(const float* from) { return hn::LoadDup128(Floats(), from); }

SHARED Real operator+(Real a, Real b) { return hn::Add(a.v, b.v); }
SHARED Real operator-(Real a, Real b) { return hn::Sub(a.v, b.v); }
SHARED Real operator*(Real a, Real b) { return hn::Mul(a.v, b.v); }
SHARED Real operator/(Real a, Real b) { return hn::Div(a.v, b.v); }
SHARED Real min(Real a, Real b) { return hn::Min(a.v, b.v); }
SHARED Real max(Real a, Real b) { return hn::Max(a.v, b.v); }
SHARED Real abs(Real a) { return hn::Abs(a.v); }
SHARED Real sqrt(Real a) { return hn::Sqrt(a.v); }
SHARED Real step(Real edge, Real a) { return hn::IfThenZeroElse(hn::Lt(a.v, edge.v), Real(1.0f).v); }
SHARED float max_lane(Real a) { return hn::GetLane(hn::MaxOfLanes(Floats(), a.v)); }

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

struct Real4 {
    Real at[4];
};

/// Transposes the 4x4 matrix in each 128 bits.
SHARED Real4 transpose4(Real a, Real b, Real c, Real d) {
    const hn::Repartition<uint64_t, Floats> pairs;
    const auto ab_low = hn::BitCast(pairs, hn::InterleaveLower(Floats(), a.v, b.v));
    const auto ab_high = hn::BitCast(pairs, hn::InterleaveUpper(Floats(), a.v, b.v));
    const auto cd_low = hn::BitCast(pairs, hn::InterleaveLower(Floats(), c.v, d.v));
    const auto cd_high = hn::BitCast(pairs, hn::InterleaveUpper(Floats(), c.v, d.v));
    return {{hn::BitCast(Floats(), hn::InterleaveLower(pairs, ab_low, cd_low)),
             hn::BitCast(Floats(), hn::InterleaveUpper(pairs, ab_low, cd_low)),
             hn::BitCast(Floats(), hn::InterleaveLower(pairs, ab_high, cd_high)),
             hn::BitCast(Floats(), hn::InterleaveUpper(pairs, ab_high, cd_high))}};
}

SHARED Real add_halves(Real low, Real high) {
    return hn::Add(hn::ConcatLowerLower(Floats(), high.v, low.v), hn::ConcatUpperUpper(Floats(), high.v, low.v));
}

/// The k-th 128 bits of the result are the sum of all 128-bit parts of vectors[4 * k].
SHARED Real add_parts(const Real* vectors) {
    if constexpr (kLanes == 16) {
        const Real even = add_halves(vectors[0], vectors[8]), odd = add_halves(vectors[4], vectors[12]);
        return hn::Add(hn::OddEvenBlocks(odd.v, even.v), hn::SwapAdjacentBlocks(hn::OddEvenBlocks(even.v, odd.v)));
    } else if constexpr (kLanes == 8) {
        return add_halves(vectors[0], vectors[4]);
    } else {
        return vectors[0];
    }
}

} // namespace ooze::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
