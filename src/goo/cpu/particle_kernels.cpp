// The transfers between a bin's particles and the grid. GPU twins: scatter.comp and gather.comp.
// The formulae run with a particle in each lane. The nodes are then visited a particle at a time, with a node's
// channels side by side in a vector.
#include <hwy/cache_control.h>

#include <algorithm>
#include <bit>

#include "goo/cpu/kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "goo/cpu/particle_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "goo/cpu/formulae-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ooze::cpu::HWY_NAMESPACE {
namespace {

using Fours = hn::FixedTag<float, 4>;
using Eights = hn::CappedTag<float, 8>;
using Four = hn::Vec<Fours>;
using Eight = hn::Vec<Eights>;
constexpr int kEightLanes = int(hn::MaxLanes(Eights()));
constexpr int kNodeY = kBinNodeSide, kNodeZ = kNodeY * kNodeY, kCellY = kBinCellSide, kCellZ = kCellY * kCellY;

/// kLanes of a bin's particles. Spare lanes repeat the last particle.
struct Batch {
    float* pointers[kLanes];
    int count;

    SHARED Batch(const BinParticles& bin, int first) : count(std::min(kLanes, int(bin.members.size()) - first)) {
        const int last = int(bin.members.size()) - 1;
        for (int lane = 0; lane < kLanes; ++lane) {
            pointers[lane] = &bin.particles[bin.members[std::min(first + lane, last)]].position.x;
            // A bin's particles lie anywhere among the body's.
            const Particle& next = bin.particles[bin.members[std::min(first + kLanes + lane, last)]];
            hwy::Prefetch(&next);
            hwy::Prefetch(&next.motion[1]);
            hwy::Prefetch(&next.shear);
        }
    }

    SHARED Real4 get(size_t byte_offset) const { return load_records(pointers, byte_offset / sizeof(float)); }
    SHARED void set(size_t byte_offset, Real4 values) const {
        store_records(values, pointers, byte_offset / sizeof(float));
    }

    /// Leaves out the velocity and its gradient.
    SHARED MaterialPoint load_strained() const {
        const Real4 position = get(offsetof(Particle, position));
        const Real4 stretch = get(offsetof(Particle, stretch)), shear = get(offsetof(Particle, shear));
        return {.position = Real3(position),
                .strain = {position.w, {stretch.x, stretch.y, stretch.z, shear.x, shear.y, shear.z}},
                .fill = stretch.w};
    }

    SHARED MaterialPoint load_moving() const {
        constexpr size_t kMotion = offsetof(Particle, motion);
        const Real4 x = get(kMotion), y = get(kMotion + sizeof(vec4)), z = get(kMotion + 2 * sizeof(vec4));
        MaterialPoint p = load_strained();
        p.velocity = {x.w, y.w, z.w};
        p.gradient = {Real3(x), Real3(y), Real3(z)};
        return p;
    }

    SHARED void store(const MaterialPoint& p) const {
        constexpr size_t kMotion = offsetof(Particle, motion);
        set(offsetof(Particle, position), {p.position, p.strain.volume});
        set(kMotion, {p.gradient.x, p.velocity.x});
        set(kMotion + sizeof(vec4), {p.gradient.y, p.velocity.y});
        set(kMotion + 2 * sizeof(vec4), {p.gradient.z, p.velocity.z});
        set(offsetof(Particle, stretch), {p.strain.b.xx, p.strain.b.yy, p.strain.b.zz, p.fill});
        // The dye's bits are only shuffled.
        set(offsetof(Particle, shear), {p.strain.b.xy, p.strain.b.xz, p.strain.b.yz, get(offsetof(Particle, shear)).w});
    }
};

/// A number for each lane, to be read one lane at a time.
struct alignas(64) Lanes {
    float at[kLanes];
};

struct alignas(64) LaneIndices {
    int32_t at[kLanes];

