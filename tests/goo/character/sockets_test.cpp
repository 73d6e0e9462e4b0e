// Eyes, and the sockets that they ride.
#include "support/hero.h"

namespace {

using namespace test;

SUITE_ON_EACH_BACKEND(Sockets);

dvec3 place_of(const Play& play, int socket) { return glm::make_vec3(play.simulation.socket(0, socket).position); }

HERO_TEST(Sockets, eyes_stay_on_the_surface_and_apart_through_splats_morphs_and_gaps) {
    Play play(box({0.3, 2, 2}, {1.125, 1, 1}, "rotation = [0, 90, 0]") +
                  box({0.3, 2, 2}, {-1.125, 1, 1}, "rotation = [0, 90, 0]") +
                  hero("eyes = true\nposition = [0, 0.5, 0]\nvelocity = [0, -8, 0]") + event(0.8, "morph = 'donut'") +
                  event(1.6, "morph = 'star'") + event(2.3, "morph = 'blob'") + event(2.8, "move = [0, 0, 1]"),
              backend);
    double furthest = 0;
    for (int frame = 1; frame <= 330; ++frame) {
        play.step(1);
        for (const int eye : {0, 1}) {
            const double off = distance_to_surface(play, place_of(play, eye)) / play.cell();
            furthest = std::max(furthest, off);
            EXPECT_LT(off, 0.5) << "frame " << frame;
        }
        ASSERT_GT((place_of(play, 0) - place_of(play, 1)).x, 0.15 * kBlobWidth) << "frame " << frame;
    }
    fmt::print("at most {:.2f} cells off the surface\n", furthest);
    EXPECT_GT(play.low().z, 1.15) << "it went through the gap";
}

HERO_TEST(Sockets, eyes_do_not_jitter_at_rest_or_on_the_move) {
    Play play("world = {sleep = false}\n" + hero("eyes = true") + event(2, "move = [1, 0, 0.3]"), backend);
    // The second difference of the place on the body, in cells.
    const auto jitter = [&] {
        std::vector<dvec3> places;
        double worst = 0;
        for (size_t frame = 0; frame < 60; ++frame) {
            play.step(1);
            places.push_back((place_of(play, 0) - play.center()) / play.cell());
            if (frame >= 2)
                worst = std::max(worst, length(places[frame] - 2.0 * places[frame - 1] + places[frame - 2]));
        }
        fmt::print("jitter {:.3f} cells\n", worst);
        return worst;
    };
    play.step(60);
    EXPECT_LT(jitter(), 0.02);
    play.step(40);
    EXPECT_LT(jitter(), 0.1);
}

HERO_TEST(Sockets, eyes_look_where_the_body_goes_and_blink_even_in_sleep) {
    Play play(hero("eyes = true") + event(0, "move = [-1, 0, 0]") + event(0, "turn = [0, 0, 1]") +
                  event(0.6, "move = [0, 0, 0]"),
              backend);
    play.step(36);
    EXPECT_LT(play.simulation.goo(0).gaze[0], -0.8);
    EXPECT_GT(place_of(play, 0).z - play.center().z, 0.25 * kBlobWidth) << "while it faces the way that it was told to";
    play.step(150);
    ASSERT_TRUE(play.simulation.goo(0).asleep);
    EXPECT_GT(play.simulation.goo(0).gaze[2], 0.95);
    int shut = 0;
    for (int frame = 0; frame < 1200; ++frame) {
        play.step(1);
        shut += play.simulation.goo(0).blink > 0.9 ? 1 : 0;
    }
    EXPECT_GT(shut, 8);
    EXPECT_LT(shut, 60);
}

HERO_TEST(Sockets, a_hat_sits_on_top_and_leans_with_the_body) {
    Play play(hero("shape = 'sphere'\nposition = [0, 0.22, 0]") + event(1, "move = [0, 0, 2]"), backend);
    const glm::vec3 top(0, 1, 0);
    int32_t hat = -1;
    stage::check(ooze_goo_add_socket(play.simulation.world(), play.simulation.goo_id(0), &top.x, &hat));
    const double radius = std::cbrt(0.05 * 3 / (4 * glm::pi<double>()));
    EXPECT_LT(distance(place_of(play, hat), dvec3(0, 0.22 + radius, 0)), 0.1 * play.cell()) << "before any step";
    play.step(60);
    EXPECT_LT(distance(place_of(play, hat), dvec3(0, play.high().y, 0)), 0.5 * play.cell());
    EXPECT_GT(play.simulation.socket(0, hat).normal[1], 0.99);
    play.step(60);
    EXPECT_GT(place_of(play, hat).z - play.center().z, 0.15 * radius);
}

} // namespace
