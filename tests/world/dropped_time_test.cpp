// Frames that are longer than max_steps steps, whose excess the world drops.
#include "support/art.h"
#include "support/jelly.h"

namespace {

using namespace test;

SUITE_ON_EACH_BACKEND(LongFrames);

/// A host that moves the first collider by ooze_collider_move_to() in every frame.
struct SpriteMover {
    void run(int frames, double seconds = 1.0 / 60) {
        for (int frame = 0; frame < frames; ++frame) {
            position += velocity * seconds;
            stage::check(ooze_collider_move_to(play.simulation.world(), play.simulation.collider_id(0), &position.x,
                                               nullptr, seconds));
            stage::check(ooze_world_step(play.simulation.world(), seconds));
            stage::check(ooze_world_sync(play.simulation.world()));
            if (after_each_frame) after_each_frame();
        }
    }
    /// Gently, so that nothing slides or hops.
    void speed_up_to(dvec3 wanted) {
        constexpr int kFrames = 60;
        for (int frame = 1; frame <= kFrames; ++frame) {
            velocity = wanted * (double(frame) / kFrames);
            run(1);
        }
        run(20);
    }

    const Play& play;
    dvec3 position{0}, velocity{0};
    std::function<void()> after_each_frame{};
};

TEST_P(LongFrames, goo_and_a_soft_cube_stay_on_a_lift) {
    SKIP_ON_SOFTWARE_GPU();
    for (const dvec3 velocity : {dvec3(0, 3, 0), dvec3(0, -3, 0), dvec3(2, 1, 0)}) {
        Jelly play(
            "world = {floor = false, cell_size = 0.05}\n[[collider]]\nbox = [4, 0.2, 4]\nposition = [0, 0, 0]\n"
            "[[goo]]\nname = 'goo'\nposition = [-0.8, 0.3, 0]\n" +
                soft("box = [0.3, 0.3, 0.3]\nposition = [0.8, 0.26, 0]"),
            {GetParam(), 0, GetParam() == OOZE_BACKEND_GPU ? &runner() : nullptr});
        SpriteMover lift{play};
        lift.speed_up_to(velocity);
        for (const double seconds : {0.1, 0.25, 2.0}) {
            const dvec3 goo = play.center() - lift.position;
            const dvec3 cube = play.middle() - lift.position;
            double goo_strayed = 0, cube_strayed = 0;
            lift.after_each_frame = [&] {
                goo_strayed = std::max(goo_strayed, distance(play.center() - lift.position, goo));
                cube_strayed = std::max(cube_strayed, distance(play.middle() - lift.position, cube));
            };
            lift.run(1, seconds);
            lift.run(40);
            EXPECT_LT(goo_strayed, 0.05) << text_of(velocity) << " m/s, " << seconds << " s";
            EXPECT_LT(cube_strayed, 0.05) << text_of(velocity) << " m/s, " << seconds << " s";
        }
    }
}

TEST_P(LongFrames, a_wall_pushes_goo_along_at_its_own_speed) {
    SKIP_ON_SOFTWARE_GPU();
    Play play(
        "world = {cell_size = 0.05}\n[[collider]]\nbox = [0.2, 1, 3]\nposition = [0, 0.5, 0]\n"
        "[[goo]]\nname = 'goo'\nposition = [0.45, 0.19, 0]",
        GetParam());
    SpriteMover wall{play, {0, 0.5, 0}};
    wall.speed_up_to({2, 0, 0});
    wall.after_each_frame = [&] {
        EXPECT_LT(length(play.velocity()), 2.5);
        EXPECT_NEAR(play.center().x - wall.position.x, 0.3, 0.15);
    };
    wall.run(1, 0.5);
    wall.run(30);
}

TEST(LongFrame, crawlers_and_sprites_ride_a_platform_through_it) {
    const TempFolder folder;
    Chase chase("world = {floor = false}\n[[collider]]\nbox = [4, 0.2, 4]\nposition = [0, 0, 0]\n" +
                crawler("position = [1, 0.1, 0]") +
                fmt::format("[[sprite]]\nname = 'sprite'\nimage = '{}'\nposition = [-1, 1, 0]\nfalls = true",
                            save_art(folder, "a.png", draw_art({16, 16}, disc(0.9f, 16)))));
    chase.step(120);
    const dvec3 sprite = chase.simulation.extent_of("sprite").center;
    SpriteMover platform{chase};
    platform.speed_up_to({2, 1, 0});
    platform.run(1, 0.5);
    platform.run(30);
    EXPECT_LT(distance(chase.root() - platform.position, dvec3(1, 0.1, 0)), 0.05);
    EXPECT_LT(distance(chase.simulation.extent_of("sprite").center - platform.position, sprite), 0.1);
}

TEST(LongFrame, a_pressure_plate_reports_goos_weight_for_all_of_it) {
    constexpr double kSeconds = 0.25;
    Play play(
        "world = {floor = false, cell_size = 0.05, sleep = false}\n[[collider]]\nbox = [2, 0.2, 2]\n"
        "position = [0, -0.1, 0]\n[[goo]]\nname = 'goo'\nposition = [0, 0.19, 0]",
        OOZE_BACKEND_CPU);
    play.step(120);
    stage::check(ooze_world_step(play.simulation.world(), kSeconds));
    const double expected = play.simulation.goo(0).mass * 9.81 * kSeconds;
    EXPECT_NEAR(play.simulation.collider(0).impulse[1], -expected, 0.03 * expected);
}

} // namespace
