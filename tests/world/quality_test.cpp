#include "world/bodies/goo_lod.h"

#include <gtest/gtest.h>

#include "support/play.h"

namespace {

using namespace test;

SUITE_ON_EACH_BACKEND(Qualities);

TEST_P(Qualities, an_eighth_of_the_particles_take_half_the_substeps_and_keep_mass_and_momentum) {
    Play play(fmt::format("world = {{cell_size = {}, gravity = [0, 0, 0], floor = false}}\n"
                          "[[goo]]\nname = 'goo'\nhold = 0\nvelocity = [0.3, 0, 0.1]",
                          cell_for(0.05, 8000)),
              GetParam());
    play.step(1);
    const OozeGooState full = play.simulation.goo(0);
    const int substeps = play.simulation.stats().substeps;
    for (const auto& [quality, halvings] : {std::pair(0.125f, 1), std::pair(1.0f, 0)}) {
        const dvec3 center = play.center();
        play.scene.quality->quality = quality;
        const int steps = GetParam() == OOZE_BACKEND_GPU ? 3 : 1;
        play.step(steps);
        const OozeGooState now = play.simulation.goo(0);
        EXPECT_EQ(now.particle_count, 8000 * quality);
        EXPECT_FLOAT_EQ(now.cell_size, full.cell_size * float(1 << halvings));
        EXPECT_NEAR(play.simulation.stats().substeps, substeps >> halvings, halvings);
        EXPECT_NEAR(now.mass / full.mass, 1, 1e-9);
        EXPECT_LT(distance(play.velocity(), dvec3(0.3, 0, 0.1)), 1e-3);
        EXPECT_LT(distance(play.center(), center + dvec3(0.3, 0, 0.1) * (steps / 60.0)), 0.1 * full.cell_size);
    }
}

TEST_P(Qualities, a_slime_walks_on_in_its_shape_while_they_change) {
    SKIP_ON_SOFTWARE_GPU();
    const std::string walk = fmt::format(
        "world = {{cell_size = {}}}\ngoo = [{{name = 'hero', position = [0, 0.17, 0]}}]\nevent = [{{move = [0.5, 0, "
        "0]}}]",
        cell_for(0.05, 4000));
    Play steady(walk, GetParam()), changed(walk, GetParam());
    for (const float quality : {1.0f, 0.25f, 1.0f, 0.5f, 1.0f, 1.0f}) {
        changed.scene.quality->quality = quality;
        steady.step(30);
        changed.step(30);
        EXPECT_EQ(changed.simulation.goo(0).particle_count, 4000 * quality);
        EXPECT_LT(distance(changed.center(), steady.center()), steady.cell());
        EXPECT_GE(changed.low().y, 0);
    }
    EXPECT_NEAR(changed.volume() / steady.volume(), 1, 0.03);
    EXPECT_NEAR(changed.high().y, steady.high().y, 0.5 * steady.cell());
}

TEST(Quality, cells_grow_with_distance_down_to_a_thousand_particles_and_do_not_flicker) {
    Play play("quality = {detail_distance = 10}\n[[goo]]\nname = 'goo'", OOZE_BACKEND_CPU);
    const auto particles_from = [&](double distance) {
        play.scene.quality->viewer[0] = distance;
        play.step(1);
        return play.simulation.goo(0).particle_count;
    };
    EXPECT_EQ(particles_from(9), 16'000);
    EXPECT_EQ(particles_from(20), 2000);
    for (const double wavering : {22.6, 22.2, 17.6, 18.0}) EXPECT_EQ(particles_from(wavering), 2000);
    EXPECT_EQ(particles_from(1e4), 1000);
    EXPECT_EQ(particles_from(0), 16'000);

    play.scene.quality->quality = 0;
    EXPECT_EQ(ooze_world_adapt(play.simulation.world(), &*play.scene.quality), OOZE_BAD_ARGUMENT);
    EXPECT_STREQ(ooze_last_error_setting(), "quality");
    EXPECT_EQ(ooze_world_adapt(play.simulation.world(), nullptr), OOZE_BAD_ARGUMENT);
}

TEST(Quality, comes_back_after_a_snapshot_and_leaves_a_merged_goo_in_the_larger_ones_cells) {
    Play play(
        "quality = {quality = 0.5}\ngoo = [{name = 'drop', volume = 0.001, cell_size = 0.03},"
        "{name = 'pool', cell_size = 0.05, position = [0.3, 0.5, 0]}]\nevent = [{body = 'drop', merge = 'pool'}]",
        OOZE_BACKEND_CPU);
    play.step(5);
    ASSERT_FALSE(play.simulation.has_goo(1));
    EXPECT_NEAR(play.simulation.goo(0).cell_size, 0.05 * std::cbrt(2), 1e-6);
    play.simulation.restore_checkpoint(play.simulation.checkpoint());
    play.scene.quality->quality = 1;
    play.step(1);
    EXPECT_NEAR(play.simulation.goo(0).cell_size, 0.05, 1e-6);
    EXPECT_NEAR(play.simulation.goo(0).mass, 51, 0.1);
}

TEST(Quality, a_budget_that_nothing_meets_ends_at_the_coarsest_and_is_undone_when_it_is_lifted) {
    Play play("world = {cell_size = 0.046, sleep = false}\nquality = {budget_ms = 1e-6}\n[[goo]]\nname = 'goo'",
              OOZE_BACKEND_CPU);
    play.step(60);
    EXPECT_NEAR(play.simulation.goo(0).particle_count, 1027, 1);
    play.scene.quality->budget_ms = 0;
    play.step(1);
    EXPECT_NEAR(play.simulation.goo(0).particle_count, 4109, 4);
}

TEST(Quality, a_budget_works_with_a_runner_whose_timestamps_are_zero) {
    SKIP_IN_A_QUICK_RUN_IF(!test::has_hardware_gpu());
    static std::set<OozeGpuId> timestamps;
    OozeGpuRunner clockless = runner();
    clockless.submit = [](void* user, const OozeGpuCommand* commands, size_t count) {
        for (const OozeGpuCommand& command : std::span(commands, count)) {
            if (command.type == OOZE_GPU_TIME) timestamps.insert(command.as.time.result);
        }
        return runner().submit(user, commands, count);
    };
    clockless.read = [](void* user, OozeGpuId result, void* data, size_t size) {
        const OozeResult status = runner().read(user, result, data, size);
        if (timestamps.erase(result) > 0) std::memset(data, 0, size);
        return status;
    };
    Play play(
        "world = {cell_size = 0.056, sleep = false, substeps = 8, gravity = [0, 0, 0]}\n"
        "quality = {budget_ms = 1e-6}\n[[goo]]\nname = 'goo'\nposition = [0, 1, 0]\nbulk_modulus = 1e4\nshear_modulus "
        "= 1e3",
        {OOZE_BACKEND_GPU, 0, &clockless});
    const size_t particles = play.simulation.goo(0).particle_count;
    play.step(45);
    EXPECT_NEAR(play.simulation.goo(0).particle_count, particles / 2.0, 2);
}

TEST(StepTimeBudget, settles_within_itself_ignores_spikes_and_recovers) {
    ooze::StepTimeBudget budget;
    const auto take = [&](double full_ms, int steps) {
        int changes = 0;
        for (int step = 0; step < steps; ++step) {
            const int lod_bias = budget.lod_bias();
            budget.record(full_ms * std::pow(2, -4.0 / 3 * lod_bias) * (step % 7 == 0 ? 10 : 1), 4, lod_bias < 5);
            changes += int(budget.lod_bias() != lod_bias);
        }
        return changes;
    };
    EXPECT_EQ(take(3.9, 600), 0);
    EXPECT_EQ(take(60, 600), 3); // 60 / 2^4 = 3.75
    EXPECT_EQ(take(1e6, 600), 2);
    EXPECT_EQ(take(1, 600), 5);
    EXPECT_EQ(budget.lod_bias(), 0);
}

} // namespace
