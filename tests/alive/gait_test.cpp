// Gaits, jiggle, and what a character does at rest.
#include <gmock/gmock.h>

#include "support/small_scenes.h"

namespace {

using namespace test;

SUITE_ON_EACH_BACKEND(Alive);

struct Walk {
    std::vector<double> lengths, heights, speeds, clearances;
    int footfalls = 0;
    double distance = 0;
};

Walk walk(const std::string& keys, OozeBackend backend, int frames = 180) {
    Play play(hero(keys) + event(0, "move = [1.2, 0, 0]"), backend);
    play.step(60);
    Walk seen;
    const double start = play.center().x;
    for (int frame = 0; frame < frames; ++frame) {
        play.step(1);
        seen.lengths.push_back(play.high().x - play.low().x);
        seen.heights.push_back(play.high().y - play.low().y);
        seen.speeds.push_back(length(play.velocity()));
        seen.clearances.push_back(play.low().y);
        for (const OozeEvent& each : play.simulation.events()) {
            if (each.kind != OOZE_EVENT_FOOTFALL) continue;
            EXPECT_LT(distance(glm::make_vec3(each.point), play.center() * dvec3(1, 0, 1)), 0.06);
            ++seen.footfalls;
        }
    }
    seen.distance = play.center().x - start;
    return seen;
}

double swing_of(const std::vector<double>& values) { return std::ranges::max(values) / std::ranges::min(values) - 1; }

HERO_TEST(Alive, the_default_gait_changes_its_shape_but_not_its_speed) {
    const Walk ooze = walk("", backend), glide = walk("gait = 'glide'", backend);
    EXPECT_GT(swing_of(ooze.lengths), 0.2);
    EXPECT_GT(swing_of(ooze.heights), 0.1);
    EXPECT_THAT(ooze.speeds, testing::Each(testing::DoubleNear(1.2, 0.12)));
    EXPECT_NEAR(ooze.footfalls, 3.6 / (3.2 * 0.2285), 1);
    EXPECT_LT(swing_of(glide.heights), 0.03);
    EXPECT_EQ(glide.footfalls, 0);
}

HERO_TEST(Alive, a_stride_and_a_curve_shape_the_gait) {
    const Walk plain = walk("stride = 1.2", backend),
               late = walk("stride = 1.2\nstretch_curve = [[0, 0], [0.8, 0.05], [1, 1]]", backend);
    EXPECT_EQ(plain.footfalls, 3);
    const auto stretched = [](const Walk& seen) {
        return std::ranges::count_if(seen.lengths, [](double l) { return l > 0.57; });
    };
    EXPECT_LT(stretched(late), stretched(plain) - 20);
    EXPECT_THROW(Play(hero("stretch_curve = [[0, 0], [0.5, 1]]"), backend), stage::BadInput);
}

HERO_TEST(Alive, hops_keep_the_mean_speed_and_do_not_swallow_a_jump) {
    const Walk hop = walk("gait = 'hop'", backend, 365);
    EXPECT_NEAR(hop.distance / (365 / 60.0), 1.2, 0.12);
    EXPECT_NEAR(hop.footfalls, 10, 1);
    EXPECT_GT(std::ranges::max(hop.clearances), 0.07);
    EXPECT_GT(swing_of(hop.heights), 0.4);
    for (int frame = 60; frame < 96; frame += 9) {
        Play play(hero("gait = 'hop'") + event(0, "move = [1.2, 0, 0]") + event(frame / 60.0, "jump = 4"), backend);
        play.step(frame + 1);
        EXPECT_NEAR(play.velocity().y, 4, 0.4) << frame;
    }
}

/// The heights of the body's peaks, over its height at rest, after a fall of 1 m; and the frame in which it sleeps.
std::pair<std::vector<double>, int> wobbles_of(const std::string& keys, OozeBackend backend) {
    Play play(hero(keys + "\nposition = [0, 1.17, 0]"), backend);
    std::vector<double> heights, peaks;
    while (play.simulation.goo(0).asleep == 0 && heights.size() < 600) {
        play.step(1);
        heights.push_back(play.high().y - play.low().y);
    }
    for (size_t i = 36; i + 5 < heights.size(); ++i) {
        if (heights[i] == std::ranges::max(std::span(heights).subspan(i - 5, 11)) && heights[i] > 1.02 * heights.back())
            peaks.push_back(heights[i] / heights.back());
    }
    return {peaks, int(heights.size())};
}

HERO_TEST(Alive, a_landing_wobbles_as_long_as_its_jiggle_says_and_then_sleeps) {
    const auto [peaks, frames] = wobbles_of("", backend);
    EXPECT_GE(peaks.size(), 3U);
    EXPECT_TRUE(std::ranges::is_sorted(peaks, std::greater()));
    EXPECT_LE(frames, 180);
    EXPECT_LE(wobbles_of("jiggle = 0", backend).first.size(), 2U);
    const auto [more, longer] = wobbles_of("jiggle = 3", backend);
    EXPECT_GT(more.size(), peaks.size() + 2);
    EXPECT_LT(longer, 420);
}

HERO_TEST(Alive, a_poke_on_one_side_moves_the_other_later) {
    const auto far_side = [&](const char* keys) {
        Play play(hero(keys) + event(1.5, "poke = [-0.24, 0.18, 0]"), backend);
        play.step(90);
        std::vector<double> places;
        for (int frame = 0; frame < 60; ++frame, play.step(1)) places.push_back(play.high().x - play.center().x);
        // The finger has been gone for a fifth of a second by then.
        const auto [least, most] = std::ranges::minmax(std::span(places).subspan(24));
        return most - least;
    };
    EXPECT_GT(far_side(""), 0.015);
    EXPECT_LT(far_side("jiggle = 0"), 0.006);
}

TEST_P(Alive, a_sleeping_face_breathes_and_glances_and_looks_at_a_target) {
    SKIP_IN_A_QUICK_SOFTWARE_RUN();
    Play play(small_world() + small_hero("eyes = true") + event(9, "look_at = [3, 0.3, 0]"), GetParam());
    play.step(120);
    ASSERT_TRUE(play.simulation.goo(0).asleep);
    std::vector<double> breaths, gazes;
    for (int frame = 120; frame < 540; ++frame) {
        play.step(1);
        breaths.push_back(play.simulation.goo(0).breath);
        gazes.push_back(2 + play.simulation.goo(0).gaze[0]);
    }
    EXPECT_NEAR(swing_of(breaths), 0.032, 0.002);
    EXPECT_GT(swing_of(gazes), 0.1);
    play.step(20);
    EXPECT_GT(play.simulation.goo(0).gaze[0], 0.99);
    EXPECT_TRUE(play.simulation.goo(0).asleep);
}

TEST_P(Alive, eyes_take_a_number_and_a_place_and_a_socket_carries_a_collider) {
    Play play(small_world() + "[[collider]]\ngoo = 'hero'\nsphere = 0.05\nposition = [0, 0.05, 0]\n" +
                  small_hero("eyes = {count = 3, place = [0, -0.2], spacing = 0.5}") + event(0.2, "move = [0, 0, 1]"),
              GetParam());
    play.step(12);
    ASSERT_EQ(play.simulation.goo(0).eye_count, 3);
    for (int eye = 0; eye < 3; ++eye) {
        const dvec3 place = glm::make_vec3(play.simulation.socket(0, eye).position);
        EXPECT_LT(distance(place, dvec3(0.114 * (1 - eye), 0.15, 0.23)), 0.06) << eye;
    }
    play.step(30);
    const dvec3 hat = glm::make_vec3(play.simulation.collider(0).position);
    EXPECT_LT(distance(hat, dvec3(0, play.high().y + 0.06, play.center().z)), 0.12);
    EXPECT_GT(hat.z, 0.3);
}

} // namespace
