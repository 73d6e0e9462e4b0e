#include <bit>
#include <numeric>

#include "bench/ball.h"
#include "bench_shaders.h"
#include "core/profile.h"
#include "goo/grid_units.h"
#include "stage/render/host_command_list.h"

namespace bench {
namespace {

using namespace ooze;
using namespace ooze::scalar;

struct DenseGrid {
    std::vector<vec4> sums, velocities;

    void add_to_node(int index, vec4 value) { sums[index] += value; }

#include "bench/baselines/baseline.glsl"
};

using Baseline = DenseGrid::Baseline;
using BaselineParticle = DenseGrid::BaselineParticle;

Baseline baseline_for(size_t particles) {
    const OozeGooDef goo = ball_scene(int(particles), 1).goos[0].def;
    const MaterialParams params = {
        goo.density, goo.bulk_modulus, goo.shear_modulus, goo.yield_stress, goo.viscosity, goo.flow_index, 0};
    const double dt = OOZE_STEP_SECONDS / kSubsteps;
    const Material material = material_of({params, kCellSize, ball_radius(goo.volume)}, dt);
    // 64 nodes for the default ball, which leaves the ball room to slump.
    const int side = 8 * int(std::ceil(ball_radius(goo.volume) / kCellSize * 0.68));
    return {material, float(9.81 * dt * dt / kCellSize), side, int(particles), 0};
}

std::vector<BaselineParticle> points_of(std::span<const OozeParticle> start, const Baseline& baseline) {
    const dvec3 origin(baseline.side / 2, DenseGrid::kFloorNode, baseline.side / 2);
    std::vector<BaselineParticle> points;
    for (const OozeParticle& particle : start) {
        points.push_back(
            {load3(particle.position) / double(kCellSize) + origin, vec3(0), mat3(0), {1, {1, 1, 1, 0, 0, 0}}});
    }
    return points;
}

double height_of(double sum_of_y, size_t count) {
    return (sum_of_y / double(count) - DenseGrid::kFloorNode) * kCellSize;
}

} // namespace

FrameTiming time_scalar_baseline(std::span<const OozeParticle> start, int frames) {
    const Baseline baseline = baseline_for(start.size());
    std::vector<BaselineParticle> points = points_of(start, baseline);
    const std::vector<vec4> empty(size_t(baseline.side) * baseline.side * baseline.side, vec4(0));
    DenseGrid grid = {empty, empty};
    std::vector<double> ms;
    for (int frame = 0; frame < frames; ++frame) {
        Stopwatch stopwatch;
        for (int substep = 0; substep < kSubsteps; ++substep) {
            Box<int> used;
            for (BaselineParticle& point : points) {
                point.strain = grid.particle_to_grid(baseline, point);
                used.include(ivec3(point.position - 0.5f));
            }
            for (int z = used.low.z; z <= used.high.z + 2; ++z) {
                for (int y = used.low.y; y <= used.high.y + 2; ++y) {
                    for (int x = used.low.x; x <= used.high.x + 2; ++x) {
                        const int i = grid.node_index(baseline, {x, y, z});
                        grid.velocities[i] =
                            vec4(grid.update_node(baseline, std::exchange(grid.sums[i], vec4(0)), y), 0);
                    }
                }
            }
            for (BaselineParticle& point : points) point = grid.grid_to_particle(baseline, point);
        }
        ms.push_back(stopwatch.lap());
    }
    double sum_of_y = 0;
    for (const BaselineParticle& point : points) sum_of_y += point.position.y;
    return {median(ms), height_of(sum_of_y, points.size())};
}

FrameTiming time_three_pass_baseline(std::span<const OozeParticle> start, int frames, const OozeGpuRunner& runner) {
    constexpr size_t kFields = sizeof(BaselineParticle) / sizeof(float);
    constexpr int kGroup = 128;
    const Baseline baseline = baseline_for(start.size());
    const size_t count = start.size(), nodes = size_t(baseline.side) * baseline.side * baseline.side;
    std::vector<float> fields(kFields * count);
    for (size_t i = 0; const BaselineParticle& point : points_of(start, baseline)) {
        const auto values = std::bit_cast<std::array<float, kFields>>(point);
        for (size_t field = 0; field < kFields; ++field) fields[field * count + i] = values[field];
        ++i;
    }

    stage::HostCommandList gpu(runner);
    const OozeGpuId points = gpu.create_buffer(fields.size() * sizeof(float));
    const OozeGpuId sums = gpu.create_buffer(nodes * sizeof(ivec4)),
                    velocities = gpu.create_buffer(nodes * sizeof(vec4));
    gpu.upload<float>(points, fields);
    gpu.add({OOZE_GPU_CLEAR, {.clear = {sums, 0}}});
    gpu.submit();
    std::vector<double> ms;
    for (int frame = 0; frame < frames; ++frame) {
        const OozeGpuId started = gpu.time();
        const OozeGpuArguments all = gpu.arguments({{0, OOZE_GPU_WRITE_BUFFER, points},
                                                    {1, OOZE_GPU_WRITE_BUFFER, sums},
                                                    {2, OOZE_GPU_WRITE_BUFFER, velocities}},
                                                   baseline);
        for (int substep = 0; substep < kSubsteps; ++substep) {
            gpu.dispatch(shaders::to_grid_comp, all, divide_up(int(count), kGroup));
            gpu.dispatch(shaders::update_grid_comp, all, uint32_t(nodes / kGroup));
            gpu.dispatch(shaders::to_particles_comp, all, divide_up(int(count), kGroup));
        }
        ms.push_back(gpu.milliseconds_since(started));
    }
    fields = gpu.read<float>(points, 2 * count);
    return {median(ms), height_of(std::accumulate(fields.begin() + int(count), fields.end(), 0.0), count)};
}

} // namespace bench