    /// Clamped so that no position, not even NaN, can reach outside the tile.
    SHARED LaneIndices(const Stencil& stencil, ivec3 strides, int unit) {
        const auto index = hn::ConvertTo(Ints(), dot(stencil.first, vec3(strides * unit)).v);
        const auto last = hn::Set(Ints(), 3 * (strides.x + strides.y + strides.z) * unit);
        hn::Store(hn::Min(hn::Max(index, hn::Zero(Ints())), last), Ints(), at);
    }
    SHARED LaneIndices(const Stencil& stencil, int side) : LaneIndices(stencil, {1, side, side * side}, 1) {}
};

SHARED void store_weights(Real3 weights, Lanes* to) {
    store(weights.x, to[0].at);
    store(weights.y, to[1].at);
    store(weights.z, to[2].at);
}

struct CellWeights {
    Lanes corners[8];

    SHARED explicit CellWeights(Real3 t) {
#pragma GCC unroll 8
        for (int i = 0; i < 8; ++i) {
            const Real across = ((i & 2) != 0 ? t.y : 1.0f - t.y) * ((i & 4) != 0 ? t.z : 1.0f - t.z);
            store(across * ((i & 1) != 0 ? t.x : 1.0f - t.x), corners[i].at);
        }
    }
};

constexpr int cell_step(int corner) { return (corner & 1) + (corner >> 1 & 1) * kCellY + (corner >> 2) * kCellZ; }

/// The lanes of a Real4, with each lane's four floats side by side.
struct Transposed {
    alignas(64) float floats[4 * kLanes];

