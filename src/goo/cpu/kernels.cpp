// GPU twins: open.comp, advance.glsl, close.comp, slow_field.comp and slow_gather.comp.
#include "goo/cpu/kernels.h"

#include <hwy/cache_control.h>

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "goo/cpu/kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "goo/cpu/transfer-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ooze::cpu::HWY_NAMESPACE {
namespace {

constexpr int kBatchFloats = kFields * kLanes;

/// The fields of kLanes particles.
struct Batch {
    float* fields;

    SHARED Real get(int field) const { return load(fields + field * kLanes); }
    SHARED void set(int field, Real value) const { store(value, fields + field * kLanes); }
    SHARED Row row(int field) const { return {get(field), get(field + 1), get(field + 2)}; }
    SHARED void set_row(int field, Row row) const {
        set(field, row.x);
        set(field + 1, row.y);
        set(field + 2, row.z);
    }
    SHARED float& at(int field, int lane) const { return fields[field * kLanes + lane]; }

    SHARED Strain strain() const {
        const Row stretch = row(kStrain), shear = row(kStrain + 3);
        return {get(kVolume), {stretch.x, stretch.y, stretch.z, shear.x, shear.y, shear.z}};
    }
    SHARED void set_strain(Strain strain) const {
        set(kVolume, strain.volume);
        set_row(kStrain, {strain.b.xx, strain.b.yy, strain.b.zz});
        set_row(kStrain + 3, {strain.b.xy, strain.b.xz, strain.b.yz});
    }
};

SHARED Batch batch_at(const BinWork& work, int first) { return {work.batches + first / kLanes * kBatchFloats}; }
SHARED int count_at(const BinWork& work, int first) { return std::min(kLanes, work.count - first); }
/// A bin's particles lie anywhere among the body's, and have left the cache since the last run.
SHARED void prefetch_next_batch(const BinWork& work, int first) {
    for (int i = first + kLanes; i < std::min(first + 2 * kLanes, work.count); ++i) {
        const Particle& particle = work.particles[work.members[i]];
        hwy::Prefetch(&particle);
        hwy::Prefetch(&particle.motion[2]);
        hwy::Prefetch(&particle.pull);
    }
}

SHARED Row operator+(Row a, Row b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }

/// Where one of a block's 16 rows starts, in floats, in a tile that has the block at `corner`.
constexpr int row_in_tile(int corner, int row) {
    return (corner & 1) * 16 + ((corner >> 1 & 1) * 4 + (row & 3)) * kStepY + ((corner >> 2) * 4 + (row >> 2)) * kStepZ;
}

SHARED void load_tile(const BinWork& work, Tile& tile) {
    for (int corner = 0; corner < 8; ++corner) {
        const float* from = &work.blocks[corner]->nodes[0].x;
        float* to = &tile.nodes[0].x + row_in_tile(corner, 0);
#pragma GCC unroll 64
        for (int i = 0; i < 4 * kBlockNodes; i += kLanes) store(load(from + i), to + row_in_tile(0, i / 16) + i % 16);
    }
    std::fill(tile.nodes.begin() + 512, tile.nodes.end(), vec4(0));
}

SHARED void clear(Tile& tile) {
    for (size_t i = 0; i < 4 * tile.nodes.size(); i += kLanes) store(0.0f, &tile.nodes[0].x + i);
}

struct Moved {
    Row position, velocity;
    Matrix gradient;
    Symmetric stress;
};

SHARED Moved gather_and_move(const Tile& grid, Batch batch, int count, const Material& material) {
    const Sample sample = gather(grid, Stencils(batch.row(kPosition)), count);
    Moved moved;
    moved.velocity = {sample.value[0], sample.value[1], sample.value[2]};
    moved.gradient = {sample.slope[0], sample.slope[1], sample.slope[2]};
    moved.position = batch.row(kPosition) + moved.velocity;
    const Response response = deform(batch.strain(), moved.gradient, material);
    moved.stress = response.stress;
    batch.set_row(kPosition, moved.position);
    batch.set_strain(response.strain);
    return moved;
}

void open(const BinWork& work) {
    const float dt = work.body->dt;
    clear(*work.tile);
    for (int first = 0; first < work.count; first += kLanes) {
        const Batch batch = batch_at(work, first);
        prefetch_next_batch(work, first);
        alignas(64) float motion[3][4][kLanes];
        for (int lane = 0; lane < kLanes; ++lane) {
            // Spare lanes repeat the last particle, and never reach the grid.
            const Particle& p = work.particles[work.members[std::min(first + lane, work.count - 1)]];
            batch.at(kVolume, lane) = p.volume;
            for (int axis = 0; axis < 3; ++axis) {
                batch.at(kPosition + axis, lane) = p.position[axis];
                batch.at(kStrain + axis, lane) = p.stretch[axis];
                batch.at(kStrain + 3 + axis, lane) = p.shear[axis];
                batch.at(kPull + axis, lane) = p.pull[axis] * dt * dt;
                for (int i = 0; i < 4; ++i) motion[axis][i][lane] = p.motion[axis][i] * dt;
            }
        }
        const Row velocity = {load(motion[0][3]), load(motion[1][3]), load(motion[2][3])};
        const Matrix gradient = {{load(motion[0][0]), load(motion[0][1]), load(motion[0][2])},
                                 {load(motion[1][0]), load(motion[1][1]), load(motion[1][2])},
                                 {load(motion[2][0]), load(motion[2][1]), load(motion[2][2])}};
        scatter(*work.tile, Stencils(batch.row(kPosition)), velocity + batch.row(kPull),
                affine_momentum(gradient, stress_of(batch.strain(), work.body->material)), count_at(work, first));
    }
}

float advance(const BinWork& work) {
    constexpr float kMiddle = (kTileLow + kTileHigh) / 2;
    const Material material = work.body->material;
    Tile grid;
    load_tile(work, grid);
    clear(*work.tile);
    Real furthest = 0.0f;
    for (int first = 0; first < work.count; first += kLanes) {
        const Batch batch = batch_at(work, first);
        const Moved moved = gather_and_move(grid, batch, count_at(work, first), material);
        furthest = max(max(furthest, abs(moved.position.x - kMiddle)),
                       max(abs(moved.position.y - kMiddle), abs(moved.position.z - kMiddle)));
        scatter(*work.tile, Stencils(moved.position), moved.velocity + batch.row(kPull),
                affine_momentum(moved.gradient, moved.stress), count_at(work, first));
    }
    return kTileHigh - kMiddle - max_lane(furthest);
}

void close(const BinWork& work) {
    const float rate = 1 / work.body->dt;
    Tile grid;
    load_tile(work, grid);
    for (int first = 0; first < work.count; first += kLanes) {
        const Batch batch = batch_at(work, first);
        prefetch_next_batch(work, first);
        const Moved moved = gather_and_move(grid, batch, count_at(work, first), work.body->material);
        alignas(64) float motion[3][4 * kLanes];
        const Row rows[3] = {moved.gradient.x, moved.gradient.y, moved.gradient.z};
        const Real speeds[3] = {moved.velocity.x, moved.velocity.y, moved.velocity.z};
        for (int axis = 0; axis < 3; ++axis) {
            Batch{motion[axis]}.set_row(0, rows[axis]);
            Batch{motion[axis]}.set(3, speeds[axis]);
        }
        for (int lane = 0; lane < count_at(work, first); ++lane) {
            Particle& p = work.particles[work.members[first + lane]];
            p.volume = batch.at(kVolume, lane);
            for (int axis = 0; axis < 3; ++axis) {
                p.stretch[axis] = batch.at(kStrain + axis, lane);
                p.shear[axis] = batch.at(kStrain + 3 + axis, lane);
                p.pull[axis] = batch.at(kPull + axis, lane) * rate * rate;
                for (int i = 0; i < 4; ++i) p.motion[axis][i] = motion[axis][i * kLanes + lane] * rate;
            }
        }
    }
}

void take_slow_terms(const BinWork& work, const RigidAcceleration& balance, float packing_rate) {
    const float unit = work.body->acceleration_unit;
    const vec3 linear = balance.linear, angular = balance.angular;
    Tile field;
    load_tile(work, field);
    for (int first = 0; first < work.count; first += kLanes) {
        const Batch batch = batch_at(work, first);
        const Row x = batch.row(kPosition);
        const Sample sample = gather(field, Stencils(x), count_at(work, first));
        batch.set_row(kPull, {unit * (sample.value[0] - linear.x - (angular.y * x.z - angular.z * x.y)),
                              unit * (sample.value[1] - linear.y - (angular.z * x.x - angular.x * x.z)),
                              unit * (sample.value[2] - linear.z - (angular.x * x.y - angular.y * x.x))});
        batch.set(kVolume, repacked_volume(batch.get(kVolume), sample.value[3], sample.slope[3], packing_rate));
    }
}

float sum_tiles(const std::array<const Tile*, 8>& tiles, vec3 gravity, BlockNodes& block) {
    alignas(16) const float fall[4] = {gravity.x, gravity.y, gravity.z, 0}, mass_lane[4] = {0, 0, 0, 1};
    const auto is_mass = hn::Gt(repeat4(mass_lane).v, hn::Zero(Floats()));
    Real fastest = 0.0f;
    constexpr int kLayerVectors = 64 / kLanes;
    for (int z = 0; z < 4; ++z) {
        Real sums[kLayerVectors];
        for (Real& sum : sums) sum = 0.0f;
        for (int corner = 0; corner < 8; ++corner) {
            if (tiles[corner] == nullptr) continue;
            const float* layer = &tiles[corner]->nodes[0].x + row_in_tile(corner, 4 * z);
#pragma GCC unroll 16
            for (int i = 0; i < 64; i += kLanes)
                sums[i / kLanes] = sums[i / kLanes] + load(layer + i / 16 * kStepY + i % 16);
        }
#pragma GCC unroll 16
        for (int i = 0; i < kLayerVectors; ++i) {
            const Real mass = hn::Broadcast<3>(sums[i].v);
            Real velocity = (sums[i] / max(mass, 1e-20f) + repeat4(fall)) * step(1e-20f, mass);
            velocity = hn::IfThenZeroElse(is_mass, min(max(velocity, -kMaxNodeSpeed), kMaxNodeSpeed).v);
            fastest = max(fastest, abs(velocity));
            store(hn::IfThenElse(is_mass, mass.v, velocity.v), &block.nodes[0].x + 64 * z + i * kLanes);
        }
    }
    return max_lane(fastest);
}

/// [1 2 1] / 4 along one axis, leaving `margin` floats at each end.
SHARED void blur(const Halo& from, int stride, int margin, Halo& to) {
    for (int i = margin; i < 1000 - margin; i += kLanes) {
        store(0.25f * (load(&from[i - stride]) + load(&from[i + stride])) + 0.5f * load(&from[i]), &to[i]);
    }
}

SHARED Real difference(const Halo& field, int i, int stride) {
    return load(&field[i + stride]) - load(&field[i - stride]);
}

void find_curvature(const Halo& fill, Halo& blurred, Halo& curvature) {
    constexpr int kY = kHaloSide, kZ = kHaloSide * kHaloSide, kRing = 1 + kY + kZ;
    Halo x{}, y{}, z{};
    blur(fill, 1, 1, x);
    blur(x, kY, 1 + kY, y);
    blur(y, kZ, kRing, blurred);
    for (int i = 2 * kRing; i < 1000 - 2 * kRing; i += kLanes) {
        const Row slope = {difference(blurred, i, 1), difference(blurred, i, kY), difference(blurred, i, kZ)};
        const Real scale = 1.0f / (sqrt(dot_rows(slope, slope)) + 2e-6f);
        store(slope.x * scale, &x[i]);
        store(slope.y * scale, &y[i]);
        store(slope.z * scale, &z[i]);
    }
    for (int i = 3 * kRing; i < 1000 - 3 * kRing; i += kLanes) {
        store(-0.5f * (difference(x, i, 1) + difference(y, i, kY) + difference(z, i, kZ)), &curvature[i]);
    }
}

} // namespace

const Kernels* target_kernels() {
    static const Kernels kernels = {
        hwy::TargetName(HWY_TARGET), kLanes, open, advance, close, take_slow_terms, sum_tiles, find_curvature};
    return &kernels;
}

} // namespace ooze::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ooze::cpu {

HWY_EXPORT(target_kernels);

const Kernels& best_kernels() { return *HWY_DYNAMIC_DISPATCH(target_kernels)(); }

} // namespace ooze::cpu
#endif
