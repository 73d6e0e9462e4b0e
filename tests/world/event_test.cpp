// Events against free fall and the gait's own timing; and goo that grows.
#include <gmock/gmock.h>

#include <map>

#include "support/art.h"

namespace {

using namespace test;
using glm::make_vec3;

SUITE_ON_EACH_BACKEND(Events);
SUITE_ON_EACH_BACKEND(Growing);

struct Heard : OozeEvent {
    int step;
};

std::map<int, std::vector<Heard>> listen(Play& play, int steps) {
    std::map<int, std::vector<Heard>> by_kind;
    for (int step = 1; step <= steps; ++step) {
        play.step(1);
        for (const OozeEvent& event : play.simulation.events()) by_kind[event.kind].push_back({event, step});
    }
    return by_kind;
}

TEST_P(Events, each_kind_of_slime_lands_once_at_the_speed_of_its_fall) {
    const TempFolder folder;
    Play play(fmt::format(
                  "world = {{cell_size = 0.06}}\n[[collider]]\nbox = [9, 0.2, 9]\nposition = [0, 0.1, 0]\n"
                  "[[goo]]\nname = 'goo'\nshape = 'cube'\nmaterial = 'honey'\nvolume = 0.027\nposition = [0, 0.85, 0]\n"
                  "[[soft]]\nname = 'soft'\nbox = [0.3, 0.3, 0.3]\ndamping = 2\nposition = [2, 0.85, 0]\n"
                  "[[sprite]]\nname = 'sprite'\nimage = '{}'\nheight = 0.3\nposition = [-2, 0.85, 0]\nfalls = true",
                  save_art(folder, "a.png", draw_art({16, 16}, disc(1, 16)))),
              GetParam());
    auto heard = listen(play, 32);
    EXPECT_EQ(heard.size(), 1U);
    ASSERT_EQ(heard[OOZE_EVENT_LANDED].size(), 3U);
    const double speed = std::sqrt(2 * 9.81 * 0.5);
    for (const Heard& event : heard[OOZE_EVENT_LANDED]) {
        SCOPED_TRACE(event.body.kind);
        const bool is_late = event.body.kind == OOZE_BODY_GOO && GetParam() == OOZE_BACKEND_GPU;
        EXPECT_NEAR(event.step - (is_late ? 2 : 0), 60 * speed / 9.81, 2);
        EXPECT_NEAR(event.speed, speed, 0.4);
        if (event.body.kind != OOZE_BODY_SPRITE) {
            EXPECT_NEAR(event.impulse, 27 * event.speed, 0.1);
        }
        EXPECT_LT(distance(make_vec3(event.point), dvec3(event.body.kind == OOZE_BODY_GOO    ? 0
                                                         : event.body.kind == OOZE_BODY_SOFT ? 2
                                                                                             : -2,
                                                         0.2, 0)),
                  0.07);
        EXPECT_NEAR(event.normal[1], 1, 1e-3);
        EXPECT_EQ(event.other.as.collider.generation, play.simulation.collider_id(0).generation);
    }
}

TEST_P(Events, two_slimes_report_their_touch_once) {
    SKIP_IN_A_QUICK_SOFTWARE_RUN();
    for (const auto& [first, second] : {std::pair{"goo", "goo"}, {"goo", "soft"}, {"soft", "soft"}}) {
        SCOPED_TRACE(fmt::format("{} and {}", first, second));
        const auto shape = [](const std::string& kind) {
            return kind == "goo" ? "shape = 'cube'\nvolume = 0.027" : "box = [0.3, 0.3, 0.3]";
        };
        Play play(fmt::format("world = {{floor = false, gravity = [0, 0, 0], cell_size = 0.05}}\n[[{}]]\nname = "
                              "'a'\n{}\nposition = [-0.35, 0, 0]\nvelocity = [1, 0, 0]\n"
                              "[[{}]]\nname = 'b'\n{}\nposition = [0.35, 0, 0]\nvelocity = [-1, 0, 0]",
                              first, shape(first), second, shape(second)),
                  GetParam());
        auto heard = listen(play, 30);
        ASSERT_EQ(heard[OOZE_EVENT_TOUCHED].size(), 1U);
        const Heard& event = heard[OOZE_EVENT_TOUCHED][0];
        EXPECT_NEAR(event.step, 12, 3);
        EXPECT_NEAR(event.speed, 2, 0.2);
        EXPECT_NEAR(event.impulse, 27, 3);
        EXPECT_NEAR(event.point[0], 0, 0.06);
        EXPECT_GT(std::abs(event.normal[0]), 0.95);
    }
}

TEST(Event, a_heap_at_rest_is_silent) {
    Play play(
        "world = {cell_size = 0.06}\n[[goo]]\nname = 'a'\nposition = [0, 0.2, 0]\n[[goo]]\nname = 'b'\nposition = "
        "[0.5, 0.2, 0]\n"
        "[[soft]]\nname = 'soft'\ncopies = [1, 3, 1]\nposition = [2, 1, 0]",
        OOZE_BACKEND_CPU);
    EXPECT_GE(listen(play, 150)[OOZE_EVENT_LANDED].size(), 3U);
    EXPECT_TRUE(listen(play, 300).empty());
    ASSERT_TRUE(play.simulation.soft_bodies().state(0).asleep && play.simulation.goo(0).asleep);
    stage::check(ooze_soft_apply_impulse(play.simulation.world(), play.simulation.soft_bodies().id(0),
                                         std::array{1.f, 0.f, 0.f}.data()));
    stage::check(
        ooze_goo_apply_impulse(play.simulation.world(), play.simulation.goo_id(0), std::array{1.f, 0.f, 0.f}.data()));
    EXPECT_TRUE(listen(play, 20).empty()) << "waking is no news";
}

TEST(Event, goo_tells_of_a_split_a_merge_and_its_bubbles) {
    Play play(
        "world = {cell_size = 0.06}\n[[goo]]\nname = 'a'\nposition = [0, 0.2, 0]\nbubbles = 200\n[[event]]\ntime = "
        "0.5\nsplit = [1, 0, 0]\ninto = 'b'\n"
        "[[event]]\ntime = 0.52\nbody = 'a'\nmerge = 'b'",
        OOZE_BACKEND_CPU);
    auto heard = listen(play, 240);
    ASSERT_EQ(heard[OOZE_EVENT_SPLIT].size(), 1U);
    ASSERT_EQ(heard[OOZE_EVENT_MERGED].size(), 1U);
    EXPECT_EQ(heard[OOZE_EVENT_SPLIT][0].step, 31);
    for (const int kind : {OOZE_EVENT_SPLIT, OOZE_EVENT_MERGED})
        EXPECT_EQ(heard[kind][0].other.as.goo.index, play.simulation.goo_id(1).index);
    // Each takes from 3 to 12 s to rise.
    EXPECT_GT(heard[OOZE_EVENT_BUBBLE_POPPED].size(), 200 * 4 / 12U);
    EXPECT_LT(heard[OOZE_EVENT_BUBBLE_POPPED].size(), 200 * 4 / 3U);
    const Heard& last = heard[OOZE_EVENT_BUBBLE_POPPED].back();
    EXPECT_NEAR(last.point[1], play.high().y, 0.08);
    EXPECT_LT(last.size, 0.02);
}

TEST(Event, a_crawler_reaches_and_pulls_in_turn_and_then_arrives) {
    Play play("[[crawler]]\nname = 'a'\ntarget = [2, 0, 0]\nreach = 0.4\nstretch_share = 0.5", OOZE_BACKEND_CPU);
    auto heard = listen(play, 200);
    ASSERT_EQ(heard[OOZE_EVENT_REACHED].size(), 5U);
    ASSERT_EQ(heard[OOZE_EVENT_PULLED].size(), 5U);
    for (int stride = 0; stride < 5; ++stride) {
        EXPECT_NEAR(heard[OOZE_EVENT_REACHED][stride].step, 24 * stride + 12, 1);
        EXPECT_NEAR(heard[OOZE_EVENT_PULLED][stride].step, 24 * stride + 24, 1);
        EXPECT_NEAR(heard[OOZE_EVENT_PULLED][stride].point[0], 0.4 * (stride + 1), 0.01);
    }
    ASSERT_EQ(heard[OOZE_EVENT_ARRIVED].size(), 1U);
    EXPECT_NEAR(heard[OOZE_EVENT_ARRIVED][0].step, 120, 2);

    Play walled("[[collider]]\nbox = [2, 3, 2]\nposition = [2, 1.5, 0]\n[[crawler]]\nname = 'a'\ntarget = [2, 3, 0]",
                OOZE_BACKEND_CPU);
    EXPECT_EQ(listen(walled, 300)[OOZE_EVENT_BLOCKED].size(), 1U);
}

TEST_P(Growing, goo_takes_the_volume_that_it_is_given_and_stays_calm) {
    SKIP_ON_SOFTWARE_GPU();
    Play play(fmt::format("world = {{cell_size = {}}}\n[[collider]]\nbox = [0.01, 2, 9]\nposition = [0.3, 1, "
                          "0]\n[[goo]]\nname = 'a'\nposition = [0, 0.2, 0]",
                          cell_for(0.05, is_full_size() ? 16'000 : 5000)),
              GetParam());
    OozeWorld* world = play.simulation.world();
    const OozeGooId goo = play.simulation.goo_id(0);
    play.step(30);
    double volume = 0.05;
    for (const auto& [each, times] : {std::pair{0.04f, 1}, {-0.06f, 1}, {4e-6f, 1000}}) {
        for (int i = 0; i < times; ++i) stage::check(ooze_goo_grow(world, goo, each));
        volume += double(each) * times;
        EXPECT_NEAR(play.simulation.goo(0).mass, 1000 * volume, 0.02);
        for (int step = 0; step < 60; ++step) {
            play.step(1);
            ASSERT_LT(length(play.velocity()), 1.2);
        }
        EXPECT_NEAR(play.volume(), volume, 0.1 * volume);
        EXPECT_LT(play.high().x, 0.3) << "none has grown through the wall";
        EXPECT_GT(play.low().y, 0);
    }
    EXPECT_EQ(ooze_goo_grow(world, goo, -1), OOZE_BAD_ARGUMENT);
    EXPECT_THAT(ooze_last_error(), testing::HasSubstr("must be from -0.03"));
}

} // namespace
