// Driving a body.
#include "support/hero.h"

namespace {

using namespace test;

SUITE_ON_EACH_BACKEND(Control);

constexpr double kGravity = 9.81, kPace = 2 * kBlobWidth;

/// Moves along x from the start, and returns the seconds until its centre passes `x`.
double seconds_to_pass(Play& play, double x, double limit) {
    int frames = 0;
    for (; play.center().x < x && frames < limit * 60; ++frames) play.step(1);
    return frames / 60.0;
}

/// The greatest upward speed in the next few frames.
double rise_within(Play& play, int frames) {
    double fastest = -1e30;
    for (int frame = 0; frame < frames; ++frame) {
        play.step(1);
        fastest = std::max(fastest, play.velocity().y);
    }
    return fastest;
}

void jump(const Play& play, float speed) {
    stage::check(ooze_goo_jump(play.simulation.world(), play.simulation.goo_id(0), speed));
}

HERO_TEST(Control, reaches_two_widths_a_second_in_half_a_second_at_any_size_and_stops) {
    for (const double scale : {1.0, 0.1, 10.0}) {
        const dvec3 wish = kPace * scale * dvec3(0.6, 0, -0.8);
        Play play(hero(fmt::format("volume = {}\nposition = [0, {}, 0]", 0.05 * std::pow(scale, 3), 0.16 * scale)) +
                      event(1, fmt::format("move = [{}, 0, {}]", wish.x, wish.z)) + event(2.5, "move = [0, 0, 0]"),
                  backend);
        play.step(61);
        EXPECT_GT(dot(play.velocity(), wish) / dot(wish, wish), 0.03)
            << "input acts on the next step, at scale " << scale;
        play.step(29);
        for (int frame = 90; frame < 150; frame += 10, play.step(10))
            EXPECT_LT(distance(play.velocity(), wish), 0.1 * length(wish)) << "scale " << scale << ", frame " << frame;
        EXPECT_GT(dot(orientation_of(play) * dvec3(0, 0, 1), normalize(wish)), 0.98) << "it faces the way that it goes";
        play.step(50);
        EXPECT_LT(length(play.velocity()), 0.1 * length(wish)) << scale;
    }
}

HERO_TEST(Control, every_shape_and_plain_goo_can_be_driven) {
    for (const char* keys :
         {"shape = 'star'", "shape = 'cube'", "shape = 'donut'", "shape = 'pill'", "hold = 0", "material = 'jelly'"}) {
        Play play(hero(std::string(keys) + "\nposition = [0, 0.19, 0]") + event(0.5, "move = [1.2, 0, 0]"), backend);
        play.step(60);
        EXPECT_LT(distance(play.velocity(), dvec3(1.2, 0, 0)), 0.12) << keys;
    }
}

HERO_TEST(Control, climbs_stairs_a_third_of_its_height_but_not_a_wall) {
    constexpr double kRise = kBlobHeight / 3;
    for (const double tread : {0.3, 0.16}) {
        std::string stairs;
        for (int i = 1; i <= 5; ++i) stairs += box({6, kRise * i, 3}, {3.3 + tread * i, kRise * i / 2, 0});
        Play play(stairs + hero() + event(0, fmt::format("move = [{}, 0, 0]", kPace)), backend);
        const double top = 0.3 + 5 * tread + kBlobWidth;
        EXPECT_LT(seconds_to_pass(play, top, 6), 1.6 * top / kPace) << tread;
        EXPECT_GT(play.low().y, 5 * kRise - 0.01) << "with all of its goo";
    }
    Play walled(box({0.2, 2 * kBlobHeight, 3}, {0.5, kBlobHeight, 0}) + hero() + event(0, "move = [1, 0, 0]"), backend);
    walled.step(180);
    EXPECT_LT(walled.low().y, walled.cell());
    EXPECT_LT(length(walled.velocity()), 0.1);
}

HERO_TEST(Control, holds_still_on_a_slope_but_slides_on_ice) {
    const double angle = glm::radians(25.0);
    const auto on_slope = [&](const char* friction) {
        return "world = {floor = false, sleep = false}\n" +
               box({20, 0, 6}, dvec3(0), std::string("rotation = [0, 0, 25]\n") + friction) +
               hero("position = [0, 0.22, 0]");
    };
    Play play(on_slope(""), backend);
    play.step(60);
    const dvec3 start = play.center();
    play.step(full_size() ? 600 : 180);
    EXPECT_LT(distance(play.center(), start), 0.02 * kBlobWidth);
    EXPECT_LT(distance(dvec3(glm::make_vec3(play.simulation.goo(0).ground_normal)),
                       dvec3(-std::sin(angle), std::cos(angle), 0)),
              0.02);

    Play icy(on_slope("friction = 0"), backend);
    icy.step(60);
    EXPECT_NEAR(length(icy.velocity()) / (kGravity * std::sin(angle)), 1, 0.05);
}

HERO_TEST(Control, rides_a_platform_and_walks_on_it) {
    const dvec3 ride(1, 0.2, -0.5);
    Play play("world = {floor = false}\n" + box({3, 0.2, 3}, {0, -0.1, 0}, "velocity = [1, 0.2, -0.5]") + hero() +
                  event(3, "move = [0, 0, 0.5]"),
              backend);
    play.step(60);
    const dvec3 start = play.center();
    play.step(120);
    EXPECT_LT(distance(play.center(), start + 2.0 * ride), 0.02 * kBlobWidth);
    play.step(40);
    EXPECT_LT(distance(play.velocity(), ride + dvec3(0, 0, 0.5)), 0.06);
}

HERO_TEST(Control, squeezes_through_a_gap_half_its_width_and_reforms) {
    const std::string slit =
        box({0.3, 2, 2}, {0.55, 1, 1 + kBlobWidth / 4}) + box({0.3, 2, 2}, {0.55, 1, -1 - kBlobWidth / 4});
    const std::string low_door = box({0.3, 2, 4}, {0.55, 1 + kBlobHeight / 2, 0});
    for (const std::string& gap : {slit, low_door}) {
        Play play(gap + hero() + event(0, fmt::format("move = [{}, 0, 0]", kPace)), backend);
        EXPECT_LT(seconds_to_pass(play, 1.3, 6), 4);
        const glm::vec3 stop(0);
        ooze_goo_move(play.simulation.world(), play.simulation.goo_id(0), &stop.x);
        play.step(90);
        EXPECT_GT(play.low().x, 0.7) << "all of it";
        EXPECT_GE(fit(play, solid_of(OOZE_SHAPE_BLOB)), 0.9);
        EXPECT_NEAR(play.volume() / 0.05, 1, 0.04);
    }
}

HERO_TEST(Control, travels_far_over_bumps_with_every_particle) {
    const double length = full_size() ? 200 : 12;
    std::string bumps;
    for (int x = 3; x < length - 2; x += 5) bumps += box({0.2, 0.1, 2}, {x, 0.05, 0});
    Play play(bumps + hero() + event(0, "move = [3, 0, 0]"), backend);
    EXPECT_LT(seconds_to_pass(play, length, length), 1.3 * length / 3);
    EXPECT_EQ(play.positions().size(), 16'000U);
    for (const dvec3& p : play.positions()) ASSERT_LT(distance(p, play.center()), 0.7 * kBlobWidth);
    EXPECT_NEAR(play.volume() / 0.05, 1, 0.05);
    EXPECT_EQ(play.simulation.stats().stalled_steps, 0);
}

HERO_TEST(Control, a_jump_rises_as_its_speed_says_stretches_and_squashes) {
    Play play(hero() + event(1, "jump = 3") + event(1.2, "jump = 3"), backend);
    play.step(60);
    const double rest = play.center().y, height = play.high().y - play.low().y;
    double highest = 0, tallest = 0, flattest = 1;
    for (int frame = 0; frame < 60; ++frame) {
        play.step(1);
        highest = std::max(highest, play.center().y);
        tallest = std::max(tallest, play.high().y - play.low().y);
        flattest = std::min(flattest, play.high().y - play.low().y);
        EXPECT_TRUE(frame != 15 || !play.simulation.goo(0).grounded);
    }
    EXPECT_NEAR((highest - rest) / (9 / (2 * kGravity)), 1, 0.05) << "and a second jump in the air does nothing";
    EXPECT_GT(tallest / height, 1.2);
    EXPECT_LT(flattest / height, 0.85);
}

HERO_TEST(Control, a_jump_waits_a_moment_for_the_ground) {
    const auto rise_after_landing = [&](int frames_early) {
        // It falls 0.44 m, in 18 frames.
        Play play(hero("position = [0, 0.6, 0]"), backend);
        play.step(18 - frames_early);
        jump(play, 4);
        return rise_within(play, frames_early + 6);
    };
    EXPECT_NEAR(rise_after_landing(6), 4, 0.4);
    EXPECT_LT(rise_after_landing(15), 1.5);
}

HERO_TEST(Control, a_jump_is_still_allowed_just_after_a_ledge) {
    const auto rise_after_ledge = [&](int frames_late) {
        Play play(
            "world = {floor = false}\n" + box({2, 0.2, 2}, {0, -0.1, 0}) + hero() + event(0, "move = [2.5, 0, 0]"),
            backend);
        play.step(15);
        while (play.simulation.goo(0).grounded != 0) play.step(1);
        play.step(frames_late);
        jump(play, 4);
        return rise_within(play, 2);
    };
    EXPECT_NEAR(rise_after_ledge(2), 4, 0.2);
    EXPECT_LT(rise_after_ledge(10), 0);
}

HERO_TEST(Control, the_friction_of_a_wall_is_no_ground) {
    Play play(box({0.2, 20, 3}, {0.36, 10, 0}, "friction = 0.9") + hero("position = [0, 10, 0]") +
                  event(0, "move = [2, 0, 0]"),
              backend);
    for (int frame = 0; frame < 50; ++frame) {
        jump(play, 4);
        ASSERT_LT(rise_within(play, 1), 0) << frame;
        ASSERT_FALSE(play.simulation.goo(0).grounded) << frame;
    }
    EXPECT_GT(play.velocity().y, -0.9 * kGravity * 50 / 60) << "it did rub";
}

HERO_TEST(Control, steers_in_the_air_with_a_share_of_its_acceleration) {
    Play play("world = {floor = false}\n" + hero("acceleration = 10\nair_control = 0.3") + event(0, "move = [0, 0, 5]"),
              backend);
    play.step(30);
    EXPECT_LT(distance(play.velocity(), dvec3(0, -kGravity, 3) * 0.5), 0.02);
}

HERO_TEST(Control, an_impulse_changes_its_momentum_by_just_that) {
    Play play("world = {gravity = [0, 0, 0], floor = false}\n" + hero() + event(0, "impulse = [100, 0, -50]"), backend);
    play.step(1);
    EXPECT_NEAR(play.simulation.goo(0).mass, 50, 1e-4);
    EXPECT_LT(distance(play.velocity(), dvec3(2, 0, -1)), 0.005);
}

HERO_TEST(Control, teleports_whole_and_turns_on_the_spot) {
    Play play(hero("shape = 'pill'") + event(0.5, "teleport = [3000, 1, -2000]") + event(1.5, "turn = [1, 0, 0]"),
              backend);
    play.step(31);
    EXPECT_LT(distance(play.center(), dvec3(3000, 1, -2000)), 0.002);
    play.step(120);
    EXPECT_LT(std::hypot(play.center().x - 3000, play.center().z + 2000), 0.03);
    EXPECT_GT((play.high() - play.low()).z, 2 * (play.high() - play.low()).x) << "a pill lies across its way";
    EXPECT_GE(fit(play, solid_of(OOZE_SHAPE_PILL)), 0.9);
}

HERO_TEST(Control, with_its_own_gravity_it_stands_and_walks_on_a_wall) {
    Play play(box({0.2, 10, 4}, {0.7, 5, 0}) + hero("position = [0, 1, 0]") +
                  "[[goo]]\nname = 'other'\nposition = [-3, 1, 0]\n" + event(0, "gravity = [9.81, 0, 0]") +
                  event(1.5, "move = [0, 1, 0]"),
              backend);
    play.step(120);
    EXPECT_LT(distance(play.velocity(), dvec3(0, 1, 0)), 0.1);
    EXPECT_LT(distance(orientation_of(play) * dvec3(0, 1, 0), dvec3(-1, 0, 0)), 0.1);
    EXPECT_LT(play.simulation.goo(0).ground_normal[0], -0.99);
    EXPECT_LT(play.low(1).y, play.cell());
}

HERO_TEST(Control, hangs_from_a_hand_and_is_thrown_by_it) {
    Play play(hero() + event(0.5, "grab = [0, 0.36, 0]") + event(0.5, "drag = [0.5, 1.5, 0]") +
                  event(2.5, "drag = [1.5, 1.5, 0]") + event(2.65, "release = true"),
              backend);
    play.step(150);
    EXPECT_LT(std::hypot(play.center().x - 0.5, play.center().z), 0.03);
    EXPECT_NEAR(play.high().y, 1.5, 0.08) << "it stretches up to the hand";
    EXPECT_GT(play.high().y - play.low().y, 1.2 * kBlobHeight);
    play.step(10);
    const dvec3 thrown = play.velocity();
    EXPECT_GT(thrown.x, 2);
    play.step(12);
    EXPECT_LT(distance(play.velocity(), thrown - dvec3(0, 0.2 * kGravity, 0)), 0.02);
}

} // namespace
