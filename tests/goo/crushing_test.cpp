// Goo between a floor of no thickness and something that comes down on it.
#include "support/hero.h"

namespace {

using namespace test;

SUITE_ON_EACH_BACKEND(Crushing);

/// The default slime starts slightly in a floor of two triangles, under the first collider.
void expect_to_stay_above_the_floor(const std::string& crusher, OozeBackend backend, int frames) {
    const TempFolder folder;
    const auto floor = folder.write("floor.obj", "v -9 0 -9\nv 9 0 -9\nv 9 0 9\nv -9 0 9\nf 1 4 3 2\n");
    Play play(fmt::format("world = {{floor = false}}\n{}[[collider]]\nmesh = '{}'\n{}", crusher, floor.string(),
                          hero("position = [0, 0.18, 0]")),
              backend);
    double lowest_crusher = 1;
    for (int frame = 0; frame < frames; ++frame) {
        play.step(1);
        ASSERT_GT(play.low().y, 0) << "frame " << frame;
        lowest_crusher = std::min(lowest_crusher, play.simulation.collider(0).min[1]);
    }
    EXPECT_LT(lowest_crusher, play.cell());
    EXPECT_TRUE(play.is_finite());
    if (play.simulation.collider(0).min[1] < 1) return;
    // Slime may hang from the crusher.
    stage::check(ooze_collider_destroy(play.simulation.world(), play.simulation.collider_id(0)));
    for (int frame = 0; frame < 150; ++frame) stage::check(ooze_world_step(play.simulation.world(), OOZE_STEP_SECONDS));
    EXPECT_NEAR(play.volume() / 0.05, 1, 0.08);
    EXPECT_GT(fit(play, solid_of(OOZE_SHAPE_BLOB), Pose::kUpright), 0.9);
}

/// Comes down until it lies on the floor, and goes up again.
std::string press(double width) {
    return box({width, 1, 3}, {0, 1, 0}, "name = 'press'\n") + event(0.25, "move = [0, -1, 0]", "press") +
           event(0.75, "move = [0, 0, 0]", "press") + event(1.25, "move = [0, 3, 0]", "press") +
           event(1.75, "move = [0, 0, 0]", "press");
}

HERO_TEST(Crushing, a_door_squeezes_goo_out) { expect_to_stay_above_the_floor(press(0.4), backend, 330); }

HERO_TEST(Crushing, a_wide_press_flattens_goo_and_the_goo_recovers) {
    expect_to_stay_above_the_floor(press(3), backend, 330);
}

HERO_TEST(Crushing, a_crate_of_five_tonnes_falls_on_goo) {
    expect_to_stay_above_the_floor(box({1, 1, 1}, {0, 2, 0}, "mass = 5000\n"), backend, 90);
}

} // namespace
