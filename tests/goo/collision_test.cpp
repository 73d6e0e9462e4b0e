#include "support/play.h"

namespace {

using namespace test;

SUITE_ON_EACH_BACKEND(Collision);

/// A mesh file for a scene, from the lines of an OBJ.
class Sheet {
public:
    explicit Sheet(const std::string& obj) : path_(folder_.write("sheet.obj", obj).string()) {}
    std::string key() const { return fmt::format("mesh = '{}'", path_); }

private:
    TempFolder folder_;
    std::string path_;
};

constexpr const char* kWall = "v 0 -9 -9\nv 0 9 -9\nv 0 9 9\nv 0 -9 9\nf 1 2 3 4\n";
constexpr const char* kGround = "v -9 0 -9\nv -9 0 9\nv 9 0 9\nv 9 0 -9\nf 1 2 3 4\n";

/// A small body in cells of 1/64 m, which a software driver can afford.
std::string small_goo(const std::string& keys) {
    return "[[goo]]\nname = 'goo'\nhold = 0\nshape = 'sphere'\nvolume = 0.001\nbulk_modulus = 4e4\n" + keys + "\n";
}
constexpr const char* kSmallWorld = "[world]\ncell_size = 0.015625\n";

TEST_P(Collision, goo_thrown_at_20_metres_a_second_stays_on_its_side_of_a_wall_of_no_thickness) {
    const Sheet wall(kWall);
    const double volume = 0.0244, cell = cell_for(volume, is_full_size() ? 51'200 : is_software() ? 700 : 8000);
    for (const std::string& shape : {wall.key(), std::string("box = [0, 18, 18]")}) {
        for (const int side : {-1, 1}) {
            Play play(fmt::format(
                          "world = {{cell_size = {}, floor = false}}\n[[collider]]\n{}\nposition = [0.004, 0, 0]\n"
                          "[[goo]]\nname = 'goo'\nhold = 0\nvolume = {}\nposition = [{}, 0, 0]\nvelocity = [{}, 0, 0]",
                          cell, shape, volume, 0.4 * side, -20 * side),
                      GetParam());
            for (int frame = 0; frame < (is_full_size() ? 30 : 4); ++frame) {
                play.step(1);
                ASSERT_GT(side * ((side > 0 ? play.low().x : play.high().x) - 0.004), 0)
                    << shape << ", frame " << frame;
            }
            EXPECT_TRUE(play.is_finite());
            EXPECT_GT(side * play.velocity().x, -1) << "it has stopped";
            EXPECT_EQ(play.simulation.stats().stalled_steps, 0);
        }
    }
}

TEST_P(Collision, nothing_leaks_from_a_tray_of_thin_walls) {
    SKIP_IN_A_QUICK_SOFTWARE_RUN();
    const double cell = cell_for(0.05, is_full_size() ? 16'000 : is_software() ? 800 : 4000), thick = cell / 4;
    const Sheet ground(kGround);
    for (const std::string& floor : {fmt::format("box = [1, {}, 1]", thick), ground.key()}) {
        std::string scene = fmt::format("world = {{cell_size = {}, floor = false}}\n[[collider]]\n{}\n", cell, floor);
        for (const double side : {-0.5, 0.5}) {
            scene += fmt::format(
                "[[collider]]\nbox = [{0}, 4, 1]\nposition = [{1}, 2, 0]\n[[collider]]\nbox = [1, 4, {0}]\nposition = "
                "[0, 2, {1}]\n",
                thick, side);
        }
        Play play(scene + "[[goo]]\nname = 'goo'\nhold = 0\nmaterial = 'water'\nposition = [0.1, 1, 0]", GetParam());
        play.step(is_full_size() ? 600 : 60);
        EXPECT_GT(play.low().y, 0) << floor;
        EXPECT_LT(std::max({-play.low().x, -play.low().z, play.high().x, play.high().z}), 0.5) << floor;
        EXPECT_GT(play.high().x - play.low().x, 0.8) << "it has spread to the walls";
    }
}

TEST_P(Collision, goo_rests_on_the_ground_wherever_that_lies_between_the_nodes) {
    SKIP_IN_A_QUICK_SOFTWARE_RUN();
    const Sheet ground(kGround);
    for (const double offset : is_software() ? std::vector{0.55} : std::vector{0.0, 0.2, 0.3, 0.55, 0.8}) {
        const double height = offset / 64;
        Play play(fmt::format("{}floor = false\n[[collider]]\n{}\nposition = [0, {}, 0]\n", kSmallWorld, ground.key(),
                              height) +
                      small_goo("position = [0, 0.12, 0]"),
                  GetParam());
        EXPECT_FALSE(play.simulation.goo(0).grounded);
        play.step(40);
        EXPECT_GT(play.low().y, height) << offset;
        EXPECT_LT(play.low().y, height + 0.5 * play.cell()) << offset;
        EXPECT_TRUE(play.simulation.goo(0).grounded) << offset;
    }
}

TEST_P(Collision, a_solid_that_lands_on_a_flat_face_settles_onto_the_floor) {
    SKIP_IN_A_QUICK_SOFTWARE_RUN();
    Play play(std::string(kSmallWorld) +
                  "[[goo]]\nname = 'goo'\nhold = 0\nshape = 'cube'\nmaterial = 'putty'\nvolume = 0.002\nposition = [0, "
                  "0.1, 0]",
              GetParam());
    play.step(120);
    double lowest = 1;
    for (const dvec3& p : play.positions()) {
        if (std::hypot(p.x, p.z) < 2 * play.cell()) lowest = std::min(lowest, p.y);
    }
    EXPECT_NEAR(lowest / play.cell(), 0.25, 0.15) << "a particle's centre is a quarter of a cell from the surface";
}

TEST_P(Collision, goo_on_both_sides_of_a_sheet_keeps_to_its_own) {
    SKIP_IN_A_QUICK_SOFTWARE_RUN();
    const Sheet wall(kWall);
    Play play(fmt::format("{}gravity = [0, 0, 0]\nfloor = false\n[[collider]]\n{}\nposition = [0.005, 0, 0]\n",
                          kSmallWorld, wall.key()) +
                  "[[goo]]\nname = 'goo'\nhold = 0\nshape = 'pill'\nvolume = 0.002\nposition = [0, 0, 0]\nvelocity = "
                  "[2, 0, 0]",
              GetParam());
    const std::vector<dvec3> before = play.positions();
    const double low = play.low().x;
    play.step(8);
    const std::vector<dvec3> after = play.positions();
    for (size_t i = 0; i < before.size(); ++i) {
        if (std::abs(before[i].x - 0.005) > 1e-5) {
            ASSERT_EQ(before[i].x < 0.005, after[i].x < 0.005) << i;
        }
    }
    EXPECT_GT(play.low().x, low + play.cell()) << "the near half was driven into the sheet";
}

TEST_P(Collision, goo_keeps_out_of_a_sphere_and_inside_the_bounds) {
    SKIP_IN_A_QUICK_SOFTWARE_RUN();
    Play play(std::string(kSmallWorld) +
                  "floor = false\nbounds = [[-0.11, -0.1, -0.1], [0.11, 1, 0.1]]\n[[collider]]\nsphere = 0.07\n" +
                  small_goo("material = 'water'\nposition = [0.01, 0.2, 0]\nvelocity = [0, -2, 0]"),
              GetParam());
    for (int i = 0; i < 6; ++i) {
        play.step(5);
        for (const dvec3& p : play.positions()) {
            ASSERT_GT(length(p), 0.07);
            ASSERT_TRUE(std::abs(p.x) < 0.11 && p.y > -0.1 && std::abs(p.z) < 0.1);
        }
    }
    EXPECT_LT(play.low().y, -0.09);
}

TEST_P(Collision, a_moving_platform_carries_goo) {
    SKIP_IN_A_QUICK_SOFTWARE_RUN();
    const Sheet ground(kGround);
    Play play(fmt::format("{}floor = false\n[[collider]]\n{}\nvelocity = [0.4, 0.3, 0]\nfriction = 1\n", kSmallWorld,
                          ground.key()) +
                  small_goo("material = 'putty'\nposition = [0, 0.07, 0]\nyield_stress = 150"),
              GetParam());
    play.step(45);
    EXPECT_LT(distance(play.velocity(), dvec3(0.4, 0.3, 0)), 0.03);
    EXPECT_NEAR(play.low().y, 0.3 * 0.75 + 0.3 * play.cell(), 0.3 * play.cell());
}

TEST_P(Collision, a_fast_thin_paddle_cannot_jump_over_goo) {
    const Sheet wall(kWall);
    Play play(
        fmt::format(
            "{}floor = false\ngravity = [0, 0, 0]\n[[collider]]\n{}\nposition = [-0.15, 0, 0]\nvelocity = [6, 0, 0]\n",
            kSmallWorld, wall.key()) +
            small_goo("position = [0, 0, 0]"),
        GetParam());
    play.step(5);
    EXPECT_GT(play.low().x, -0.15 + 6 * 5 / 60.0);
    EXPECT_GT(play.velocity().x, 5.9);
}

TEST_P(Collision, a_turntable_spins_goo) {
    SKIP_IN_A_QUICK_SOFTWARE_RUN();
    Play play(std::string(kSmallWorld) +
                  "floor = false\n[[collider]]\nbox = [1, 0.1, 1]\nposition = [0, -0.05, 0]\nspin = [0, 90, "
                  "0]\nfriction = 1\n" +
                  small_goo("position = [0, 0.065, 0]"),
              GetParam());
    play.step(40);
    double moment = 0, inertia = 0;
    for (const OozeParticle& p : play.particles()) {
        moment += p.position[2] * p.velocity[0] - p.position[0] * p.velocity[2];
        inertia += p.position[0] * p.position[0] + p.position[2] * p.position[2];
    }
    EXPECT_NEAR(glm::degrees(moment / inertia), 90, 5);
}

TEST_P(Collision, adhesion_holds_goo_to_a_ceiling_only_if_it_bears_the_weight) {
    SKIP_IN_A_QUICK_SOFTWARE_RUN();
    // A cube of 0.1 m pulls with 981 Pa.
    const auto top_after = [&](double adhesion) {
        Play play(fmt::format("{}floor = false\n[[collider]]\nbox = [1, 1, 1]\nposition = [0, 0.5, 0]\nadhesion = "
                              "{}\n[[goo]]\nname = 'goo'\nhold = 0\n"
                              "shape = 'cube'\nmaterial = 'jelly'\nbulk_modulus = 4e4\nshear_modulus = 2e4\nvolume = "
                              "0.001\nposition = [0, -0.0505, 0]",
                              kSmallWorld, adhesion),
                  GetParam());
        play.step(20);
        return play.high().y;
    };
    EXPECT_GT(top_after(3000), -0.01);
    EXPECT_LT(top_after(300), -0.2);
}

TEST_P(Collision, goo_that_starts_half_under_the_floor_climbs_out) {
    SKIP_IN_A_QUICK_SOFTWARE_RUN();
    Play play(kSmallWorld + small_goo("position = [0, 0, 0]"), GetParam());
    play.step(30);
    EXPECT_GT(play.low().y, 0);
    EXPECT_LT(play.high().y, 0.3);
}

TEST_P(Collision, a_shaken_tank_keeps_its_level) {
    SKIP_ON_SOFTWARE_GPU();
    constexpr double kVolume = 0.5 * 0.5 * 0.25;
    std::string scene = "world = {floor = false}\n[[collider]]\nbox = [0.7, 0.1, 0.7]\nposition = [0, -0.05, 0]\n";
    for (const double side : {-0.3, 0.3}) {
        scene += fmt::format(
            "[[collider]]\nbox = [0.1, 2, 0.7]\nposition = [{0}, 1, 0]\n[[collider]]\nbox = [0.7, 2, 0.1]\nposition = "
            "[0, 1, {0}]\n",
            side);
    }
    Play play(scene + fmt::format("[[goo]]\nname = 'goo'\nhold = 0\nshape = 'cube'\nmaterial = 'water'\nvolume = "
                                  "{}\nposition = [0, 0.22, 0]",
                                  kVolume),
              GetParam());
    const auto shake = [&](double speed) {
        const float velocity[3] = {float(speed), 0, 0}, spin[3] = {};
        for (size_t i = 0; i < 5; ++i)
            stage::check(
                ooze_collider_set_motion(play.simulation.world(), play.simulation.collider_id(i), velocity, spin));
    };
    for (int frame = 0; frame < (is_full_size() ? 1800 : 180); ++frame) {
        shake(0.1 * glm::two_pi<double>() * std::cos(glm::two_pi<double>() * (frame + 0.5) / 60));
        play.step(1);
    }
    shake(0);
    play.step(is_full_size() ? 300 : 90);
    EXPECT_NEAR(play.volume() / kVolume, 1, 0.05);
}

} // namespace
