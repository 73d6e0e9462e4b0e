// One case for each feature of the goo solver, small enough for a software Vulkan driver.
#include "support/lab.h"
#include "support/small_scenes.h"

namespace {

using namespace test;

SUITE_ON_EACH_BACKEND(SmallGoo);

constexpr double kDensity = 1000;
constexpr double kStep = OOZE_STEP_SECONDS;
const MaterialParams kElastic = {kDensity, 1e4, 5e3, kNoYield, 0, 1, 0};

/// The period in seconds of a standing wave, whose velocity field is `mode`.
double period_of_mode(Lab& lab, const Vector<Particle>& start, const std::function<dvec3(dvec3)>& mode) {
    std::vector<double> amplitudes(20);
    for (double& amplitude : amplitudes) {
        lab.step();
        for (size_t index = 0; const Particle& particle : lab.particles())
            amplitude += dot(dvec3(velocity_of(particle)), mode(lattice_position(start[index++])));
    }
    return kStep * period_of(amplitudes);
}

/// A ball of 781 particles that holds no shape, in the cells of small_world().
std::string plain_ball(const std::string& keys) { return small_hero("hold = 0\nshape = 'sphere'\n" + keys); }

TEST_P(SmallGoo, a_pressure_wave_has_the_speed_of_sound) {
    constexpr int kHeight = 12;
    constexpr double kBulk = 2000;
    constexpr double kShear = 600;
    Vector<Particle> start = fill(ivec3(0), {2, kHeight, 2});
    const auto mode = [](dvec3 p) { return dvec3(0, 0.01 * std::cos(kPi * p.y / kHeight), 0); };
    set_flow(start, mode);
    Lab lab(GetParam(), dvec3(0));
    // Frictionless, adhesive walls make the column behave as an infinite slab.
    for (const int axis : {0, 2}) {
        lab.add_wall(dvec3(0), axis, -1, 0, 1e6);
        lab.add_wall(dvec3(2), axis, 1, 0, 1e6);
    }
    lab.add({kDensity, kBulk, kShear, kNoYield, 0, 1, 0}, start);
    const double speed = 2 * kHeight * kCell / period_of_mode(lab, start, mode);
    EXPECT_NEAR(speed / std::sqrt((kBulk + 4 * kShear / 3) / kDensity), 1, 0.05);
}

TEST_P(SmallGoo, a_torsion_wave_has_the_shear_wave_speed) {
    constexpr int kHeight = 12;
    constexpr double kShear = 2500;
    Vector<Particle> start = fill({-3, 0, -3}, {3, kHeight, 3}, [](dvec3 p) { return std::hypot(p.x, p.z) < 3; });
    const auto mode = [](dvec3 p) { return 0.004 * dvec3(p.z, 0, -p.x) * std::cos(kPi * p.y / kHeight); };
    set_flow(start, mode);
    Lab lab(GetParam(), dvec3(0));
    lab.add({kDensity, 2000, kShear, kNoYield, 0, 1, 0}, start);
    const double speed = 2 * kHeight * kCell / period_of_mode(lab, start, mode);
    EXPECT_NEAR(speed / std::sqrt(kShear / kDensity), 1, 0.08);
}

TEST(Backends, agree_on_a_shear_thinning_slump_above_the_yield_stress) {
    const auto height_after_slump = [](OozeBackend backend, double yield_stress) {
        Lab lab(backend, {0, -kGravity, 0});
        lab.add_wall(dvec3(0), 1, -1, 0.5);
        lab.add({kDensity, 1e4, 5e3, yield_stress, 20, 0.5, 0}, fill(ivec3(0), ivec3(4)), true);
        lab.step(12);
        return lab.motion().center.y / kCell;
    };
    const double slumped = height_after_slump(OOZE_BACKEND_CPU, 50);
    EXPECT_LT(slumped, 0.8 * height_after_slump(OOZE_BACKEND_CPU, kNoYield));
    EXPECT_NEAR(height_after_slump(OOZE_BACKEND_GPU, 50), slumped, 0.03);
}

TEST_P(SmallGoo, surface_tension_rounds_a_cube_and_keeps_its_momentum) {
    const dvec3 velocity(0.1, 0, 0.05);
    Vector<Particle> start = fill(ivec3(0), ivec3(5));
    set_flow(start, [&](dvec3 /*position*/) { return velocity; });
    Lab lab(GetParam(), dvec3(0));
    lab.add({kDensity, 1e4, 1e3, 0, 10, 1, 5}, start, true);
    lab.step(16);
    double furthest = 0;
    for (const Particle& particle : lab.particles())
        furthest = max(furthest, distance(lattice_position(particle), lab.motion().center / kCell));
    EXPECT_NEAR(furthest, radius_of(start), 0.4) << "the corners began at 3.9 cells";
    EXPECT_LT(distance(lab.motion().velocity, velocity), 0.01 * length(velocity));
}

TEST_P(SmallGoo, a_slab_follows_coulombs_law_of_friction) {
    constexpr double kFriction = 0.5;
    for (const double angle : {glm::radians(20.0), glm::radians(40.0)}) {
        Lab lab(GetParam(), kGravity * dvec3(std::sin(angle), -std::cos(angle), 0));
        lab.add_wall(dvec3(0), 1, -1, kFriction);
        lab.add(kElastic, fill(ivec3(0), {6, 2, 2}));
        lab.step(6);
        const double early = lab.motion().velocity.x;
        lab.step(6);
        const double expected = kGravity * max(std::sin(angle) - kFriction * std::cos(angle), 0.0);
        EXPECT_NEAR((lab.motion().velocity.x - early) / (6 * kStep), expected, 0.25) << angle;
    }
}

TEST_P(SmallGoo, adhesion_holds_a_block_only_if_it_exceeds_the_weight) {
    // The block is 3 cells high, and so pulls with 460 Pa.
    const auto drop_with = [](float adhesion) {
        Lab lab(GetParam(), {0, -kGravity, 0});
        lab.add_wall({0, 3, 0}, 1, 1, 0.5, adhesion);
        lab.add(kElastic, fill(ivec3(0), {4, 3, 4}));
        lab.step(8);
        return 1.5 * kCell - lab.motion().center.y;
    };
    EXPECT_LT(drop_with(2000), 0.25 * kCell);
    EXPECT_GT(drop_with(100), 0.7 * kGravity * std::pow(8 * kStep, 2) / 2);
}

TEST_P(SmallGoo, water_rests_on_a_mesh_between_walls_of_no_thickness) {
    const TempFolder folder;
    const auto ground = folder.write("ground.obj", "v -9 0.03 -9\nv -9 0.03 9\nv 9 0.03 9\nv 9 0.03 -9\nf 1 2 3 4\n");
    std::string scene = small_world("floor = false") + fmt::format("[[collider]]\nmesh = '{}'\n", ground.string());
    for (const double side : {-0.3, 0.3}) scene += box({0, 4, 1}, {side, 1, 0}) + box({1, 4, 0}, {0, 1, side});
    Play play(scene + plain_ball("material = 'water'\nposition = [0, 0.3, 0]"), GetParam());
    play.step(24);
    EXPECT_NEAR(play.low().y, 0.03 + 0.25 * play.cell(), 0.25 * play.cell());
    for (const double extent : {-play.low().x, -play.low().z, play.high().x, play.high().z})
        EXPECT_NEAR(extent, 0.3 - 0.5 * play.cell(), 0.5 * play.cell());
}

TEST_P(SmallGoo, stays_outside_a_sphere_and_inside_the_bounds) {
    Play play(small_world("floor = false, bounds = [[-0.3, -0.2, -0.3], [0.3, 2, 0.3]]") +
                  "[[collider]]\nsphere = 0.15\n" +
                  plain_ball("material = 'water'\nposition = [0, 0.4, 0]\nvelocity = [0, -2, 0]"),
              GetParam());
    for (int step = 0; step < 18; ++step) {
        play.step(1);
        for (const dvec3& p : play.positions()) {
            ASSERT_GT(length(p), 0.15);
            ASSERT_TRUE(std::abs(p.x) < 0.3 && p.y > -0.2 && std::abs(p.z) < 0.3);
        }
    }
    EXPECT_LT(play.low().y, -0.2 + play.cell());
}

TEST_P(SmallGoo, takes_the_velocity_and_spin_of_a_platform) {
    Play play(small_world("floor = false") +
                  box({3, 0.2, 3}, {0, -0.1, 0}, "velocity = [0.4, 0.2, 0]\nspin = [0, 45, 0]\nfriction = 1") +
                  small_hero("hold = 0\nshape = 'cube'\nmaterial = 'honey'\nposition = [0, 0.19, 0]"),
              GetParam());
    play.step(36);
    const dvec3 from_axis = play.center() - glm::make_vec3(play.simulation.collider(0).position);
    const dvec3 slip = play.velocity() - dvec3(0.4, 0.2, 0) - cross(dvec3(0, kPi / 4, 0), from_axis);
    EXPECT_LT(std::hypot(slip.x, slip.z), 0.05);
    EXPECT_NEAR(play.low().y, 0.2 * 36 * kStep + 0.25 * play.cell(), 0.25 * play.cell());
    double moment = 0;
    double inertia = 0;
    for (const OozeParticle& particle : play.particles()) {
        const dvec3 arm = glm::make_vec3(particle.position) - play.center();
        moment += arm.z * particle.velocity[0] - arm.x * particle.velocity[2];
        inertia += arm.x * arm.x + arm.z * arm.z;
    }
    EXPECT_NEAR(glm::degrees(moment / inertia), 45, 5);
}

TEST_P(SmallGoo, climbs_out_of_the_floor_and_keeps_its_volume) {
    Play play(small_world() + plain_ball("position = [0, 0.1, 0]\nstickiness = 0\nstringiness = 0"), GetParam());
    play.step(24);
    EXPECT_GT(play.low().y, 0);
    EXPECT_NEAR(play.volume() / 0.05, 1, 0.15);
}

TEST_P(SmallGoo, bodies_with_unlike_cells_collide_and_keep_their_momentum) {
    Play play(small_world(kNoGravity) + small_hero("position = [0, 0, 0]\nvelocity = [1, 0, 0]") +
                  small_goo("other", "volume = 0.01\ncell_size = 0.05\nposition = [0.45, 0, 0]\nvelocity = [-1, 0, 0]"),
              GetParam());
    play.step(16);
    EXPECT_LT(distance(50.0 * play.velocity(0) + 10.0 * play.velocity(1), dvec3(40, 0, 0)), 0.02 * 40);
    // The bounds are the speeds after a plastic and an elastic collision.
    EXPECT_GT(play.velocity(1).x, 2.0 / 3);
    EXPECT_LT(play.velocity(1).x, 7.0 / 3);
}

TEST_P(SmallGoo, lands_alike_at_the_origin_and_five_km_away) {
    const auto center_after_landing = [](double x) {
        Play play(small_world() + plain_ball(fmt::format("position = [{}, 0.26, 0]\nvelocity = [1, -2, 0]", x)),
                  GetParam());
        play.step(10);
        return play.center() - dvec3(x, 0, 0);
    };
    const dvec3 expected = center_after_landing(0);
    EXPECT_LT(expected.y, 0.2);
    EXPECT_LT(distance(center_after_landing(5120), expected), 0.002);
}

TEST_P(SmallGoo, is_reported_lost_once_at_the_fall_limit) {
    Play play(small_world("floor = false, fall_limit = 0.5") + box({1, 0.2, 1}, {0, 0.1, 0}) +
                  plain_ball("position = [3, 0, 0]\nvelocity = [0, -3, 0]"),
              GetParam());
    std::vector<double> depths;
    for (int step = 0; step < 20; ++step) {
        play.step(1);
        for (const OozeEvent& event : play.simulation.events()) {
            if (event.kind == OOZE_EVENT_LOST) depths.push_back(-event.point[1]);
        }
    }
    ASSERT_EQ(depths.size(), 1U);
    EXPECT_NEAR(depths[0], 0.6, 0.1);
}

} // namespace
