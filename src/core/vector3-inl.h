// GLSL's vec3 in one SIMD register, for work that is too branchy for one item in each lane. Included once for each
// Highway target.
#if defined(OOZE_CORE_VECTOR3_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef OOZE_CORE_VECTOR3_INL_H
#undef OOZE_CORE_VECTOR3_INL_H
#else
#define OOZE_CORE_VECTOR3_INL_H
#endif

#include <hwy/highway.h>

#include "core/math.h"

HWY_BEFORE_NAMESPACE();
namespace ooze::vector3::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Four = hn::Full128<float>;

/// The fourth lane means nothing.
struct Vector3 {
    hn::Vec<Four> v;
};

/// A float must follow the vec3 of a padded load, store or addition, and that float keeps its value.
SHARED Vector3 load_padded(const vec3& from) { return {hn::LoadU(Four(), &from.x)}; }
SHARED void store_padded(Vector3 a, vec3& to) {
    hn::StoreU(hn::IfThenElse(hn::FirstN(Four(), 3), a.v, load_padded(to).v), Four(), &to.x);
}
SHARED void add_padded(Vector3 a, vec3& to) {
    hn::StoreU(hn::Add(hn::IfThenElseZero(hn::FirstN(Four(), 3), a.v), load_padded(to).v), Four(), &to.x);
}

SHARED Vector3 operator+(Vector3 a, Vector3 b) { return {hn::Add(a.v, b.v)}; }
SHARED Vector3 operator-(Vector3 a, Vector3 b) { return {hn::Sub(a.v, b.v)}; }
SHARED Vector3 operator*(Vector3 a, float b) { return {hn::Mul(a.v, hn::Set(Four(), b))}; }
SHARED Vector3 abs(Vector3 a) { return {hn::Abs(a.v)}; }

SHARED float sum_of(Vector3 a) {
    return hn::GetLane(hn::Add(hn::Add(a.v, hn::Broadcast<1>(a.v)), hn::Broadcast<2>(a.v)));
}
SHARED float dot(Vector3 a, Vector3 b) { return sum_of({hn::Mul(a.v, b.v)}); }
SHARED float length(Vector3 a) { return std::sqrt(dot(a, a)); }

SHARED Vector3 cross(Vector3 a, Vector3 b) {
    static constexpr std::array<int32_t, 4> kYzx = {1, 2, 0, 3};
    const auto yzx = hn::SetTableIndices(Four(), kYzx.data());
    const auto zxy =
        hn::Sub(hn::Mul(a.v, hn::TableLookupLanes(b.v, yzx)), hn::Mul(hn::TableLookupLanes(a.v, yzx), b.v));
    return {hn::TableLookupLanes(zxy, yzx)};
}

} // namespace ooze::vector3::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
