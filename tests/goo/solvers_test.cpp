// The default solver beside MLS-MPM as published.
#include "support/hero.h"

namespace {

using namespace test;

SUITE_ON_EACH_BACKEND(Solvers);

std::string world_with(const char* solver, int particles) {
    return fmt::format("world = {{solver = '{}', cell_size = {}}}\n", solver, cell_for(0.05, particles));
}

HERO_TEST(Solvers, every_material_lands_and_slumps_alike) {
    for (const char* keys :
         {"", "hold = 0", "hold = 0\nmaterial = 'putty'", "hold = 0\nmaterial = 'jelly'", "material = 'honey'"}) {
        SCOPED_TRACE(keys);
        const std::string goo = hero(fmt::format("position = [0, 0.6, 0]\n{}", keys));
        const int particles = full_size() ? 16'000 : 6000;
        Play subcycled(world_with("subcycled", particles) + goo, backend),
            mls(world_with("mls", particles) + goo, backend);
        for (int frame = 0; frame < 50; ++frame) {
            subcycled.step(1);
            mls.step(1);
            ASSERT_NEAR(subcycled.center().y, mls.center().y, 0.5 * mls.cell()) << frame;
        }
        EXPECT_EQ(subcycled.simulation.stats().substeps, mls.simulation.stats().substeps);
    }
}

TEST_P(Solvers, mls_follows_the_parabola_and_comes_to_rest_on_the_floor) {
    Play play(world_with("mls", 1000) + hero("position = [0, 0.5, 0]"), GetParam());
    play.step(6);
    EXPECT_NEAR(play.velocity().y, -0.981, 1e-3);
    EXPECT_NEAR(play.center().y, 0.5 - 0.04905, 1e-3);
    play.step(24);
    EXPECT_NEAR(play.low().y / play.cell(), 0.4, 0.4);
}

} // namespace
