// Dispatches that the runner has seen before are not recorded again.
#include <gmock/gmock.h>

#include "core/error.h"
#include "goo/gpu/particle_store.h"
#include "ooze_shaders.h"
#include "vulkan/screen.h"

namespace {

using namespace test;

class Repeats : public OnEngine {
protected:
    static constexpr int kShifts = 20, kRow = 1024;

    /// A row of particles, each with its number for a volume, and room for a copy.
    struct Rows {
        explicit Rows(const OozeGpuRunner& runner) : queue(runner) { fill(); }

        void fill() {
            std::vector<ooze::Particle> row(kRow);
            for (int i = 0; i < kRow; ++i) row[i].volume = float(i);
            even.assign(row);
            odd.assign(row);
        }

        /// Copies it back and forth, `by` places to the left each time.
        void shift(int by) {
            for (int i = 0; i < kShifts; ++i) {
                queue.dispatch(ooze::shaders::copy_particles_comp,
                               ooze::gpu::join((i % 2 == 0 ? even : odd).read_at(ooze::slot::particles),
                                               (i % 2 == 0 ? odd : even).write_at(ooze::slot::copied_particles)),
                               ooze::gpu_goo::ParticleCopy{by, 1, 0, kRow - by}, kRow / ooze::gpu_goo::kGroupSize);
            }
        }

        ooze::gpu::Id ask_for_first() { return queue.read_back(even.id(), 0, sizeof(ooze::Particle)); }
        int number(ooze::gpu::Id result) {
            ooze::Particle first{};
            queue.read(result, std::span(&first, 1));
            return int(first.volume);
        }
        int first() { return number(ask_for_first()); }

        ooze::gpu::Queue queue;
        ooze::gpu::Buffer even{queue}, odd{queue};
    };
};

TEST_F(Repeats, are_recorded_only_twice_and_run_every_time) {
    Rows rows(engine.runner());
    spy.dispatches = 0;
    for (int round = 1; round <= 5; ++round) {
        rows.shift(1);
        EXPECT_EQ(rows.first(), (3 * round - 2) * kShifts);
        rows.shift(2);
        EXPECT_EQ(rows.first(), 3 * round * kShifts);
    }
    EXPECT_EQ(spy.dispatches, 2 * 2 * kShifts);
}

TEST_F(Repeats, in_flight_are_not_overwritten_by_more_kinds_than_are_kept) {
    Rows rows(engine.runner());
    engine.frame([] {});
    spy.fall_behind();
    std::vector<ooze::gpu::Id> results;
    for (int by = 0; by < 24; ++by) {
        for (int time = 0; time < 2; ++time) {
            rows.fill();
            rows.shift(by);
        }
        results.push_back(rows.ask_for_first());
        rows.queue.submit();
    }
    for (int by = 0; by < 24; ++by) EXPECT_EQ(rows.number(results[by]), by * kShifts);
}

TEST_F(Repeats, follow_a_buffer_that_is_made_again_and_refuse_one_that_is_gone) {
    Rows rows(engine.runner());
    for (int time = 0; time < 2; ++time) {
        rows.fill();
        rows.shift(1);
    }
    ASSERT_EQ(rows.first(), kShifts);
    const OozeGpuCommand again = {OOZE_GPU_CREATE_BUFFER, {.create_buffer = {rows.even.id(), rows.even.size()}}};
    ASSERT_EQ(engine.runner().submit(engine.runner().user, &again, 1), OOZE_OK);
    rows.fill();
    rows.shift(1);
    EXPECT_EQ(rows.first(), kShifts);
    rows.queue.destroy(rows.odd.id());
    rows.shift(1);
    EXPECT_THAT([&] { rows.queue.submit(); }, testing::ThrowsMessage<ooze::Error>(testing::HasSubstr("no buffer")));
}

TEST_F(Repeats, are_most_of_a_slimes_steps) {
    Play play("world = {cell_size = 0.1, sleep = false}\ngoo = [{name = 'goo', position = [0, 0.17, 0]}]",
              {OOZE_BACKEND_GPU, 1, &engine.runner()});
    spy.dispatches = 0;
    play.step(1);
    const int in_a_step = spy.dispatches;
    ASSERT_GT(in_a_step, 16);
    play.step(30);
    spy.dispatches = 0;
    play.step(20);
    EXPECT_LE(spy.dispatches, 2 * in_a_step);
}

} // namespace
