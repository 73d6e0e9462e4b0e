// Spray, films and puddles.
#include "support/hero.h"
#include "support/lab.h"

namespace {

using namespace test;

SUITE_ON_EACH_BACKEND(Spray);

constexpr MaterialParams kPaste = {1000, 4e4, 2e3, 60, 5, 1, 0};

/// Particles that are each alone in their bin, a little above the plane y = 0.
Vector<Particle> lone_drops() {
    Vector<Particle> drops;
    for (int i = 0; i < 27; ++i) {
        drops.push_back(particle_at({0, 0.06, 12.0 * i}));
        drops.back().fill = 0;
    }
    return drops;
}

TEST_P(Spray, holds_below_the_friction_angle_and_slides_above_it) {
    constexpr double kFriction = 0.5, kSeconds = 0.5;
    for (const double slope : {0.3, 0.8}) {
        const dvec3 gravity = kGravity * normalize(dvec3(slope, -1, 0));
        Lab lab(GetParam(), gravity);
        lab.add_wall(dvec3(0), 1, -1, kFriction);
        lab.add(kPaste, lone_drops());
        lab.step(int(60 * kSeconds));
        const double acceleration = std::max(gravity.x + kFriction * gravity.y, 0.0);
        EXPECT_NEAR(lab.motion().velocity.x, acceleration * kSeconds, 1e-3) << slope;
        EXPECT_NEAR(lab.motion().center.x, acceleration * kSeconds * kSeconds / 2, 1e-3) << slope;
    }
}

TEST(Puddle, sleeping_spray_keeps_its_weight_and_falls_when_the_floor_goes) {
    Play play(
        "world = {floor = false}\n" + box({60, 1, 60}, {0, -0.5, 0}) + hero("material = 'water'\nposition = [0, 2, 0]"),
        OOZE_BACKEND_CPU);
    for (int frame = 0; frame < 900 && play.simulation.goo(0).asleep == 0; ++frame) play.step(1);
    ASSERT_TRUE(play.simulation.goo(0).asleep);
    EXPECT_NEAR(-60 * play.simulation.collider(0).impulse[1] / (kGravity * play.simulation.goo(0).mass), 1, 0.03);
    stage::check(ooze_collider_destroy(play.simulation.world(), play.simulation.collider_id(0)));
    for (int frame = 0; frame < 15; ++frame) stage::check(ooze_world_step(play.simulation.world(), OOZE_STEP_SECONDS));
    EXPECT_LT(play.high().y, -0.1);
}

/// A paddle ploughs through the rim of a puddle.
std::string ploughed_puddle(bool sleeps) {
    return fmt::format("world = {{sleep = {}, cell_size = 0.02}}\n", sleeps) +
           box({0.06, 0.3, 0.1}, {-0.5, 0.1, 0.4}, "name = 'paddle'\n") +
           hero(
               "hold = 0\nshape = 'cube'\nvolume = 0.03\nyield_stress = 300\nviscosity = 30\nsurface_tension = 0\n"
               "stickiness = 0\nstringiness = 0") +
           event(0, "move = [0.2, 0, 0]", "paddle");
}

TEST(Puddle, still_parts_sleep_while_others_move_and_end_as_if_they_had_not) {
    Play sleeping(ploughed_puddle(true), OOZE_BACKEND_CPU), awake(ploughed_puddle(false), OOZE_BACKEND_CPU);
    sleeping.step(300);
    const std::vector<dvec3> before = sleeping.positions();
    sleeping.step(1);
    const std::vector<dvec3> after = sleeping.positions();
    double unmoved = 0;
    for (size_t i = 0; i < before.size(); ++i) unmoved += double(before[i] == after[i]) / double(before.size());
    EXPECT_GT(unmoved, 0.3);
    EXPECT_LT(unmoved, 0.99);

    sleeping.step(59);
    awake.step(360);
    EXPECT_GT(sleeping.high().x, 0.6) << "the paddle has carried goo along";
    EXPECT_LT(distance(sleeping.center(), awake.center()), 0.3 * awake.cell());
    EXPECT_NEAR(sleeping.volume() / awake.volume(), 1, 0.02);
}

} // namespace
