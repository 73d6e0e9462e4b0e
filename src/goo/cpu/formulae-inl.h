// The solver's shared formulae, with a particle or a node in each SIMD lane. Included once for each Highway target.
#if defined(OOZE_GOO_CPU_FORMULAE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef OOZE_GOO_CPU_FORMULAE_INL_H
#undef OOZE_GOO_CPU_FORMULAE_INL_H
#else
#define OOZE_GOO_CPU_FORMULAE_INL_H
#endif

#include "core/lanes-inl.h"
#include "goo/cpu/kernels.h"

HWY_BEFORE_NAMESPACE();
namespace ooze::cpu::HWY_NAMESPACE {

using namespace simd::HWY_NAMESPACE;

#include "goo/constraint.glsl"
#include "goo/material.glsl"
#include "goo/moments.glsl"
#include "goo/slow_terms.glsl"
#include "goo/transfer.glsl"

#include "goo/character/shaping.glsl"
#include "goo/character/swells.glsl"
#include "goo/substep.glsl"

/// Fields are a block's length apart.
SHARED Real3 load3(const float* first) {
    return {load(first), load(first + kBlockNodes), load(first + 2 * kBlockNodes)};
}

SHARED void store3(Real3 values, float* first) {
    store(values.x, first);
    store(values.y, first + kBlockNodes);
    store(values.z, first + 2 * kBlockNodes);
}

SHARED CellTerms load_cell(const Block& block, int i) {
    const float* first = block.field(kCell) + i;
    return {{load3(first), load(first + 3 * kBlockNodes)},
            {load3(first + 4 * kBlockNodes), load(first + 7 * kBlockNodes)}};
}

/// Pointers to records of `stride` floats that lie end to end, one for each lane.
struct EvenRecords {
    float* pointers[kLanes];

    SHARED EvenRecords(float* first, size_t stride) {
#pragma GCC unroll 16
        for (int lane = 0; lane < kLanes; ++lane) pointers[lane] = first + lane * stride;
    }
};

} // namespace ooze::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
