// The player, the hand, time, and the governor.
#include <gmock/gmock.h>

#include "support/art.h"
#include "support/sitting.h"

namespace {

using namespace test;
using namespace playground;

const std::string kFromTheFront = "[camera]\nposition = [0, 1, 4]\ntarget = [0, 0.3, 0]\n";

MousePicker::Ray ray_to(Sitting& sitting, dvec3 point) {
    const dvec3 eye = sitting.game.camera().eye();
    return {eye, normalize(point - eye)};
}

TEST(Camera, a_ray_through_a_place_in_the_picture_is_drawn_at_that_place) {
    for (const char* lens : {"fov = 50", "orthographic = 3"}) {
        Sitting sitting(kSmallHero + kFromTheFront + lens);
        stage::Camera& camera = sitting.game.camera();
        camera.orbit(1, 0.4);
        camera.zoom(0.5);
        const MousePicker::Ray ray = camera.ray({0.9, 0.2});
        const glm::dvec4 clip = camera.clip_from_eye() * glm::dvec4(ray.origin + 2.0 * ray.direction - camera.eye(), 1);
        EXPECT_LT(distance(glm::dvec2(clip) / clip.w, glm::dvec2(0.8, -0.6)), 1e-9) << lens;
    }
}

TEST(Camera, follows_a_prop_if_the_scene_says_so_until_the_player_drives) {
    Sitting sitting(
        kSmallHero +
        "[camera]\nfollow = 'lift'\n[[collider]]\nname = 'lift'\nposition = [9, 1, 0]\nvelocity = [0, 1, 0]");
    sitting.play(60);
    EXPECT_LT(distance(sitting.game.camera().target(), dvec3(9, 2, 0)), 0.2);
    sitting.play(60, {0.1f, 0});
    EXPECT_LT(distance(sitting.game.camera().target(), sitting.center("hero")), 0.2);
}

TEST(PlayerController, drives_away_from_the_camera_splits_and_merges) {
    Sitting sitting(kSmallHero + kFromTheFront);
    PlaygroundGame& game = sitting.game;
    game.camera().orbit(glm::half_pi<double>(), 0);
    sitting.play(40, {0, 1});
    EXPECT_LT(sitting.center("hero").x, -0.6);
    EXPECT_NEAR(sitting.center("hero").z, 0, 0.1);
    const uint32_t particles = sitting.simulation().goo(0).particle_count;
    game.player.split(sitting.simulation(), game.camera());
    sitting.play(30, {-1, 0});
    EXPECT_EQ(sitting.simulation().pieces().size(), 2U);
    game.player.merge(sitting.simulation());
    sitting.play(60);
    EXPECT_EQ(sitting.simulation().goo(0).particle_count, particles);
    EXPECT_THROW(game.player.merge(sitting.simulation()), stage::BadInput);
}

TEST(MousePicker, paints_goo_and_pinches_it) {
    Sitting sitting("[[goo]]\nname = 'hero'\nposition = [0, 0.17, 0]\n" + kFromTheFront);
    MousePicker& picker = sitting.game.picker;
    stage::Simulation& simulation = sitting.simulation();
    picker.press(simulation, ray_to(sitting, {0, 0.25, 0}), true);
    picker.release(simulation, "");
    const auto [least, most] =
        std::ranges::minmax(simulation.colors(0), {}, [](const OozeGooColor& color) { return color.absorption[1]; });
    EXPECT_GT(most.absorption[1], 10 * least.absorption[1]);

    picker.press(simulation, ray_to(sitting, {0, 0.3, 0}), true);
    for (int step = 1; step <= 30; ++step) {
        picker.drag(simulation, sitting.game.camera(), ray_to(sitting, {0, 0.3 + 0.02 * step, 0}));
        sitting.play(1);
    }
    EXPECT_GT(simulation.goo(0).max[1], 0.8);
    EXPECT_LT(simulation.goo(0).center[1], simulation.goo(0).max[1] - 0.35);
}

TEST(MousePicker, throws_goo_a_soft_body_a_prop_and_a_sprite) {
    const TempFolder art;
    const std::string image = save_art(art, "a.png", draw_art({16, 16}, disc(0.9f, 16)));
    for (const std::string& body :
         {std::string("[[goo]]\ncell_size = 0.07"), std::string("[[soft]]\nbox = [0.4, 0.4, 0.4]"),
          std::string("[[collider]]\nbox = [0.4, 0.4, 0.4]\nmass = 3"),
          "[[sprite]]\nheight = 0.4\nimage = '" + image + "'"}) {
        // The camera is outside the bounds, which must not hide anything from it.
        Sitting sitting("world = {bounds = [[-9, 0, -2], [9, 9, 2]]}\n" + kFromTheFront + body +
                        "\nname = 'it'\nposition = [0, 0.2, 0]");
        MousePicker& picker = sitting.game.picker;
        picker.press(sitting.simulation(), ray_to(sitting, {0, 0.2, 0}));
        for (int step = 1; step <= 30; ++step) {
            ASSERT_TRUE(picker.drag(sitting.simulation(), sitting.game.camera(),
                                    ray_to(sitting, dvec3(0, 0.2, 0) + dvec3(0.04, 0.03, 0) * double(step))))
                << body;
            sitting.play(1);
        }
        const dvec3 released = sitting.center("it");
        EXPECT_GT(released.y, 0.5) << body;
        picker.release(sitting.simulation(), "");
        sitting.play(60);
        EXPECT_GT(sitting.center("it").x, released.x + 0.6) << body;
        EXPECT_LT(sitting.center("it").y, 0.35) << body;
    }
}

TEST(MousePicker, a_click_on_the_ground_sends_a_crawler_there_and_one_on_it_calls_it_back) {
    Sitting sitting(kFromTheFront +
                    "[[crawler]]\nname = 'hunter'\nspeed = 2\n[[soft]]\nname = 'prey'\nposition = [-2, 0.25, 0]");
    const auto click = [&](dvec3 point) {
        sitting.game.picker.press(sitting.simulation(), ray_to(sitting, point));
        sitting.game.picker.release(sitting.simulation(), "prey");
        sitting.play(150);
        return glm::make_vec3(sitting.simulation().crawlers().state(0).root);
    };
    EXPECT_LT(distance(click({1, 0, -1}), dvec3(1, 0, -1)), 0.05);
    EXPECT_LT(distance(click(sitting.center("hunter")), dvec3(-2, 0, 0)), 0.8);
}

SUITE_ON_EACH_BACKEND(Rewinding);

TEST_P(Rewinding, a_run_goes_on_with_the_same_bytes_and_keeps_its_edits) {
    SKIP_IN_A_QUICK_SOFTWARE_RUN();
    Sitting sitting(
        kSmallHero +
            "velocity = [2, 2, 0]\n[[collider]]\nname = 'crate'\nbox = [0.3, 0.3, 0.3]\nposition = [0.7, 0.15, "
            "0]\nmass = 2",
        GetParam());
    sitting.play(40);
    const std::string particles = particle_bytes(sitting.simulation());
    const dvec3 crate = sitting.center("crate");
    sitting.game.player.split(sitting.simulation(), sitting.game.camera());
    sitting.set({"goo"}, "look", "'honey'");
    sitting.game.session.run().rewind(25);
    ASSERT_EQ(sitting.simulation().steps(), 12);
    EXPECT_EQ(sitting.simulation().pieces().size(), 1U);
    EXPECT_GT(sitting.simulation().goo(0).color[0], sitting.simulation().goo(0).color[2]);
    sitting.play(28);
    EXPECT_TRUE(particle_bytes(sitting.simulation()) == particles);
    EXPECT_EQ(sitting.center("crate"), crate);
}

TEST(Time, slow_motion_and_any_screen_cover_the_same_ground) {
    const std::string scene = kSmallHero + kFromTheFront +
                              "[[collider]]\nname = 'crate'\nbox = [0.3, 0.3, 0.3]\nposition = "
                              "[0.5, 0.15, 0]\nmass = 10\n"
                              "[[collider]]\nbox = [0.3, 0.3, 0.3]\nposition = [0, 0.15, 2]\nmass = 4\n[[soft]]\nname "
                              "= 'rider'\nbox = [0.25, 0.25, 0.25]\nmass = 3\nposition = [0, 0.43, 2]";
    Sitting whole(scene);
    whole.play(90, {1, 0});
    ASSERT_GT(whole.center("crate").x, 0.8);
    for (const auto& [rate, speed] : {std::pair(144, 1.0), {60, 0.25}, {20, 1.0}}) {
        Sitting sitting(scene);
        sitting.game.clock.speed = speed;
        int frames = 0;
        for (; sitting.simulation().steps() < 90; ++frames) sitting.game.advance(1.0 / rate, {1, 0});
        EXPECT_NEAR(frames * speed / rate, 1.5, 0.02) << rate;
        EXPECT_LT(distance(sitting.center("crate"), whole.center("crate")), 0.06) << rate;
        EXPECT_LT(distance(sitting.center("rider"), whole.center("rider")), 0.005) << rate;
    }
}

TEST(QualityGovernor, lowers_a_slow_machine_until_it_keeps_up_and_leaves_a_fast_one_alone) {
    constexpr stage::Size kWindow = {2560, 1440};
    for (const double slowness : {1.0, 30.0}) {
        QualityGovernor governor(true);
        QualityLimits quality = governor.first_guess();
        QualityGovernor::Frame frame{};
        for (int number = 0; number < 2000; ++number) {
            const double particles = quality.particles > 0 ? quality.particles : 16'000;
            const size_t pixels = quality.picture_for(kWindow).pixels();
            const double stall = number % 10 == 0 ? 1000 : 0;
            frame = {slowness * std::pow(particles / 16'000, 4.0 / 3), stall + slowness * 1e-6 * double(pixels),
                     particles, pixels, kWindow.pixels()};
            quality = governor.watch(frame, quality);
        }
        EXPECT_EQ(quality == QualityLimits{}, slowness == 1);
        EXPECT_LT(frame.goo_ms + frame.picture_ms, 35);
        EXPECT_GT(frame.goo_ms + frame.picture_ms, slowness == 1 ? 0 : 17);
    }
}

TEST(QualityGovernor, fewer_particles_keep_the_slimes_place_and_stay_out_of_the_scene) {
    Sitting sitting(kSmallHero);
    sitting.play(30, {1, 0});
    const dvec3 place = sitting.center("hero");
    sitting.game.session.set_quality({.particles = 500});
    EXPECT_NEAR(sitting.simulation().goo(0).particle_count, 500, 1);
    EXPECT_LT(distance(sitting.center("hero"), place), 0.06);
    EXPECT_TRUE(sitting.game.session.is_saved());
}

} // namespace
