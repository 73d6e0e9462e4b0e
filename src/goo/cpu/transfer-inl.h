// Gather and scatter between a batch of particles and a tile. Included once for each Highway target.
// The weights are found with a particle in each lane. The nodes are then visited a particle at a time, with the three
// nodes of a stencil row, four floats each, side by side in vectors.
#if defined(OOZE_GOO_CPU_TRANSFER_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef OOZE_GOO_CPU_TRANSFER_INL_H
#undef OOZE_GOO_CPU_TRANSFER_INL_H
#else
#define OOZE_GOO_CPU_TRANSFER_INL_H
#endif

#include "core/lanes-inl.h"
#include "goo/cpu/kernels.h"

HWY_BEFORE_NAMESPACE();
namespace ooze::cpu::HWY_NAMESPACE {

using namespace simd::HWY_NAMESPACE;

#include "goo/material.glsl"

constexpr int kRowVectors = divide_up(12, kLanes);
constexpr int kStepY = 8 * 4, kStepZ = 64 * 4; // floats in a tile

// For each float of a row: its node's index, and its weight as a parabola in the offset from the first node.
#define OOZE_PER_NODE(a, b, c) \
    { a, a, a, a, b, b, b, b, c, c, c, c, 0, 0, 0, 0 }
alignas(64) constexpr float kNodeIndex[16] = OOZE_PER_NODE(0, 1, 2);
alignas(64) constexpr float kCurveBend[16] = OOZE_PER_NODE(0.5f, -1, 0.5f);
alignas(64) constexpr float kCurveCenter[16] = OOZE_PER_NODE(1.5f, 1, 0.5f);
alignas(64) constexpr float kCurvePeak[16] = OOZE_PER_NODE(0, 0.75f, 0);
#undef OOZE_PER_NODE

struct Stencils {
    Row offset; ///< from the first node
    alignas(64) float offset_x[kLanes];
    alignas(64) float weight_y[3][kLanes];
    alignas(64) float weight_z[3][kLanes];
    alignas(64) int32_t first[kLanes]; ///< in floats, from the start of the tile

    SHARED explicit Stencils(Row position) {
        const Real x = base_of(position.x), y = base_of(position.y), z = base_of(position.z);
        offset = {position.x - x, position.y - y, position.z - z};
        store(offset.x, offset_x);
        store_weights(offset.y, weight_y);
        store_weights(offset.z, weight_z);
        hn::Store(hn::ConvertTo(Ints(), (4.0f * x + float(kStepY) * y + float(kStepZ) * z).v), Ints(), first);
    }

    SHARED Real row_weights(int lane, int part) const {
        const Real from_center = offset_x[lane] - load(kCurveCenter + part * kLanes);
        return load(kCurvePeak + part * kLanes) + load(kCurveBend + part * kLanes) * from_center * from_center;
    }

private:
    /// Clamped so that no position, not even NaN, can reach outside the tile.
    SHARED static Real base_of(Real x) {
        const auto base = hn::ConvertTo(Ints(), (x - 0.5f).v);
        return hn::ConvertTo(Floats(), hn::Min(hn::Max(base, hn::Zero(Ints())), hn::Set(Ints(), 5)));
    }

