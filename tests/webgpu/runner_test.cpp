// What is particular to the WebGPU runner, and a main() that runs the other GPU tests on it.
#include <gmock/gmock.h>

#include "gpu/queue.h"
#include "support/programs.h"
#include "support/small_scenes.h"
#include "webgpu/native_device.h"

namespace {

using namespace test;

TEST(WebGpu, compiles_every_kernel_within_a_browsers_limits) {
    const WebGpuHandle webgpu = open_webgpu(true, false);
    ooze::gpu::Queue queue(*ooze_webgpu_runner(webgpu.get()));
    EXPECT_NO_THROW(queue.read_time(queue.time()));
}

TEST(WebGpu, runs_transfers_in_order_and_refuses_a_bad_range) {
    ooze::gpu::Queue queue(runner());
    const auto first = queue.create_buffer(256), second = queue.create_buffer(256);
    std::array<uint32_t, 4> words = {1, 2, 3, 4}, found{};
    queue.clear(second, 7);
    queue.upload(first, 0, std::as_bytes(std::span(words)));
    queue.copy({first, second, 4, 8, 8});
    queue.clear(first, 0);
    queue.read<uint32_t>(queue.read_back(second, 0, 16), found);
    EXPECT_THAT(found, testing::ElementsAre(7, 7, 2, 3));
    queue.copy({first, second, 252, 0, 8});
    EXPECT_ANY_THROW(queue.submit());
}

TEST(WebGpu, a_step_is_put_off_and_not_waited_for) {
    static const OozeGpuRunner* real = nullptr;
    static bool is_held = false;
    const WebGpuHandle webgpu = open_webgpu(false);
    OozeGpuRunner held = *(real = ooze_webgpu_runner(webgpu.get()));
    held.poll = [](void* user, OozeGpuId result) { return is_held ? 0 : real->poll(user, result); };
    held.read = [](void* user, OozeGpuId result, void* data, size_t size) {
        EXPECT_TRUE(!is_held && real->poll(user, result) != 0);
        return real->read(user, result, data, size);
    };
    Play play("world = {cell_size = 0.1}\n" + hero("position = [0, 2, 0]"), {OOZE_BACKEND_GPU, 0, &held});
    OozeWorld* world = play.simulation.world();
    const auto steps_after = [&](double seconds) {
        stage::check(ooze_world_step(world, seconds));
        OozeWorldStats stats;
        stage::check(ooze_world_get_stats(world, &stats, sizeof stats));
        return stats.steps;
    };
    is_held = true;
    for (int call = 1; call <= 4; ++call) EXPECT_EQ(steps_after(OOZE_STEP_SECONDS), std::min(call, 2));
    is_held = false;
    while (steps_after(0) < 4) continue;
    // Every command of play goes on without waiting too.
    const float normal[3] = {1, 0, 0};
    OozeGooId half;
    stage::check(ooze_goo_split(world, play.simulation.goo_id(0), normal, nullptr, &half));
    while (steps_after(OOZE_STEP_SECONDS) < 10) continue;
    stage::check(ooze_goo_merge(world, play.simulation.goo_id(0), half));
    stage::check(ooze_goo_grow(world, play.simulation.goo_id(0), 0.01f));
    while (steps_after(OOZE_STEP_SECONDS) < 20) continue;
    EXPECT_NEAR(play.simulation.goo(0).velocity[1], -9.81 * 19 / 60, 0.5);
}

} // namespace

int main(int argc, char** argv) {
    test::replace_runner([]() -> const OozeGpuRunner& {
        static OozeWebGpu* const webgpu = open_webgpu(true).release();
        return *ooze_webgpu_runner(webgpu);
    });
    return test::run_program(test::Program::kGpu, argc, argv);
}