    SHARED explicit Transposed(Real4 values) {
        const Real4 records = transpose4(values.x, values.y, values.z, values.w);
        store(records.x, floats);
        store(records.y, floats + kLanes);
        store(records.z, floats + 2 * kLanes);
        store(records.w, floats + 3 * kLanes);
    }
    /// One lane's four floats, repeated to fill a vector.
    SHARED Real repeated(int lane) const {
        return hn::LoadDup128(Floats(), floats + (lane & 3) * kLanes + (lane & ~3));
    }
};

constexpr int kRowFloats = 16;

/// A bin's sums, in rows along x. The sums are kept apart by the first x of the particles' stencils, so that a
/// particle's share of a row is aligned, and never partly overlaps a store that is still under way.
struct alignas(64) RowSums {
    float nodes[kNodeZ][4][kRowFloats]; ///< three nodes, and padding
    float cells[kCellZ][4][kRowFloats]; ///< CellTerms::first of two cells, and then CellTerms::second
};

/// The offset of each lane's first row, in floats.
SHARED LaneIndices first_rows(const Stencil& stencil, int side) { return {stencil, {1, 4, 4 * side}, kRowFloats}; }

/// Gives each four floats of the `part`th vector of a row one of the first four lanes of `values`, in turn.
SHARED Real spread(Real values, int part, int period) {
    // WebAssembly would work out a table's bytes at run time.
    if constexpr (kLanes == 4) {
        const int lane = part & (period - 1);
        return lane == 0   ? hn::Broadcast<0>(values.v)
               : lane == 1 ? hn::Broadcast<1>(values.v)
                           : hn::Broadcast<2>(values.v);
    }
    const auto group = hn::ShiftRight<2>(hn::Iota(Ints(), part * kLanes));
    return hn::TableLookupLanes(values.v, hn::IndicesFromVec(Floats(), hn::And(group, hn::Set(Ints(), period - 1))));
}

SHARED void scatter_momentum(const AffineField& momentum, const Stencil& stencil, int count, bool is_mls,
                             RowSums& sums) {
    const Transposed value(momentum.value), along_x(momentum.along_x), along_y(momentum.along_y),
        along_z(momentum.along_z), weights_x({node_weights(stencil.t.x, is_mls), 0.0f});
    const LaneIndices firsts = first_rows(stencil, kBinNodeSide);
    const Real3 weights_y = node_weights(stencil.t.y, is_mls), weights_z = node_weights(stencil.t.z, is_mls);
    Lanes row_weights[9];
    store_weights(weights_y * weights_z.x, row_weights);
    store_weights(weights_y * weights_z.y, row_weights + 3);
    store_weights(weights_y * weights_z.z, row_weights + 6);
    for (int lane = 0; lane < count; ++lane) {
#pragma GCC unroll 3
        for (int part = 0; part * kLanes < 12; ++part) {
            float* first = sums.nodes[0][0] + firsts.at[lane] + part * kLanes;
            const Real weight = spread(weights_x.repeated(lane), part, 4), x = spread(hn::Iota(Floats(), 0), part, 4);
            const Real step_y = along_y.repeated(lane) * weight, step_z = along_z.repeated(lane) * weight;
            Real layer = (value.repeated(lane) + along_x.repeated(lane) * x) * weight;
#pragma GCC unroll 3
            for (int z = 0; z < 3; ++z, layer += step_z) {
                Real share = layer;
#pragma GCC unroll 3
                for (int y = 0; y < 3; ++y, share += step_y) {
                    float* row = first + 4 * kRowFloats * (y + z * kBinNodeSide);
                    store(load(row) + share * row_weights[3 * z + y].at[lane], row);
                }
            }
        }
    }
}

SHARED void scatter_strain(const CellTerms& terms, const Stencil& stencil, int count, RowSums& sums) {
    const Real3 t = stencil.t;
    const Transposed halves[2] = {Transposed(terms.first), Transposed(terms.second)},
                     weights_x({1.0f - t.x, t.x, 0.0f, 0.0f});
    const LaneIndices firsts = first_rows(stencil, kBinCellSide);
    Lanes row_weights[4];
#pragma GCC unroll 4
    for (int i = 0; i < 4; ++i)
        store(((i & 1) != 0 ? t.y : 1.0f - t.y) * ((i & 2) != 0 ? t.z : 1.0f - t.z), row_weights[i].at);
    for (int lane = 0; lane < count; ++lane) {
#pragma GCC unroll 4
        for (int part = 0; part < kRowFloats / kLanes; ++part) {
            Real share = halves[part * kLanes / 8].repeated(lane);
            if constexpr (kLanes == 16) share = hn::ConcatUpperLower(Floats(), halves[1].repeated(lane).v, share.v);
            share = share * spread(weights_x.repeated(lane), part, 2);
#pragma GCC unroll 4
            for (int i = 0; i < 4; ++i) {
                float* row = sums.cells[(i & 1) + (i >> 1) * kBinCellSide][0] + firsts.at[lane] + part * kLanes;
                store(load(row) + share * row_weights[i].at[lane], row);
            }
        }
    }
}

SHARED void merge_rows(const RowSums& sums, Tile& tile) {
    // Adds up what the stencils that reach `x` hold for it.
    const auto merged = [](const float* row, int x, int width) HWY_ATTR {
        Four sum = hn::Zero(Fours());
#pragma GCC unroll 4
        for (int first = 0; first < 4; ++first) {
            if (x >= first && x < first + width)
                sum = hn::Add(sum, hn::Load(Fours(), row + first * kRowFloats + 4 * (x - first)));
        }
        return sum;
    };
    for (int row = 0; row < kNodeZ; ++row) {
#pragma GCC unroll 6
        for (int x = 0; x < kBinNodeSide; ++x)
            hn::Store(merged(sums.nodes[row][0], x, 3), Fours(), &tile.nodes[row * kBinNodeSide + x].x);
    }
    for (int row = 0; row < kCellZ; ++row) {
#pragma GCC unroll 10
        for (int i = 0; i < 2 * kBinCellSide; ++i)
            hn::Store(merged(sums.cells[row][0] + 8 * (i & 1), i / 2, 2), Fours(),
                      &tile.cells[row * kBinCellSide + i / 2][4 * (i & 1)]);
    }
}

/// The SIMD twin of pack_witness().
SHARED void offer_witnesses(const Stencil& stencil, int count, Tile& tile) {
    const Real3 offset = stencil.t - 0.5f, steps = clamp(stencil.t * 512.0f, 0.0f, 511.0f);
    const auto low_bits = hn::Or(hn::ConvertTo(Ints(), steps.x.v), hn::ShiftLeft<9>(hn::ConvertTo(Ints(), steps.y.v)));
    const auto high_bits = hn::Or(hn::ShiftLeft<18>(hn::ConvertTo(Ints(), steps.z.v)),
                                  hn::ShiftLeft<27>(hn::ConvertTo(Ints(), (dot(offset, offset) * 40.0f).v)));
    alignas(64) int32_t packed[kLanes];
    hn::Store(hn::Or(low_bits, high_bits), Ints(), packed);
    const LaneIndices nodes(stencil, 4);
    for (int lane = 0; lane < count; ++lane)
        tile.witnesses[nodes.at[lane]] = std::min(tile.witnesses[nodes.at[lane]], uint(packed[lane]));
}

SHARED vec3 min_lanes(Real3 a) { return {min_lane(a.x), min_lane(a.y), min_lane(a.z)}; }
SHARED vec3 max_lanes(Real3 a) { return {max_lane(a.x), max_lane(a.y), max_lane(a.z)}; }

SHARED ooze::MotionSums combined_lanes(const MotionSums& sums) {
    return {.moments = sum_lanes(sums.moments),
            .min_position = min_lanes(sums.min_position),
            .squared_speeds = sum_lanes(sums.squared_speeds),
            .max_position = max_lanes(sums.max_position),
            .top_speed = max_lane(sums.top_speed),
            .min_velocity = min_lanes(sums.min_velocity),
            .max_velocity = max_lanes(sums.max_velocity)};
}

void scatter(const BinParticles& bin, float dt, Tile& tile, ooze::MotionSums* motion_sums) {
    const bool is_mls = bin.body.is_mls != 0;
    RowSums rows{};
    tile.witnesses.fill(kNoWitness);
    MotionSums sums = empty_motion_sums();
    for (int first = 0; first < int(bin.members.size()); first += kLanes) {
        const Batch batch(bin, first);
        const MaterialPoint p = batch.load_moving();
        const Stencil stencil = stencil_at(p.position);
        if (motion_sums != nullptr) {
            const Real mass = step(hn::Iota(Floats(), 1), float(batch.count));
            sums = combined(sums, motion_sums_of(mass, p.position + vec3(bin.origin), p.velocity, p.fill));
        }
        offer_witnesses(stencil, batch.count, tile);
        if (!is_mls) scatter_strain(strain_terms_of(p.strain), stencil, batch.count, rows);
        scatter_momentum(momentum_of(p, stencil, dt, is_mls, bin.body.material), stencil, batch.count, is_mls, rows);
    }
    merge_rows(rows, tile);
    if (motion_sums != nullptr) *motion_sums = combined_lanes(sums);
}

/// Adds the part of a tile's nodes or cells that lies in the block at `kCorner` to the block's, in records of
/// `kFloats`.
template <int kCorner, int kSide, int kFloats>
SHARED void add_corner(const float* tile, float* block) {
    using Tag = hn::CappedTag<float, kFloats>;
    // Along each axis: the first of the block's four that the tile has, the end, and the shift to the tile's numbers.
    constexpr int kFirst[2] = {1, 0}, kEnd[2] = {4, kSide - 3}, kShift[2] = {-1, 3};
    constexpr int kX = kCorner & 1, kY = kCorner >> 1 & 1, kZ = kCorner >> 2;
    for (int z = kFirst[kZ]; z < kEnd[kZ]; ++z) {
#pragma GCC unroll 3
        for (int y = kFirst[kY]; y < kEnd[kY]; ++y) {
            const float* from = tile + kFloats * (((z + kShift[kZ]) * kSide + y + kShift[kY]) * kSide + kShift[kX]);
            float* to = block + kFloats * (16 * z + 4 * y);
#pragma GCC unroll 6
            for (int i = kFloats * kFirst[kX]; i < kFloats * kEnd[kX]; i += int(hn::MaxLanes(Tag())))
                hn::Store(hn::Add(hn::Load(Tag(), from + i), hn::Load(Tag(), to + i)), Tag(), to + i);
        }
    }
}

template <int kCorner>
SHARED void add_tiles_from(const std::array<const Tile*, 8>& tiles, float* nodes, float* cells) {
    if (tiles[kCorner] != nullptr) {
        add_corner<kCorner, kBinNodeSide, 4>(&tiles[kCorner]->nodes[0].x, nodes);
        add_corner<kCorner, kBinCellSide, 8>(tiles[kCorner]->cells[0].data(), cells);
    }
    if constexpr (kCorner < 7) add_tiles_from<kCorner + 1>(tiles, nodes, cells);
}

void sum_tiles(const std::array<const Tile*, 8>& tiles, Block& block) {
    alignas(64) float nodes[4 * kBlockNodes] = {}, cells[8 * kBlockNodes] = {};
    add_tiles_from<0>(tiles, nodes, cells);
    block.filled_nodes = block.filled_cells = 0;
    for (int i = 0; i < kBlockNodes; i += kLanes) {
        const Real4 sum = load_records(EvenRecords(nodes + 4 * i, 4).pointers, 0);
        const Real inverse_mass = inverse_mass_of(sum.w);
        store(sum.w * step(1e-30f, inverse_mass), block.field(kMass) + i);
        store(inverse_mass, block.field(kInverseMass) + i);
        store3(Real3(sum) * inverse_mass, block.field(kVelocity) + i);
        block.filled_nodes |= uint64_t(positive_lanes(inverse_mass)) << i;

        const EvenRecords records(cells + 8 * i, 8);
        const CellTerms cell = cell_from_sums({load_records(records.pointers, 0), load_records(records.pointers, 4)});
        store3(Real3(cell.first), block.field(kCell) + i);
        store(cell.first.w, block.field(kCell + 3) + i);
        store3(Real3(cell.second), block.field(kCell + 4) + i);
        store(cell.second.w, block.field(kCell + 7) + i);
        block.filled_cells |= uint64_t(positive_lanes(cell.second.w)) << i;
    }
}

/// The results at a bin's nodes, or their value and gradient at the bin's cells or at each of a batch's particles.
constexpr int kSampleFloats = 4 * kResultFloats;
struct NodeResults {
    alignas(64) float floats[kBinNodes * kResultFloats];
};
struct CellSamples {
    alignas(64) float floats[kBinCells * kSampleFloats];
};
struct ParticleSamples {
    alignas(64) float floats[kLanes * kSampleFloats];
};

/// Takes the spurious spin off the velocity, and converts the velocity to cells per second.
SHARED void load_results(const BinParticles& bin, const Gather& gather, NodeResults& results) {
    const float rate = 1 / bin.body.dt;
    const vec3 spin = gather.spurious_spin.angular;
    const vec3 at_first = gather.spurious_spin.linear + cross(spin, scalar::lever_arm(vec3(bin.origin + 1)));
    alignas(32) const float scale[8] = {rate, rate, rate, 1, 1, 1, 1, 1};
    alignas(32) float offsets[4][8] = {};
    ooze::store3(-rate * at_first, offsets[3]);
    for (int axis = 0; axis < 3; ++axis) ooze::store3(-rate * cross(spin, mat3(1)[axis]), offsets[axis]);
    for (int part = 0; part < kResultFloats; part += kEightLanes) {
        const Eight factor = hn::Load(Eights(), scale + part), step_x = hn::Load(Eights(), offsets[0] + part);
        Eight layer = hn::Load(Eights(), offsets[3] + part);
        float* to = results.floats + part;
        for (int z = 1; z <= kBinNodeSide; ++z, layer = hn::Add(layer, hn::Load(Eights(), offsets[2] + part))) {
            Eight row = layer;
            for (int y = 1; y <= kBinNodeSide; ++y, row = hn::Add(row, hn::Load(Eights(), offsets[1] + part))) {
                Block* const* pair = &gather.block.neighbours[link_to({0, y >> 2, z >> 2})];
                const int first = kResultFloats * index_in_block({0, y, z}) + part;
                Eight offset = row;
#pragma GCC unroll 6
                for (int x = 1; x <= kBinNodeSide; ++x, offset = hn::Add(offset, step_x), to += kResultFloats) {
                    const float* from = pair[x >> 2]->field(kCell) + first + kResultFloats * (x & 3);
                    hn::Store(hn::MulAdd(hn::Load(Eights(), from), factor, offset), Eights(), to);
                }
            }
        }
    }
}

SHARED void sample_cells(const NodeResults& results, CellSamples& cells) {
    const Eight quarter = hn::Set(Eights(), 0.25f), eighth = hn::Set(Eights(), 0.125f);
    for (int part = 0; part < kResultFloats; part += kEightLanes) {
        for (int y = 0; y < kBinCellSide; ++y) {
            for (int x = 0; x < kBinCellSide; ++x) {
                Eight last_sum = quarter, last_x = quarter, last_y = quarter;
#pragma GCC unroll 6
                for (int z = 0; z < kBinNodeSide; ++z) {
                    const float* node = results.floats + kResultFloats * (x + y * kNodeY + z * kNodeZ) + part;
                    const Eight a = hn::Load(Eights(), node), b = hn::Load(Eights(), node + kResultFloats);
                    const Eight c = hn::Load(Eights(), node + kResultFloats * kNodeY);
                    const Eight d = hn::Load(Eights(), node + kResultFloats * (kNodeY + 1));
                    const Eight sum = hn::Add(hn::Add(a, d), hn::Add(b, c));
                    const Eight rising = hn::Sub(d, a), falling = hn::Sub(b, c);
                    const Eight along_x = hn::Add(rising, falling), along_y = hn::Sub(rising, falling);
                    if (z > 0) {
                        float* cell = cells.floats + kSampleFloats * (x + y * kCellY + (z - 1) * kCellZ) + part;
                        hn::Store(hn::Mul(hn::Add(sum, last_sum), eighth), Eights(), cell);
                        hn::Store(hn::Mul(hn::Add(along_x, last_x), quarter), Eights(), cell + kResultFloats);
                        hn::Store(hn::Mul(hn::Add(along_y, last_y), quarter), Eights(), cell + 2 * kResultFloats);
                        hn::Store(hn::Mul(hn::Sub(sum, last_sum), quarter), Eights(), cell + 3 * kResultFloats);
                    }
                    last_sum = sum;
                    last_x = along_x;
                    last_y = along_y;
                }
            }
        }
    }
}

SHARED void interpolate_cells(const CellSamples& cells, const Stencil& stencil, ParticleSamples& samples) {
    const LaneIndices firsts(stencil, kBinCellSide);
    const CellWeights weights(stencil.t);
    for (int lane = 0; lane < kLanes; ++lane) {
        const float* first = cells.floats + kSampleFloats * firsts.at[lane];
        Real sums[kSampleFloats / kLanes];
#pragma GCC unroll 8
        for (int corner = 0; corner < 8; ++corner) {
#pragma GCC unroll 8
            for (int i = 0; i < kSampleFloats / kLanes; ++i) {
                const Real term =
                    load(first + kSampleFloats * cell_step(corner) + i * kLanes) * weights.corners[corner].at[lane];
                sums[i] = corner == 0 ? term : sums[i] + term;
            }
        }
#pragma GCC unroll 8
        for (int i = 0; i < kSampleFloats / kLanes; ++i)
            store(sums[i], samples.floats + lane * kSampleFloats + i * kLanes);
    }
}

SHARED Eight weighted(const Eight (&values)[3], const Lanes* weights, int lane) {
    const Eight first = hn::Mul(values[0], hn::Set(Eights(), weights[0].at[lane]));
    const Eight two = hn::MulAdd(values[1], hn::Set(Eights(), weights[1].at[lane]), first);
    return hn::MulAdd(values[2], hn::Set(Eights(), weights[2].at[lane]), two);
}

SHARED void interpolate_nodes(const NodeResults& results, const Stencil& stencil, int count, bool is_mls,
                              ParticleSamples& samples) {
    const LaneIndices firsts(stencil, kBinNodeSide);
    const Real t[3] = {stencil.t.x, stencil.t.y, stencil.t.z};
    Lanes weights[3][3], slopes[3][3];
    for (int axis = 0; axis < 3; ++axis) {
        store_weights(node_weights(t[axis], is_mls), weights[axis]);
        store_weights(gradient_weights(t[axis], is_mls), slopes[axis]);
    }
    for (int i = 0; i < count * kResultFloats; i += kEightLanes) {
        const int lane = i / kResultFloats, part = i % kResultFloats;
        Eight layers[3], layers_x[3], layers_y[3];
#pragma GCC unroll 3
        for (int z = 0; z < 3; ++z) {
            Eight rows[3], rows_x[3];
#pragma GCC unroll 3
            for (int y = 0; y < 3; ++y) {
                const float* node = results.floats + kResultFloats * (firsts.at[lane] + y * kNodeY + z * kNodeZ) + part;
                const Eight row[3] = {hn::Load(Eights(), node), hn::Load(Eights(), node + kResultFloats),
                                      hn::Load(Eights(), node + 2 * kResultFloats)};
                rows[y] = weighted(row, weights[0], lane);
                rows_x[y] = weighted(row, slopes[0], lane);
            }
            layers[z] = weighted(rows, weights[1], lane);
            layers_x[z] = weighted(rows_x, weights[1], lane);
            layers_y[z] = weighted(rows, slopes[1], lane);
        }
        float* sample = samples.floats + lane * kSampleFloats + part;
        hn::Store(weighted(layers, weights[2], lane), Eights(), sample);
        hn::Store(weighted(layers_x, weights[2], lane), Eights(), sample + kResultFloats);
        hn::Store(weighted(layers_y, weights[2], lane), Eights(), sample + 2 * kResultFloats);
        hn::Store(weighted(layers, slopes[2], lane), Eights(), sample + 3 * kResultFloats);
    }
    for (int lane = count; lane < kLanes; ++lane)
        std::copy_n(samples.floats + (count - 1) * kSampleFloats, kSampleFloats, samples.floats + lane * kSampleFloats);
}

SHARED AffineField field_of(ParticleSamples& samples, int first_channel) {
    const EvenRecords records(samples.floats + first_channel, kSampleFloats);
    return {load_records(records.pointers, 0), load_records(records.pointers, kResultFloats),
            load_records(records.pointers, 2 * kResultFloats), load_records(records.pointers, 3 * kResultFloats)};
}

/// A bit for each lane whose path no plane separates from some piece of the level.
SHARED uint32_t may_collide(Real3 start, Real3 end, std::span<const SeparatingPlane> planes) {
    Real nearest = 1.0f, separation = -1.0f;
    for (const SeparatingPlane& plane : planes) {
        separation = max(separation, min(dot(start, vec3(plane.before)) + plane.before.w,
                                         dot(end, vec3(plane.after)) + plane.after.w));
        if (!plane.is_last_of_piece) continue;
        nearest = min(nearest, separation);
        separation = -1.0f;
    }
    return positive_lanes(-nearest);
}

void gather(const BinParticles& bin, const Gather& gather) {
    constexpr size_t kMinParticlesForCells = 16; // with fewer, sampling every cell costs more than it saves
    const bool is_mls = bin.body.is_mls != 0, uses_cells = !is_mls && bin.members.size() >= kMinParticlesForCells;
    const Material material = bin.body.material;
    NodeResults results;
    CellSamples cells;
    ParticleSamples samples;
    load_results(bin, gather, results);
    if (uses_cells) sample_cells(results, cells);
    for (int first = 0; first < int(bin.members.size()); first += kLanes) {
        const Batch batch(bin, first);
        const MaterialPoint before = batch.load_strained();
        if (uses_cells)
            interpolate_cells(cells, stencil_at(before.position), samples);
        else
            interpolate_nodes(results, stencil_at(before.position), batch.count, is_mls, samples);
        const MaterialPoint p =
            advected(before, field_of(samples, 0), field_of(samples, 4), gather.substeps, is_mls, material);
        batch.store(p);

        const Real3 crossed = abs(floor((p.position - kBinLow) * 0.25f));
        const uint32_t colliding = may_collide(before.position, p.position, gather.planes);
        uint32_t unsettled =
            (colliding | positive_lanes(crossed.x + crossed.y + crossed.z)) & ((1u << batch.count) - 1);
        if (unsettled == 0) continue;
        Lanes start[3];
        store_weights(before.position, start);
        for (; unsettled != 0; unsettled &= unsettled - 1) {
            const int lane = std::countr_zero(unsettled);
            gather.unsettled.push_back({bin.members[first + lane],
                                        {start[0].at[lane], start[1].at[lane], start[2].at[lane]},
                                        (colliding >> lane & 1) != 0});
        }
    }
}

} // namespace

const ParticleKernels* target_particle_kernels() {
    static const ParticleKernels kernels = {hwy::TargetName(HWY_TARGET), scatter, sum_tiles, gather};
    return &kernels;
}

} // namespace ooze::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ooze::cpu {

HWY_EXPORT(target_particle_kernels);

const ParticleKernels& best_particle_kernels() { return *HWY_DYNAMIC_DISPATCH(target_particle_kernels)(); }

} // namespace ooze::cpu
#endif
