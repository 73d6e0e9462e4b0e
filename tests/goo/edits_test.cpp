// Changes to goo's particles between steps.
#include <map>

#include "support/hero.h"

namespace {

using namespace test;

SUITE_ON_EACH_BACKEND(Edits);

constexpr const char* kSmallWorld = "world = {cell_size = 0.06}\n";

/// Passes commands on to a runner, and counts the reads of results that are under two steps old.
struct WaitCounter {
    OozeGpuRunner functions() {
        return {.version = OOZE_GPU_VERSION,
                .user = this,
                .new_id = [](void* /*user*/) { return runner().new_id(runner().user); },
                .submit =
                    [](void* user, const OozeGpuCommand* commands, size_t count) {
                        auto& self = *static_cast<WaitCounter*>(user);
                        for (const auto& command : std::span(commands, count)) {
                            if (command.type == OOZE_GPU_READ_BACK)
                                self.asked_in[command.as.read_back.result] = self.step;
                        }
                        return runner().submit(runner().user, commands, count);
                    },
                .read =
                    [](void* user, OozeGpuId result, void* data, size_t size) {
                        auto& self = *static_cast<WaitCounter*>(user);
                        const auto asked = self.asked_in.find(result);
                        if (asked != self.asked_in.end() && self.step - asked->second < 2) ++self.waits;
                        return runner().read(runner().user, result, data, size);
                    },
                .error = [](void* /*user*/) { return runner().error(runner().user); }};
    }

    int step = 0, waits = 0;
    std::map<OozeGpuId, int> asked_in;
};

TEST(Gpu, edits_do_not_wait) {
    WaitCounter counter;
    const OozeGpuRunner counted = counter.functions();
    const Play play(kSmallWorld + hero(), {OOZE_BACKEND_GPU, 1, &counted});
    OozeWorld* world = play.simulation.world();
    const OozeGooId goo = play.simulation.goo_id(0);
    const auto step = [&](int count) {
        for (int i = 0; i < count; ++i, ++counter.step) stage::check(ooze_world_step(world, OOZE_STEP_SECONDS));
    };
    const auto state = [&] { return stage::state_of(world, goo); };
    const OozeGooState first = state();
    step(3);
    stage::check(ooze_goo_grow(world, goo, 0.01f));
    step(6);
    EXPECT_NEAR(double(state().particle_count) / first.particle_count, 1.2, 1e-3);

    const dvec3 place(1, 0.2, 0);
    stage::check(ooze_goo_teleport(world, goo, &place.x, nullptr));
    step(1);
    OozeGooId half;
    const stage::vec3 normal(1, 0, 0);
    stage::check(ooze_goo_split(world, goo, &normal.x, nullptr, &half));
    stage::check(ooze_goo_merge(world, goo, half));
    step(4);
    EXPECT_FALSE(ooze_goo_exists(world, half));

    OozeQualityDef quality;
    ooze_quality_def_init(&quality, sizeof quality);
    quality.quality = 0.5f;
    stage::check(ooze_world_adapt(world, &quality));
    step(4);
    EXPECT_GT(state().cell_size, 1.2 * first.cell_size);
    EXPECT_NEAR(state().mass / first.mass, 1.2, 1e-3);
    EXPECT_NEAR(state().center[0], place.x, 0.03);
    EXPECT_EQ(counter.waits, 0);

    stage::check(ooze_world_sync(world));
    EXPECT_GT(counter.waits, 0) << "a wait is seen";
}

TEST_P(Edits, growth_counts_at_once_and_comes_a_layer_at_a_time) {
    Play play(kSmallWorld + hero(), GetParam());
    const OozeGooState first = play.simulation.goo(0);
    stage::check(ooze_goo_grow(play.simulation.world(), play.simulation.goo_id(0), 0.15f));
    EXPECT_NEAR(play.simulation.goo(0).mass / first.mass, 4, 1e-3);
    EXPECT_LT(play.simulation.goo(0).particle_count, 2 * first.particle_count);
    play.step(GetParam() == OOZE_BACKEND_GPU ? 45 : 15);
    EXPECT_NEAR(play.simulation.goo(0).particle_count, 4 * first.particle_count, 1);
    EXPECT_NEAR(play.simulation.goo(0).mass / first.mass, 4, 1e-3);
}

TEST_P(Edits, goo_that_is_teleported_in_every_step_is_where_it_was_put) {
    Play play(kSmallWorld + hero(), GetParam());
    const stage::vec3 still(0);
    for (int frame = 0; frame < 8; ++frame) {
        const dvec3 place(0.5 * frame, 2, 0);
        stage::check(ooze_goo_teleport(play.simulation.world(), play.simulation.goo_id(0), &place.x, &still.x));
        play.step(1);
        EXPECT_LT(distance(play.center(), place), 0.005) << frame;
        EXPECT_NEAR(play.velocity().y, -9.81 / 60, 0.01) << frame;
    }
}

TEST_P(Edits, that_are_under_way_go_on_exactly_after_a_snapshot) {
    if (is_software()) GTEST_SKIP() << "a software driver does not repeat exactly";
    for (const int saved_after : {0, 1, 2}) {
        Play play(hero(), GetParam());
        play.step(3);
        stage::check(ooze_goo_grow(play.simulation.world(), play.simulation.goo_id(0), 0.07f));
        play.step(saved_after);
        const stage::Simulation::Checkpoint checkpoint = play.simulation.checkpoint();
        play.step(20);
        const std::string expected = play.bytes();
        play.simulation.restore_checkpoint(checkpoint);
        play.step(20);
        EXPECT_TRUE(play.bytes() == expected) << saved_after;
    }
}

} // namespace
