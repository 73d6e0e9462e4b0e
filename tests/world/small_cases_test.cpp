// One case for each way in which goo meets the rest of the world, small enough for a software Vulkan driver.
#include "support/jelly.h"
#include "support/small_scenes.h"

namespace {

using namespace test;

SUITE_ON_EACH_BACKEND(SmallWorld);

constexpr double kGooMass = 50; // kg
const std::string kFlying = "position = [0, 0, 0]\nvelocity = [2, 0, 0]\n";

const stage::RigidState& rigid_body(const Play& play) { return play.simulation.colliders().memory.states[0]; }

/// Checks a head-on collision of goo at 2 m/s with a body that was at rest.
void expect_collision(const Play& play, double mass, dvec3 velocity) {
    const double momentum = 2 * kGooMass;
    EXPECT_LT(distance(kGooMass * play.velocity() + mass * velocity, dvec3(momentum, 0, 0)), 0.03 * momentum);
    // An elastic collision gives twice the speed of a plastic one.
    const double plastic_speed = momentum / (kGooMass + mass);
    EXPECT_GT(velocity.x, 0.9 * plastic_speed);
    EXPECT_LT(velocity.x, 2 * plastic_speed);
}

TEST_P(SmallWorld, goo_and_a_rigid_body_keep_their_momentum) {
    Play play(small_world(kNoGravity) + box({0.3, 0.6, 0.6}, {0.5, 0, 0}, "mass = 30") + small_hero(kFlying),
              GetParam());
    play.step(30);
    expect_collision(play, 30, rigid_body(play).velocity);
}

TEST_P(SmallWorld, goo_and_a_soft_body_keep_their_momentum) {
    Play play(small_world(kNoGravity) + soft("box = [0.4, 0.5, 0.5]\nposition = [0.55, 0, 0]\nmass = 30") +
                  small_hero(kFlying),
              GetParam());
    play.step(30);
    expect_collision(play, 30, make_vec3(play.simulation.soft_bodies().state(0).velocity));
}

TEST_P(SmallWorld, a_fast_rigid_body_gives_goo_no_more_than_its_momentum) {
    Play play(small_world(kNoGravity) + box(dvec3(0.25), {-1, 0, 0}, "name = 'box'\nmass = 5") +
                  small_hero("position = [0, 0, 0]") + event(0, "impulse = [60, 0, 0]", "box"),
              GetParam());
    const auto momentum = [&] { return kGooMass * play.velocity().x + 5 * rigid_body(play).velocity.x; };
    play.step(24);
    EXPECT_LT(momentum(), 1.05 * 60);
    EXPECT_NEAR(play.velocity().x, 60 / (kGooMass + 5), 0.3);
    play.step(20); // until the two part, some momentum is on its way from the GPU
    EXPECT_NEAR(momentum(), 60, 0.025 * 60);
}

TEST_P(SmallWorld, goo_carries_a_swallowed_coin_and_spits_it_out) {
    Play play(small_world(kNoGravity) + box({0.08, 0.01, 0.08}, {0.2, 0, 0}, "name = 'coin'\nmass = 0.05") +
                  small_hero(kFlying) + event(0, "swallow = 'coin'") +
                  event(0.3, "spit = 'coin'\nvelocity = [0, 0, 4]"),
              GetParam());
    const auto offset = [&] { return make_vec3(play.simulation.collider(0).position) - play.center(); };
    play.step(17);
    EXPECT_NE(play.simulation.collider(0).swallowed_by.generation, 0U);
    EXPECT_LT(length(offset()), 0.2);
    play.step(11);
    EXPECT_EQ(play.simulation.collider(0).swallowed_by.generation, 0U);
    EXPECT_NEAR(offset().z, 4 * 10 * OOZE_STEP_SECONDS, 0.15);
}

TEST_P(SmallWorld, goo_collides_only_with_the_layers_in_its_mask) {
    Play play(small_world(kNoGravity) + box({0.1, 3, 3}, {0.3, 0, 0}, "layers = 2") +
                  box({0.1, 3, 3}, {1.05, 0, 0}, "layers = 4") +
                  small_goo("other", "position = [0.5, 0, 0]\nvolume = 0.01\nlayers = 2\nmask = 1") +
                  small_hero("position = [0, 0, 0]\nvelocity = [3, 0, 0]\nmask = 5"),
              GetParam());
    play.step(8);
    EXPECT_NEAR(play.velocity(1).x, 3, 0.01);
    play.step(12);
    EXPECT_LT(play.high(1).x, 1);
    EXPECT_LT(play.velocity(1).x, 0.5);
    EXPECT_LT(distance(play.center(0), dvec3(0.5, 0, 0)), 0.005);
}

TEST_P(SmallWorld, two_goos_report_their_touch_once) {
    const std::string cube = "shape = 'cube'\nvolume = 0.027\n";
    Play play(small_world(kNoGravity) + small_hero(cube + "position = [-0.3, 0, 0]\nvelocity = [1, 0, 0]") +
                  small_goo("other", cube + "position = [0.3, 0, 0]\nvelocity = [-1, 0, 0]"),
              GetParam());
    std::vector<OozeEvent> touches;
    for (int step = 0; step < 16; ++step) {
        play.step(1);
        for (const OozeEvent& happened : play.simulation.events()) {
            if (happened.kind == OOZE_EVENT_TOUCHED) touches.push_back(happened);
        }
    }
    ASSERT_EQ(touches.size(), 1U);
    EXPECT_NEAR(touches[0].speed, 2, 0.2);
    EXPECT_NEAR(touches[0].point[0], 0, play.cell());
    EXPECT_GT(std::abs(touches[0].normal[0]), 0.95);
}

TEST_P(SmallWorld, goo_stays_on_a_platform_through_a_long_frame) {
    Play play(small_world("floor = false") + box({4, 0.2, 4}, {0, -0.1, 0}) +
                  small_hero("position = [0, 0.17, 0]\nvelocity = [1, 0.5, 0]"),
              GetParam());
    OozeWorld* world = play.simulation.world();
    dvec3 platform(0, -0.1, 0);
    const auto run = [&](int frames, double seconds) {
        for (int frame = 0; frame < frames; ++frame) {
            platform += dvec3(1, 0.5, 0) * seconds;
            stage::check(ooze_collider_move_to(world, play.simulation.collider_id(0), &platform.x, nullptr, seconds));
            stage::check(ooze_world_step(world, seconds));
            stage::check(ooze_world_sync(world));
        }
    };
    run(12, OOZE_STEP_SECONDS);
    const dvec3 offset = play.center() - platform;
    run(1, 1);
    run(8, OOZE_STEP_SECONDS);
    EXPECT_LT(distance(play.center() - platform, offset), 0.05);
}

TEST_P(SmallWorld, goo_walks_on_through_a_change_of_quality) {
    Play play("world = {cell_size = 0.05}\n" + small_hero() + event(0, "move = [0.5, 0, 0]"), GetParam());
    const OozeGooState full = play.simulation.goo(0);
    play.step(4);
    play.scene.quality->quality = 0.5;
    play.step(16);
    EXPECT_EQ(play.simulation.goo(0).particle_count, full.particle_count / 2);
    EXPECT_NEAR(play.simulation.goo(0).mass / full.mass, 1, 1e-9);
    EXPECT_NEAR(play.velocity().x, 0.5, 0.05);
    EXPECT_GE(play.low().y, 0);
}

} // namespace