    SHARED static void store_weights(Real f, float (&to)[3][kLanes]) {
        store(0.5f * (1.5f - f) * (1.5f - f), to[0]);
        store(0.75f - (f - 1.0f) * (f - 1.0f), to[1]);
        store(0.5f * (f - 0.5f) * (f - 0.5f), to[2]);
    }
};

/// The four channels of a field at each particle, with their APIC gradients (Jiang et al. 2015).
struct Sample {
    Real value[4];
    Row slope[4];
};

SHARED Sample gather(const Tile& tile, const Stencils& stencils, int count) {
    // The weighted sum of the nodes, and the same times the node's index along x, y and z.
    Real sums[4][kLanes];
    for (int lane = 0; lane < count; ++lane) {
        Real plain = 0.0f, by_x = 0.0f, by_y = 0.0f, by_z = 0.0f;
#pragma GCC unroll 3
        for (int part = 0; part < kRowVectors; ++part) {
            const float* first = &tile.nodes[0].x + stencils.first[lane] + part * kLanes;
            Real layer[3], layer_by_y[3];
#pragma GCC unroll 3
            for (int z = 0; z < 3; ++z) {
                const float* row = first + z * kStepZ;
                const Real last = load(row + 2 * kStepY) * stencils.weight_y[2][lane];
                const Real later = load(row + kStepY) * stencils.weight_y[1][lane] + last;
                layer[z] = load(row) * stencils.weight_y[0][lane] + later;
                layer_by_y[z] = later + last;
            }
            const Real z0 = stencils.weight_z[0][lane], z1 = stencils.weight_z[1][lane],
                       z2 = stencils.weight_z[2][lane];
            const Real weight = stencils.row_weights(lane, part);
            const Real last = layer[2] * z2, later = layer[1] * z1 + last, all = (layer[0] * z0 + later) * weight;
            const Real x = all * load(kNodeIndex + part * kLanes);
            const Real y = (layer_by_y[0] * z0 + layer_by_y[1] * z1 + layer_by_y[2] * z2) * weight;
            const Real z = (later + last) * weight;
            plain = part == 0 ? all : plain + all;
            by_x = part == 0 ? x : by_x + x;
            by_y = part == 0 ? y : by_y + y;
            by_z = part == 0 ? z : by_z + z;
        }
        sums[0][lane] = plain;
        sums[1][lane] = by_x;
        sums[2][lane] = by_y;
        sums[3][lane] = by_z;
    }
    for (int lane = count; lane < kLanes; ++lane) sums[0][lane] = sums[1][lane] = sums[2][lane] = sums[3][lane] = 0.0f;

    Real4 totals[4];
#pragma GCC unroll 4
    for (int i = 0; i < 4; ++i) {
        totals[i] =
            transpose4(add_parts(sums[i]), add_parts(sums[i] + 1), add_parts(sums[i] + 2), add_parts(sums[i] + 3));
    }
    Sample sample;
#pragma GCC unroll 4
    for (int channel = 0; channel < 4; ++channel) {
        const Real value = sample.value[channel] = totals[0].at[channel];
        sample.slope[channel] = {4.0f * (totals[1].at[channel] - value * stencils.offset.x),
                                 4.0f * (totals[2].at[channel] - value * stencils.offset.y),
                                 4.0f * (totals[3].at[channel] - value * stencils.offset.z)};
    }
    return sample;
}

/// Adds weight * (velocity + affine * (node - position), 1) to each node.
SHARED void scatter(Tile& tile, const Stencils& stencils, Row velocity, Matrix affine, int count) {
    // What the first node gets, and the change in that for a step along x, y and z.
    const Real4 terms[4] = {
        transpose4(velocity.x - dot_rows(affine.x, stencils.offset), velocity.y - dot_rows(affine.y, stencils.offset),
                   velocity.z - dot_rows(affine.z, stencils.offset), 1.0f),
        transpose4(affine.x.x, affine.y.x, affine.z.x, 0.0f), transpose4(affine.x.y, affine.y.y, affine.z.y, 0.0f),
        transpose4(affine.x.z, affine.y.z, affine.z.z, 0.0f)};
    alignas(64) float columns[4][4][kLanes], weight_yz[9][kLanes];
#pragma GCC unroll 16
    for (int i = 0; i < 16; ++i) store(terms[i / 4].at[i % 4], columns[i / 4][i % 4]);
#pragma GCC unroll 9
    for (int i = 0; i < 9; ++i) store(load(stencils.weight_y[i % 3]) * load(stencils.weight_z[i / 3]), weight_yz[i]);

    for (int lane = 0; lane < count; ++lane) {
        const float* column = columns[0][lane & 3] + (lane & ~3);
        float* first = &tile.nodes[0].x + stencils.first[lane];
#pragma GCC unroll 3
        for (int part = 0; part < kRowVectors; ++part) {
            const Real weight = stencils.row_weights(lane, part);
            const Real step_y = repeat4(column + 8 * kLanes) * weight, step_z = repeat4(column + 12 * kLanes) * weight;
            Real layer = (repeat4(column) + repeat4(column + 4 * kLanes) * load(kNodeIndex + part * kLanes)) * weight;
#pragma GCC unroll 3
            for (int z = 0; z < 3; ++z, layer = layer + step_z) {
                Real value = layer;
#pragma GCC unroll 3
                for (int y = 0; y < 3; ++y, value = value + step_y) {
                    float* row = first + z * kStepZ + y * kStepY + part * kLanes;
                    store(load(row) + value * weight_yz[3 * z + y][lane], row);
                }
            }
        }
    }
}

} // namespace ooze::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
