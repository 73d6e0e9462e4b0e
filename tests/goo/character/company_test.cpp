// Characters among each other: contact, splits, merges, lost drops and sleep.
#include "support/hero.h"

namespace {

using namespace test;

SUITE_ON_EACH_BACKEND(Company);

const std::string kWeightless = "world = {gravity = [0, 0, 0], floor = false}\n";

std::string other(const std::string& keys) { return "[[goo]]\nname = 'other'\n" + keys + "\n"; }

/// The momentum of all the goo, and then its mass.
glm::dvec4 totals(const Play& play) {
    glm::dvec4 sum(0);
    for (size_t goo = 0; goo < play.scene.goo_names.size(); ++goo) {
        if (play.simulation.has_goo(goo)) sum += glm::dvec4(play.velocity(goo), 1) * play.simulation.goo(goo).mass;
    }
    return sum;
}

double radius_of(const Play& play, size_t goo) {
    double furthest = 0;
    const dvec3 center = play.center(goo);
    for (const dvec3& p : play.positions(goo)) furthest = std::max(furthest, distance(p, center));
    return furthest;
}

HERO_TEST(Company, bodies_thrown_at_each_other_part_again_with_their_own_goo_and_momentum) {
    for (const char* keys :
         {"", "material = 'honey'\nhold = 1\ndensity = 2000", "volume = 0.00625\ncell_size = 0.0146"}) {
        Play play(kWeightless + hero("position = [-0.4, 0, 0]\nvelocity = [5, 0, 0]") +
                      other(std::string(keys) + "\nposition = [0.4, 0.03, 0]\nvelocity = [-5, 0, 0]"),
                  backend);
        const dvec3 before = totals(play);
        play.step(50);
        EXPECT_LT(distance(dvec3(totals(play)), before), 0.02 * 5 * play.simulation.goo(1).mass) << keys;
        EXPECT_GT(play.velocity(1).x - play.velocity(0).x, 1) << keys;
        EXPECT_LT(play.high(0).x + 3 * play.cell(), play.low(1).x) << keys;
        for (const size_t goo : {0, 1})
            EXPECT_GE(fit(play, solid_of(OOZE_SHAPE_BLOB), Pose::kAsTurned, goo), 0.9) << keys;
    }
}

HERO_TEST(Company, one_stands_on_another_and_jumps_off_whatever_their_cells) {
    for (const char* cells : {"", "cell_size = 0.014"}) {
        Play play(hero("shape = 'cube'\nposition = [0, 0.19, 0]") +
                      other(std::string(cells) +
                            "\nshape = 'cube'\nvolume = 0.008\nmaterial = 'putty'\nhold = 1\nposition = [0, 0.52, 0]") +
                      event(2.5, "jump = 2.5", "other"),
                  backend);
        play.step(150);
        // Cubes of sides 0.37 and 0.2.
        EXPECT_NEAR(play.center(1).y - play.center(0).y, (0.37 + 0.2) / 2, play.cell()) << cells;
        EXPECT_LT(length(play.velocity(1)), 0.02) << cells;
        EXPECT_TRUE(play.simulation.goo(1).grounded) << cells;
        play.step(6);
        EXPECT_NEAR(play.velocity(1).y, 2.5 - 9.81 * 5.5 / 60, 0.1) << "it does not stick; " << cells;
    }
}

HERO_TEST(Company, one_slides_over_another) {
    Play play("world = {cell_size = 0.03}\n" + hero("shape = 'cube'\nvolume = 0.3\nposition = [0, 0.335, 0]") +
                  other("shape = 'cube'\nvolume = 0.008\nposition = [-0.2, 0.79, 0]") +
                  event(1, "impulse = [8, 0, 0]", "other"),
              backend);
    play.step(66);
    const double before = play.velocity(1).x;
    play.step(12);
    const double drag = (before - play.velocity(1).x) / 0.2 / 9.81;
    EXPECT_GT(drag, 0.2) << "their friction, to which ploughing through the soft body adds";
    EXPECT_LT(drag, 0.4);
}

HERO_TEST(Company, the_halves_of_three_splits_stay_playable_and_merge_back_with_all_the_mass) {
    const std::array<const char*, 4> names = {"hero", "half", "quarter", "eighth"};
    std::string events =
        event(0.3, "split = [-1, 0, 0]\ninto = 'half'") + event(1, "split = [0, 0, -1]\ninto = 'quarter'") +
        event(1.7, "split = [-1, 0, 0]\ninto = 'eighth'") + event(2.5, "move = [0.5, 0, 0]") + event(3.2, "jump = 2");
    for (size_t i = 1; i < names.size(); ++i) events += event(4, fmt::format("merge = '{}'", names[i]));
    Play play(hero("eyes = true") + events, backend);
    const double mass = totals(play).w;
    play.step(190);
    EXPECT_NEAR(totals(play).w, mass, 1e-12 * mass);
    EXPECT_NEAR(play.simulation.goo(0).mass / mass, 1.0 / 8, 1.0 / 80);
    EXPECT_GE(play.simulation.goo(0).particle_count, 4000U);
    EXPECT_LT(distance(play.velocity(), dvec3(0.5, 0, 0)), 0.05);
    for (size_t goo = 0; goo < names.size(); ++goo) {
        EXPECT_GE(fit(play, solid_of(OOZE_SHAPE_BLOB), Pose::kAsTurned, goo), 0.9) << names[goo];
        EXPECT_LT(distance_to_surface(play, glm::make_vec3(play.simulation.socket(goo, 1).position), goo),
                  0.5 * play.cell())
            << names[goo];
    }
    play.step(3);
    EXPECT_NEAR(play.velocity().y, 2, 0.15);
    play.step(60);
    EXPECT_TRUE(play.simulation.has_goo(3)) << "they have not touched yet";

    for (size_t goo = 1; goo < names.size(); ++goo) {
        for (int frame = 0; frame < 180 && play.simulation.has_goo(goo); ++frame) {
            const glm::vec3 toward = normalize(play.center(goo) - play.center());
            ooze_goo_move(play.simulation.world(), play.simulation.goo_id(0), &toward.x);
            play.step(1);
        }
    }
    const glm::vec3 stop(0);
    ooze_goo_move(play.simulation.world(), play.simulation.goo_id(0), &stop.x);
    play.step(90);
    EXPECT_NEAR(play.simulation.goo(0).particle_count, 18'000, 14'000);
    EXPECT_NEAR(totals(play).w, mass, 1e-12 * mass);
    EXPECT_GE(fit(play, solid_of(OOZE_SHAPE_BLOB)), 0.9);
    EXPECT_NEAR(play.volume() / 0.05, 1, 0.05);
}

HERO_TEST(Company, a_merge_of_unlike_goo_and_a_split_keep_mass_and_momentum) {
    for (const double cell : {0.017, 0.08}) {
        Play play(
            kWeightless + hero("position = [0, 0, 0]") +
                other(fmt::format(
                    "volume = 0.01\ncell_size = {}\ndensity = 3000\nposition = [0.5, 0, 0]\nvelocity = [-1, 0, 0]",
                    cell)) +
                event(0, "merge = 'other'") + event(1.5, "impulse = [0, 0, 40]") + event(1.5, "split = [0, 1, 1]"),
            backend);
        const glm::dvec4 before = totals(play);
        play.step(90);
        ASSERT_FALSE(play.simulation.has_goo(1));
        EXPECT_NEAR(totals(play).w, before.w, 1e-12 * before.w);
        EXPECT_NEAR(play.simulation.goo(0).particle_count, 19'200, 20) << "in the larger one's cells";
        EXPECT_NEAR(play.volume() / 0.06, 1, 0.04);
        EXPECT_GE(fit(play, solid_of(OOZE_SHAPE_BLOB)), 0.9);
        play.step(20);
        EXPECT_NEAR(totals(play).w, before.w, 1e-12 * before.w);
        EXPECT_LT(distance(totals(play), before + glm::dvec4(0, 0, 40, 0)), 0.02 * length(dvec3(before)));
    }
}

HERO_TEST(Company, nothing_merges_through_a_wall_and_a_merge_is_never_too_stiff) {
    Play play("world = {cell_size = 0.06, max_substeps = 30}\n" + box({0, 2, 4}, {0.13, 1, 0}) +
                  hero("volume = 0.005\nbulk_modulus = 1.7e6\nposition = [0, 0.08, 0]") +
                  other("density = 100\nbulk_modulus = 4e4\nshear_modulus = 2e3\nposition = [0.39, 0.17, 0]") +
                  event(0, "merge = 'other'"),
              backend);
    play.step(20);
    ASSERT_TRUE(play.simulation.has_goo(1));
    ooze_collider_destroy(play.simulation.world(), play.simulation.collider_id(0));
    play.step(60);
    ASSERT_FALSE(play.simulation.has_goo(1));
    EXPECT_LT(radius_of(play, 0), 0.65 * kBlobWidth);
}

HERO_TEST(Company, goo_that_falls_however_slowly_stays_awake) {
    Play play("world = {gravity = [0, -0.005, 0], cell_size = 0.06}\n" + hero("position = [0, 2, 0]"), backend);
    play.step(90);
    EXPECT_FALSE(play.simulation.goo(0).asleep);
    EXPECT_NEAR(play.velocity().y / -0.0075, 1, 0.15) << "at this speed, a GPU's fixed-point sums drag by a tenth";
}

HERO_TEST(Company, a_drop_that_is_cut_off_comes_home_even_from_behind_a_wall) {
    // A blade comes down on its edge. Either the blade leaves again, or the body does.
    for (const bool blade_stays : {false, true}) {
        Play play(box({0.07, 1, 6}, {-0.15, 0.9, 0}, "velocity = [0, -2, 0]") + hero(), backend);
        play.step(20);
        const glm::vec3 still(0), away(1.5, 0, 0);
        ooze_collider_set_motion(play.simulation.world(), play.simulation.collider_id(0), &still.x, &still.x);
        ooze_goo_move(play.simulation.world(), play.simulation.goo_id(0), &away.x);
        for (int frame = 0; frame < 90 && play.center().x <= 0.35; ++frame) play.step(1);
        ASSERT_LT(play.low().x, -0.17);
        ASSERT_GT(play.center().x, 0.3);
        if (!blade_stays) ooze_collider_destroy(play.simulation.world(), play.simulation.collider_id(0));
        if (!blade_stays) ooze_goo_move(play.simulation.world(), play.simulation.goo_id(0), &still.x);
        play.step(120);
        EXPECT_LT(radius_of(play, 0), 0.65 * kBlobWidth) << blade_stays;
        EXPECT_NEAR(play.volume() / 0.05, 1, 0.05) << blade_stays;
    }
}

HERO_TEST(Company, a_body_at_rest_sleeps_until_it_is_commanded_touched_or_undermined) {
    Play play(box({1, 0.2, 1}, {0, 0.1, 0}) + hero("position = [0, 0.37, 0]") + other("position = [3, 0.17, 0]"),
              backend);
    OozeWorld* world = play.simulation.world();
    const auto is_asleep = [&](size_t goo = 0) { return play.simulation.goo(goo).asleep != 0; };
    const auto falls_asleep = [&] {
        for (int frame = 0; frame < 240 && !(is_asleep(0) && is_asleep(1)); ++frame) play.step(1);
        return is_asleep(0) && is_asleep(1);
    };
    ASSERT_TRUE(falls_asleep());
    const std::string bytes = play.bytes();
    play.step(20);
    EXPECT_TRUE(play.bytes() == bytes);
    EXPECT_EQ(play.simulation.stats().substeps, 0);

    ooze_goo_jump(world, play.simulation.goo_id(0), 2);
    play.step(1);
    EXPECT_NEAR(play.velocity().y, 2, 0.15);
    EXPECT_TRUE(is_asleep(1));
    ASSERT_TRUE(falls_asleep());

    ooze_collider_destroy(world, play.simulation.collider_id(0));
    ASSERT_TRUE(is_asleep());
    play.step(20);
    EXPECT_LT(play.low().y, play.cell());
    EXPECT_TRUE(is_asleep(1));
    ASSERT_TRUE(falls_asleep());

    const dvec3 near(0.9, 0.2, 0);
    const glm::vec3 thrown(-5, 0, 0);
    ooze_goo_teleport(world, play.simulation.goo_id(1), &near.x, &thrown.x);
    play.step(20);
    EXPECT_LT(play.center().x, -0.1);
    EXPECT_GT(play.center(1).x - play.center().x, 0.8 * kBlobWidth);
}

HERO_TEST(Company, molded_goo_of_any_material_or_shape_comes_to_rest) {
    for (const char* keys : {"material = 'water'\nhold = 1", "material = 'honey'\nhold = 1",
                             "material = 'jelly'\nhold = 1", "hold = 2", "shape = 'star'"}) {
        Play play(hero(std::string(keys) + "\nposition = [0, 0.2, 0]"), backend);
        play.step(600);
        EXPECT_TRUE(play.simulation.goo(0).asleep) << keys;
    }
}

// Small enough for a software driver, and through every kernel.
TEST(Backends, agree_on_characters_that_walk_jump_morph_meet_split_and_sleep) {
    SKIP_IN_A_QUICK_RUN_IF(!test::has_hardware_gpu());
    const std::string soft = "bulk_modulus = 1e5\n";
    const std::string scene = "world = {cell_size = 0.07}\n" + hero(soft + "eyes = true") +
                              other(soft + "volume = 0.005\ncell_size = 0.04\nposition = [0.42, 0.08, 0]") +
                              "[[goo]]\nname = 'idler'\nvolume = 0.002\nhold = 0\nposition = [5, 9, 0]\n" + soft +
                              event(0, "gravity = [0, 0, 0]", "idler") + event(0.05, "move = [1, 0, 0]") +
                              event(0.1, "morph = 'cube'") + event(0.2, "poke = [0.1, 0.3, 0]") +
                              event(0.4, "jump = 2") + event(0.55, "split = [0, 0, 1]") +
                              event(0.62, "merge = 'hero-2'");
    Play cpu(scene, OOZE_BACKEND_CPU), gpu(scene, OOZE_BACKEND_GPU);
    for (int frame = 1; frame <= 42; ++frame) {
        cpu.step(1);
        gpu.step(1);
        if (cpu.simulation.has_goo(3) != gpu.simulation.has_goo(3)) continue; // the GPU sees a touch two steps late
        for (const size_t goo : {0, 1, 2})
            ASSERT_LT(distance(cpu.center(goo), gpu.center(goo)), 0.25 * cpu.cell()) << goo << ", frame " << frame;
        const auto eye = [](const Play& play) { return glm::make_vec3(play.simulation.socket(0, 0).position); };
        ASSERT_LT(distance(eye(cpu), eye(gpu)), 0.5 * cpu.cell()) << frame;
    }
    EXPECT_GT(gpu.center(1).x, 0.44) << "it was pushed";
    EXPECT_TRUE(gpu.simulation.goo(2).asleep);
    EXPECT_FALSE(gpu.simulation.has_goo(3));
}

HERO_TEST(Company, a_busy_scene_gives_the_same_bytes_on_any_threads_and_twice) {
    const std::string scene = "world = {cell_size = 0.04}\n" + hero("eyes = true") +
                              other("volume = 0.005\ncell_size = 0.02\nposition = [0.5, 0.08, 0]") +
                              event(0, "move = [1.5, 0, 0]") + event(0.1, "morph = 'star'") +
                              event(0.5, "split = [0, 0, 1]") + event(0.7, "merge = 'other'");
    Play one(scene, backend, 1), two(scene, backend, 2);
    one.step(60);
    two.step(60);
    EXPECT_TRUE(one.bytes() == two.bytes());
    EXPECT_EQ(one.simulation.socket(0, 0).position[0], two.simulation.socket(0, 0).position[0]);
}

} // namespace
