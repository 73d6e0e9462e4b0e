// The mold: holding a shape, changing it, getting it back, and never moving the body.
#include "support/hero.h"

namespace {

using namespace test;

SUITE_ON_EACH_BACKEND(ImplicitShape);

constexpr std::array kShapes = {"blob", "cube", "donut", "pill", "star"};
const std::string kAwake = "world = {sleep = false}\n";

double nearest_to_axis(const Play& play) {
    double nearest = 1e30;
    const dvec3 center = play.center();
    for (const dvec3& p : play.positions()) nearest = std::min(nearest, std::hypot(p.x - center.x, p.z - center.z));
    return nearest;
}

HERO_TEST(ImplicitShape, each_of_the_five_stands_under_gravity_and_plain_goo_does_not) {
    for (size_t shape = 0; shape < kShapes.size(); ++shape) {
        Play play(kAwake + hero(fmt::format("shape = '{}'\nposition = [0, 0.2, 0]", kShapes[shape])), backend);
        play.step(full_size() ? 300 : 60);
        const double share = fit(play, solid_of(OozeShape(shape)), Pose::kUpright);
        fmt::print("{}: {:.3f}\n", kShapes[shape], share);
        EXPECT_GE(share, 0.9) << kShapes[shape];
    }
    Play plain(hero("shape = 'cube'\nhold = 0\nposition = [0, 0.2, 0]"), backend);
    plain.step(90);
    EXPECT_LT(fit(plain, solid_of(OOZE_SHAPE_CUBE)), 0.8);
}

HERO_TEST(ImplicitShape, closed_meshes_stand_and_can_be_morphed_into) {
    SKIP_WITHOUT_DATA();
    for (const char* name : {"spot.obj", "torus.obj", "koala.obj", "pudding.glb", "pudding.obj", "slime.fbx"}) {
        if (!full_size() && name != std::string("spot.obj") && name != std::string("slime.fbx")) continue;
        const std::string file = (data_folder() / "meshes" / name).string();
        const Solid solid = solid_of(stage::import_mesh(file));
        Play morphed(kAwake + hero() + event(0, fmt::format("morph = '{}'", file)), backend);
        morphed.step(90);
        const double share = fit(morphed, solid, Pose::kUpright);
        fmt::print("{}: {:.3f}\n", name, share);
        EXPECT_GE(share, 0.9) << name;
        if (!full_size()) continue;
        Play standing(kAwake + hero(fmt::format("shape = '{}'\nposition = [0, 0.35, 0]", file)), backend);
        standing.step(300);
        EXPECT_GE(fit(standing, solid, Pose::kUpright), 0.9) << name;
    }
}

HERO_TEST(ImplicitShape, an_open_concave_mesh_is_a_mold_too) {
    // An L of two boxes with no bottoms.
    std::string obj;
    for (const auto& [size, first] : {std::pair(dvec3(3, 1, 1), 0), std::pair(dvec3(1, 1, 3), 8)}) {
        for (int i = 0; i < 8; ++i)
            obj += fmt::format("v {} {} {}\n", (i & 1) * size.x, (i >> 1 & 1) * size.y, (i >> 2) * size.z);
        for (const auto& f : {std::array{1, 3, 4, 2}, {5, 6, 8, 7}, {1, 5, 7, 3}, {2, 4, 8, 6}, {3, 7, 8, 4}})
            obj += fmt::format("f {} {} {} {}\n", first + f[0], first + f[1], first + f[2], first + f[3]);
    }
    const TempFolder folder;
    Play play(hero() + event(0, fmt::format("morph = '{}'", folder.write("l.obj", obj).string())), backend);
    play.step(90);
    const auto l_shape = [scale = std::cbrt(5.0)](dvec3 point) {
        const dvec3 p = point * scale + dvec3(1.1, 0.5, 1.1);
        return std::min(distance(p, clamp(p, dvec3(0), dvec3(3, 1, 1))),
                        distance(p, clamp(p, dvec3(0), dvec3(1, 1, 3)))) /
               scale;
    };
    EXPECT_GE(fit(play, l_shape, Pose::kUpright), 0.9);
    EXPECT_LT(fit(play, solid_of(OOZE_SHAPE_BLOB)), 0.7);
}

HERO_TEST(ImplicitShape, a_morph_takes_at_most_a_second_and_a_half_and_keeps_the_volume) {
    Play play(hero(), backend);
    play.step(40);
    // At full size, every shape into every other.
    const std::vector<int> tour =
        full_size() ? std::vector{1, 2, 3, 4, 0, 2, 4, 1, 3, 0, 3, 1, 4, 2, 0, 4, 3, 2, 1, 0} : std::vector{1, 2, 4};
    for (const int shape : tour) {
        const double before = play.volume();
        ooze_goo_morph(play.simulation.world(), play.simulation.goo_id(0), shape, 0);
        for (int frame = 0; frame < 90; frame += 3) {
            play.step(3);
            ASSERT_NEAR(play.volume() / before, 1, 0.03) << kShapes[shape] << ", frame " << frame;
        }
        EXPECT_GE(fit(play, solid_of(OozeShape(shape)), Pose::kUpright), 0.9) << kShapes[shape];
        if (shape != OOZE_SHAPE_DONUT) continue;
        // A torus whose ring is twice its tube has a hole as wide as the tube.
        const double hole = std::cbrt(0.05 / (4 * std::pow(glm::pi<double>(), 2)));
        EXPECT_GT(nearest_to_axis(play), hole / 2) << "the hole is open";
        EXPECT_NEAR(distance_to_surface(play, play.center()), hole, play.cell());
    }
}

HERO_TEST(ImplicitShape, morphs_that_interrupt_each_other_stay_smooth_in_any_material) {
    for (const char* material : {"jelly", "water", "putty"}) {
        std::string events;
        for (int i = 0; i < 6; ++i) events += event(0.3 + 0.2 * i, fmt::format("morph = '{}'", kShapes[(i + 2) % 5]));
        Play play(hero(fmt::format("hold = 1\nmaterial = '{}'", material)) + events, backend);
        play.step(18);
        const double before = play.volume();
        for (int frame = 0; frame < 150; frame += 5) {
            play.step(5);
            ASSERT_NEAR(play.volume() / before, 1, 0.03) << material << ", frame " << frame;
            ASSERT_LT(length(play.velocity()), 0.8) << material;
        }
        EXPECT_GE(fit(play, solid_of(OOZE_SHAPE_DONUT)), 0.9) << material;
        if (!full_size()) break;
    }
}

HERO_TEST(ImplicitShape, is_back_two_seconds_after_a_splat) {
    Play play(hero("shape = 'cube'\nposition = [0, 0.4, 0]\nvelocity = [0, -10, 0]"), backend);
    double worst = 1;
    for (int frame = 0; frame < 6; ++frame) {
        play.step(1);
        worst = std::min(worst, fit(play, solid_of(OOZE_SHAPE_CUBE)));
    }
    EXPECT_LT(worst, 0.7) << "it was a splat";
    play.step(116);
    EXPECT_GE(fit(play, solid_of(OOZE_SHAPE_CUBE)), 0.9);
    EXPECT_NEAR(play.volume() / 0.05, 1, 0.04);
}

HERO_TEST(ImplicitShape, is_back_two_seconds_after_stirring) {
    Play play("world = {bounds = [[-0.3, 0, -0.3], [0.3, 2, 0.3]]}\n" +
                  box({0.07, 1, 0.07}, {0.25, 0.5, 0}, "friction = 2") +
                  hero("shape = 'cube'\nposition = [0, 0.19, 0]"),
              backend);
    const std::vector<dvec3> start = play.positions();
    const glm::vec3 no_spin(0);
    const int frames = full_size() ? 3600 : 300;
    for (int frame = 0; frame < frames; ++frame) {
        const double t = frame / 60.0;
        const glm::vec3 velocity = dvec3(-0.25 * 5 * std::sin(5 * t), 0, 0.22 * 3.7 * std::cos(3.7 * t));
        ooze_collider_set_motion(play.simulation.world(), play.simulation.collider_id(0), &velocity.x, &no_spin.x);
        play.step(1);
    }
    ooze_collider_destroy(play.simulation.world(), play.simulation.collider_id(0));
    play.step(120);
    const std::vector<dvec3> end = play.positions();
    double parted = 0;
    for (size_t i = 1; i < end.size(); ++i)
        parted += distance(end[i], end[i - 1]) - distance(start[i], start[i - 1]) > play.cell() ? 1 : 0;
    const double share = fit(play, solid_of(OOZE_SHAPE_CUBE));
    fmt::print("{:.2f} of neighbours parted; fit {:.3f}, volume {:.3f}\n", parted / double(end.size()), share,
               play.volume() / 0.05);
    EXPECT_GT(parted / double(end.size()), full_size() ? 0.5 : 0.1) << "it was mixed";
    EXPECT_GE(share, 0.9);
    EXPECT_NEAR(play.volume() / 0.05, 1, 0.06);
}

HERO_TEST(ImplicitShape, a_poke_dents_it_and_heals) {
    Play play(hero() + event(1, "poke = [0, 0.36, 0]"), backend);
    const auto top = [&] {
        double highest = 0;
        for (const dvec3& p : play.positions())
            highest = std::hypot(p.x, p.z) < 0.03 ? std::max(highest, p.y) : highest;
        return highest;
    };
    play.step(60);
    ASSERT_TRUE(play.simulation.goo(0).grounded);
    const double before = top();
    play.step(10);
    EXPECT_LT(top(), before - 0.15 * kBlobHeight);
    play.step(110);
    EXPECT_NEAR(top(), before, 0.5 * play.cell());
}

HERO_TEST(ImplicitShape, a_body_left_alone_does_not_drift) {
    for (const char* shape : {"star", "blob", "cube", "donut", "pill"}) {
        Play play(kAwake + hero(fmt::format("shape = '{}'\nposition = [0, 0.2, 0]", shape)), backend);
        const int seconds = full_size() ? 30 : 5;
        play.step(60 * seconds);
        const dvec3 size = play.high() - play.low();
        const double drift = std::hypot(play.center().x, play.center().z) / std::min(size.x, size.z);
        fmt::print("{}: {:.4f} of its width\n", shape, drift);
        EXPECT_LT(drift, 0.02) << shape;
        if (!full_size()) break;
    }
}

HERO_TEST(ImplicitShape, the_centre_of_a_morphing_body_follows_the_parabola) {
    Play play("world = {floor = false}\n" + hero("eyes = true\nposition = [0, 0, 0]\nvelocity = [2, 3, -1]") +
                  event(0, "morph = 'star'") + event(0.4, "morph = 'donut'"),
              backend);
    for (int frame = 10; frame <= 70; frame += 10) {
        play.step(10);
        const double t = frame / 60.0, fall = 9.81 * t * t / 2;
        EXPECT_LT(distance(play.center(), dvec3(2, 3, -1) * t - dvec3(0, fall, 0)), 0.01 * fall) << frame;
    }
}

HERO_TEST(ImplicitShape, a_weightless_body_keeps_its_spin) {
    // Two cubes clip each other, and each flies off turning, with no string between the two.
    Play play("world = {floor = false, gravity = [0, 0, 0]}\n" +
                  hero("shape = 'cube'\nposition = [-0.3, 0.13, 0]\nvelocity = [1, 0, 0]\nstringiness = 0") +
                  "[[goo]]\nname = 'other'\nshape = 'cube'\nposition = [0.3, -0.13, 0]\nvelocity = [-1, 0, "
                  "0]\nstringiness = 0",
              backend);
    const auto spin = [&] {
        const glm::dquat before = orientation_of(play);
        play.step(40);
        return 2 * std::acos(std::abs(dot(before, orientation_of(play)))) * 1.5;
    };
    play.step(60);
    const double first = spin();
    const dvec3 velocity = play.velocity();
    play.step(20);
    EXPECT_GT(first, 1);
    EXPECT_NEAR(spin() / first, 1, 0.03);
    EXPECT_LT(distance(play.velocity(), velocity), 0.005);
    EXPECT_GE(fit(play, solid_of(OOZE_SHAPE_CUBE)), 0.97) << "its mold turns with it";
}

HERO_TEST(ImplicitShape, a_lighter_hold_sags_further) {
    double taller = 1;
    for (const double hold : {2.0, 1.0, 0.5, 0.2, 0.0}) {
        Play play(hero(fmt::format("shape = 'sphere'\nposition = [0, 0.24, 0]\nhold = {}", hold)), backend);
        play.step(100);
        EXPECT_LT(play.center().y, std::exchange(taller, play.center().y)) << hold;
        EXPECT_LT(length(play.velocity()), 0.05) << hold;
    }
}

} // namespace
