// One case for each feature of a character, small enough for a software Vulkan driver.
#include "support/chase.h"
#include "support/small_scenes.h"

namespace {

using namespace test;

SUITE_ON_EACH_BACKEND(SmallCharacter);

constexpr double kGravity = 9.81;
constexpr double kStep = OOZE_STEP_SECONDS;
const std::string kAtOrigin = "position = [0, 0, 0]\n";

TEST_P(SmallCharacter, walks_at_the_commanded_velocity_and_faces_that_way) {
    const dvec3 velocity(0.8, 0, 0.6);
    Play play(small_world() + small_hero() + event(0, "move = [0.8, 0, 0.6]"), GetParam());
    play.step(30);
    EXPECT_LT(distance(play.velocity(), velocity), 0.1);
    EXPECT_GT(dot(orientation_of(play) * dvec3(0, 0, 1), velocity), 0.95);
    EXPECT_TRUE(play.simulation.goo(0).grounded);
}

TEST_P(SmallCharacter, climbs_a_step) {
    Play play(small_world() + box({4, 0.12, 3}, {2.3, 0.06, 0}) + small_hero() + event(0, "move = [1.5, 0, 0]"),
              GetParam());
    play.step(40);
    EXPECT_GT(play.low().x, 0.3);
    EXPECT_NEAR(play.low().y, 0.12 + 0.5 * play.cell(), 0.5 * play.cell());
}

TEST_P(SmallCharacter, jumps_at_the_commanded_speed_and_not_again_in_the_air) {
    Play play(small_world() + small_hero() + event(0.2, "jump = 3") + event(0.4, "jump = 3"), GetParam());
    play.step(28);
    EXPECT_NEAR(play.velocity().y, 3 - kGravity * 15.5 * kStep, 0.15);
    EXPECT_FALSE(play.simulation.goo(0).grounded);
}

TEST_P(SmallCharacter, steers_in_the_air_under_its_own_gravity) {
    Play play(small_world("floor = false") + small_hero("acceleration = 10\nair_control = 0.3") +
                  event(0, "gravity = [5, 0, 0]") + event(0, "move = [0, 0, 5]"),
              GetParam());
    play.step(10);
    EXPECT_LT(distance(play.velocity(), dvec3(5, 0, 3) * (10 * kStep)), 0.02);
}

TEST_P(SmallCharacter, takes_an_impulse_and_teleports) {
    Play play(small_world(kNoGravity) + small_hero() + event(0, "impulse = [100, 0, -50]") +
                  event(0.05, "teleport = [3000, 1, -2000]"),
              GetParam());
    play.step(1);
    EXPECT_LT(distance(play.velocity(), dvec3(2, 0, -1)), 0.005);
    play.step(4);
    for (const dvec3& position : play.positions()) ASSERT_LT(distance(position, dvec3(3000, 1, -2000)), kBlobWidth);
    EXPECT_LT(distance(play.center(), dvec3(3000, 1, -2000)), 0.002);
}

TEST_P(SmallCharacter, morphs_into_a_mold_that_stands_under_gravity) {
    const Solid pill = solid_of(OOZE_SHAPE_PILL);
    Play play(small_world() + small_hero() + event(0, "morph = 'pill'\nseconds = 0.2"), GetParam());
    EXPECT_LT(fit(play, pill), 0.92);
    play.step(36);
    EXPECT_GT(fit(play, pill), 0.98);
    EXPECT_LT(std::hypot(play.center().x, play.center().z), 0.02);
}

TEST_P(SmallCharacter, a_poke_dents_the_surface) {
    Play play(small_world(kNoGravity) + small_hero(kAtOrigin + "shape = 'sphere'") + event(0, "poke = [0, 0.22, 0]"),
              GetParam());
    const auto top = [&] {
        double highest = 0;
        for (const dvec3& p : play.positions()) {
            if (std::hypot(p.x, p.z) < 0.06) highest = std::max(highest, p.y - play.center().y);
        }
        return highest;
    };
    const double before = top();
    play.step(8);
    EXPECT_LT(top(), before - 0.25 * play.cell());
}

TEST_P(SmallCharacter, is_lifted_by_a_grab_and_falls_freely_after_release) {
    Play play(small_world() + small_hero() + event(0, "grab = [0, 0.36, 0]") + event(0, "drag = [0, 1, 0]") +
                  event(0.4, "release = true"),
              GetParam());
    play.step(25);
    EXPECT_GT(play.low().y, 0.2);
    const dvec3 released = play.velocity();
    play.step(5);
    EXPECT_LT(distance(play.velocity(), released - dvec3(0, 5 * kStep * kGravity, 0)), 0.02);
}

TEST_P(SmallCharacter, sockets_stay_on_the_moving_surface) {
    Play play(small_world(kNoGravity) + small_hero(kAtOrigin + "shape = 'sphere'\neyes = true\nvelocity = [0, 0, 2]"),
              GetParam());
    const glm::vec3 up(0, 1, 0);
    int32_t hat = -1;
    stage::check(ooze_goo_add_socket(play.simulation.world(), play.simulation.goo_id(0), &up.x, &hat));
    play.step(10);
    const auto position_of = [&](int socket) { return make_vec3(play.simulation.socket(0, socket).position); };
    for (const int socket : {0, 1, hat})
        EXPECT_LT(distance_to_surface(play, position_of(socket)), 0.5 * play.cell()) << socket;
    EXPECT_GT(normalize(position_of(hat) - play.center()).y, 0.95);
    EXPECT_GT(position_of(0).x - position_of(1).x, 0.15 * kBlobWidth);
}

TEST_P(SmallCharacter, a_split_and_a_merge_keep_mass_and_momentum) {
    Play play(small_world(kNoGravity) + small_hero(kAtOrigin + "velocity = [0, 0, 1]") +
                  event(0, "split = [1, 0, 0]\ninto = 'half'") + event(0.03, "merge = 'half'"),
              GetParam());
    const OozeGooState whole = play.simulation.goo(0);
    play.step(1);
    EXPECT_NEAR(play.simulation.goo(1).mass, whole.mass / 2, 0.1 * whole.mass);
    EXPECT_NEAR(play.simulation.goo(0).mass + play.simulation.goo(1).mass, whole.mass, 1e-9);
    play.step(9);
    ASSERT_FALSE(play.simulation.has_goo(1));
    EXPECT_EQ(play.simulation.goo(0).particle_count, whole.particle_count);
    EXPECT_LT(distance(play.velocity(), dvec3(0, 0, 1)), 0.02);
}

TEST_P(SmallCharacter, grows_by_the_given_volume) {
    Play play(small_world(kNoGravity) + small_hero(kAtOrigin) + event(0, "grow = 0.025"), GetParam());
    play.step(20);
    EXPECT_NEAR(play.simulation.goo(0).mass, 75, 0.1);
    EXPECT_NEAR(play.volume() / 0.075, 1, 0.1);
    EXPECT_LT(length(play.velocity()), 0.01);
}

TEST_P(SmallCharacter, sleeps_at_rest_and_wakes_for_a_command) {
    Play play(small_world() + small_hero(), GetParam());
    for (int step = 0; step < 180 && play.simulation.goo(0).asleep == 0; ++step) play.step(1);
    ASSERT_TRUE(play.simulation.goo(0).asleep);
    const std::string bytes = play.bytes();
    play.step(5);
    EXPECT_TRUE(play.bytes() == bytes);
    EXPECT_EQ(play.simulation.stats().substeps, 0);
    stage::check(ooze_goo_jump(play.simulation.world(), play.simulation.goo_id(0), 2));
    play.step(1);
    EXPECT_NEAR(play.velocity().y, 2, 0.15);
}

TEST_P(SmallCharacter, a_crawler_steers_it_to_the_target_at_the_set_speed) {
    Chase chase(small_world() + small_hero() + crawler("goo = 'hero'\ntarget = [0.8, 0, 0]\nspeed = 1"), GetParam());
    chase.step(1);
    EXPECT_NEAR(chase.run(2), 0.8, 0.25);
    EXPECT_EQ(chase.state().status, OOZE_CRAWL_ARRIVED);
    EXPECT_NEAR(chase.center().x, 0.8, 0.15);
}

} // namespace
