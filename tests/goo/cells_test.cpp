// The cells that Ooze chooses when neither a goo nor its world sets any.
#include <gmock/gmock.h>

#include "core/random.h"
#include "support/hero.h"

namespace {

using namespace test;

SUITE_ON_EACH_BACKEND(AutomaticCells);

const auto kIsInRange = testing::AllOf(testing::Ge(4000U), testing::Le(32'000U));

/// Slimes that stand in a row, far apart.
std::string row_of(const std::vector<double>& volumes) {
    std::string toml;
    for (size_t i = 0; i < volumes.size(); ++i) {
        toml += fmt::format("[[goo]]\nname = 'g{}'\nvolume = {}\nposition = [{}, {}, 0]\n", i, volumes[i], 12 * i,
                            0.5 * std::cbrt(volumes[i]));
    }
    return toml;
}

TEST(AutomaticCell, a_lone_goo_of_any_size_gets_16000_particles) {
    for (const double volume : {1e-4, 0.05, 45.0})
        EXPECT_EQ(Play(row_of({volume}), OOZE_BACKEND_CPU).simulation.goo(0).particle_count, 16'000U) << volume;
}

TEST(AutomaticCell, every_goo_gets_4000_to_32000_particles_in_any_order) {
    std::vector<std::vector<double>> rows = {{0.05, 45}, {45, 0.05}, {0.05, 2}};
    ooze::Random random(5);
    for (int row = 0; row < 4; ++row) {
        rows.emplace_back(6);
        for (double& volume : rows.back()) volume = std::pow(10.0f, random.between(-4, 1));
    }
    for (const std::vector<double>& volumes : rows) {
        const Play play(row_of(volumes), OOZE_BACKEND_CPU);
        for (size_t goo = 0; goo < volumes.size(); ++goo)
            EXPECT_THAT(play.simulation.goo(goo).particle_count, kIsInRange) << volumes[goo];
    }
}

TEST(AutomaticCell, goo_of_like_size_shares_cells) {
    const Play play(row_of({0.05, 0.04, 0.07}), OOZE_BACKEND_CPU);
    for (const size_t goo : {1, 2}) EXPECT_EQ(play.simulation.goo(goo).cell_size, play.simulation.goo(0).cell_size);
}

HERO_TEST(AutomaticCells, small_goo_beside_large_shows_its_volume) {
    const std::vector volumes = {0.05, 0.002, 0.0005, 0.00015};
    Play play(row_of(volumes), backend);
    play.step(45);
    for (size_t goo = 0; goo < volumes.size(); ++goo) EXPECT_NEAR(play.volume(goo) / volumes[goo], 1, 0.08) << goo;
}

HERO_TEST(AutomaticCells, goo_that_grows_or_shrinks_far_is_resampled_and_keeps_its_mass) {
    for (const double volume : {0.3, 0.004}) {
        Play play(hero() + event(0.1, fmt::format("grow = {}", volume - 0.05)), backend);
        const double density = play.simulation.goo(0).mass / 0.05;
        play.step(180);
        EXPECT_THAT(play.simulation.goo(0).particle_count, kIsInRange);
        EXPECT_NEAR(play.simulation.goo(0).mass / (density * volume), 1, 1e-3);
        EXPECT_NEAR(play.volume() / volume, 1, 0.08);
    }
}

} // namespace
