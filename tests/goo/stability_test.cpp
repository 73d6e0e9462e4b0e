// It never explodes, and what it cannot do it recovers from.
#include <gmock/gmock.h>

#include "support/play.h"
#include "support/random.h"

namespace {

using namespace test;

SUITE_ON_EACH_BACKEND(Stability);

struct Trial {
    std::string scene;
    dvec3 gravity;
    double radius, stored; ///< m, and the J/kg that its surface and its packing may give up
};

/// Of any size and any material that the step can afford, thrown at any speed among things that stand still.
Trial draw_trial(uint32_t seed) {
    test::Random random(seed);
    const auto between = [&](double low, double high) { return random.between(low, high); };
    const auto scale = [&](double low, double high) { return random.log_between(low, high); };
    const auto maybe = [&](double value) { return random.chance(0.25) ? 0 : value; };
    const auto way = [&] { return random.direction(); };
    const auto text = [](dvec3 v) { return fmt::format("[{}, {}, {}]", v.x, v.y, v.z); };

    const double radius = scale(1e-3, 500), volume = 4.19 * std::pow(radius, 3),
                 cell = cell_for(volume, int(scale(30, 500)));
    const double pace = 60 * cell; // a cell a step
    const double density = scale(0.1, 1e5), sound = std::min(pace * scale(0.05, 30), 9e4);
    const double stiffness = density * sound * sound, share = scale(1e-4, 0.99);
    const double bulk = std::max(stiffness * (between(0, 1) < 0.8 ? 1 - share : 0.01), 1e-3),
                 shear = std::max(0.75 * stiffness * share, 1e-3);
    const double tension = std::min(maybe(density * std::pow(cell, 3) * 3600 * scale(1e-4, 50)), 1e12);
    const dvec3 gravity = way() * std::min(maybe(pace * 60 * scale(1e-3, 1)), 9e3);
    const dvec3 heading = way(), velocity = heading * std::min(maybe(pace * scale(0.01, 30)), 9e3);

    std::string scene =
        fmt::format("[world]\nfloor = false\ngravity = {}\ncell_size = {}\nseed = {}\n", text(gravity), cell, seed);
    scene += fmt::format(
        "[[goo]]\nname = 'goo'\nshape = 'sphere'\nhold = 0\nposition = [0, 0, 0]\nvolume = {}\nvelocity = {}\n", volume,
        text(velocity));
    scene += fmt::format("density = {}\nbulk_modulus = {}\nshear_modulus = {}\nsurface_tension = {}\n", density, bulk,
                         shear, tension);
    scene += fmt::format("yield_stress = {}\n", std::min(maybe(shear * scale(1e-5, 1e3)), 1e15));
    scene += fmt::format("viscosity = {}\n", std::min(maybe(shear * scale(1e-7, 1e3)), 1e12));
    scene += fmt::format("flow_index = {}\n", between(0.2, 3));
    for (int i = 0; i < 4; ++i) {
        const double size = radius * scale(0.1, 10);
        const dvec3 side = normalize(heading + 0.9 * way()),
                    place = side * (1.1 * radius + cell + size * between(1, 1.5));
        const dvec3 box = size * dvec3{scale(1e-3, 1.15), between(0.3, 1.15), between(0.3, 1.15)};
        scene += fmt::format("[[collider]]\nposition = {}\n{}\n", text(place),
                             i == 0 ? fmt::format("sphere = {}", size) : "box = " + text(box));
        scene += fmt::format("rotation = {}\n", text(way() * 180.0));
        scene += fmt::format("friction = {}\n", maybe(scale(0.01, 1e3)));
    }
    // A rough ball gives up a little of its surface. One that is soft beside its Laplace pressure shrinks, and gives
    // more.
    const double surface = 3 * tension / (density * radius), shrinking = 2 * tension / (radius * bulk);
    return {scene, gravity, radius, surface * std::min(0.1 + shrinking, 1.0) + 1e-3 * sound * sound};
}

TEST_P(Stability, any_material_size_and_speed_stays_finite_keeps_its_mass_and_gains_no_energy) {
    SKIP_IN_A_QUICK_SOFTWARE_RUN();
    const uint32_t trials = is_full_size() ? 1000 : is_software() ? 3 : 40;
    for (uint32_t seed = 1; seed <= trials; ++seed) {
        const Trial trial = draw_trial(seed);
        SCOPED_TRACE(trial.scene);
        Play play(trial.scene, GetParam());
        const auto energy = [&] { // J/kg of motion and of height
            glm::dvec2 sum(0);
            const std::vector<OozeParticle> particles = play.particles();
            for (const OozeParticle& particle : particles) {
                const dvec3 velocity = glm::make_vec3(particle.velocity);
                sum += glm::dvec2(dot(velocity, velocity) / 2, -dot(trial.gravity, glm::make_vec3(particle.position)));
            }
            return sum / double(particles.size());
        };
        const glm::dvec2 start = energy();
        const size_t count = play.particles().size();
        const double mass = play.simulation.goo(0).mass;
        for (int steps = 4; steps <= 20; steps += 4) {
            play.step(4);
            ASSERT_TRUE(play.is_finite());
            const glm::dvec2 now = energy();
            const double slack =
                0.05 * (start.x + std::abs(now.y) + length(trial.gravity) * trial.radius) + trial.stored;
            if (now.x + now.y <= start.x + start.y + slack) continue;
            ADD_FAILURE() << "it has gained " << (now.x + now.y - start.x - start.y) / slack
                          << " times what it may by step " << steps;
            break;
        }
        EXPECT_EQ(play.particles().size(), count);
        EXPECT_EQ(play.simulation.goo(0).mass, mass);
    }
}

double top_speed(const Play& play) {
    double top = 0;
    for (const OozeParticle& particle : play.particles())
        top = std::max(top, length(glm::make_vec3(particle.velocity)));
    return top;
}

TEST_P(Stability, a_dropped_ball_stays_slow_with_finer_cells_a_stiffer_material_or_long_frames) {
    SKIP_ON_SOFTWARE_GPU();
    const double cell = is_full_size() ? 0.05 : 0.12;
    for (const auto& [finer, stiffer, steps] : {std::tuple(1, 1, 1), {2, 1, 1}, {1, 100, 1}, {1, 1, 6}}) {
        SCOPED_TRACE(fmt::format("{} times as fine, {} times as stiff, {} steps a frame", finer, stiffer, steps));
        Play play(fmt::format("world = {{cell_size = {}}}\n[[goo]]\nname = 'ball'\nshape = 'sphere'\nvolume = 0.0654\n"
                              "position = [0, 1.25, 0]\nbulk_modulus = {}\nshear_modulus = {}",
                              cell / finer, 3.5e5 * stiffer, 1.5e4 * stiffer),
                  GetParam());
        const size_t count = play.particles().size();
        for (int frame = 0; frame < (is_full_size() ? 300 : 90) / steps; ++frame) {
            steps == 1 ? play.step(1) : stage::check(ooze_world_step(play.simulation.world(), steps / 60.0));
            ASSERT_LT(top_speed(play), 15);
        }
        EXPECT_TRUE(play.is_finite() && play.particles().size() == count && play.low().y > -0.01);
    }
}

TEST_P(Stability, goo_that_is_made_or_teleported_in_a_wall_comes_out_whole_and_gently) {
    SKIP_ON_SOFTWARE_GPU();
    const TempFolder folder;
    const std::string sheet =
        fmt::format("mesh = '{}'", folder.write("sheet.obj", "v .3 -1 -9\nv .3 -1 9\nv .3 9 0\nf 1 2 3\n").string());
    const std::string thick = "box = [0.8, 4, 4]\nposition = [-0.1, 2, 0]";
    for (const auto& [wall, x] : {std::pair(thick, 0.05), {thick, 0.35}, {thick, 0.45}, {sheet, 0.33}}) {
        SCOPED_TRACE(fmt::format("{} at {}", wall, x));
        Play play(fmt::format(
                      "world = {{cell_size = 0.06}}\n[[collider]]\n{}\n[[goo]]\nname = 'goo'\nposition = [{}, 0.3, 0]",
                      wall, x),
                  GetParam());
        for (int pass = 0; pass < 2; ++pass) {
            for (int frame = 0; frame < 90; ++frame) {
                play.step(1);
                ASSERT_LT(top_speed(play), 15);
            }
            EXPECT_GT(play.low().x, 0.3 - 0.03);
            EXPECT_NEAR(play.volume(), 0.05, 0.0075);
            const dvec3 place(x, 0.3, 0);
            stage::check(ooze_goo_teleport(play.simulation.world(), play.simulation.goo_id(0), &place.x, nullptr));
        }
    }
}

TEST_P(Stability, a_teleport_beside_a_thin_wall_brings_a_stream_to_the_near_side) {
    SKIP_IN_A_QUICK_SOFTWARE_RUN();
    const TempFolder folder;
    Play play(
        fmt::format(
            "world = {{cell_size = 0.08}}\n[[collider]]\nmesh = '{}'\n[[goo]]\nname = 'goo'\nhold = 0\n"
            "position = [-3, 0.2, 0]\n[[tap]]\nname = 'tap'\ngoo = 'goo'\nposition = [-1.5, 0.5, 0]\nradius = 0.08",
            folder.write("sheet.obj", "v 0 -1 -9\nv 0 -1 9\nv 0 9 0\nf 1 2 3\n").string()),
        GetParam());
    play.step(10);
    ASSERT_GT(play.high().x - play.center().x, 1);
    const dvec3 place(-0.6, 0.3, 0);
    stage::check(ooze_goo_teleport(play.simulation.world(), play.simulation.goo_id(0), &place.x, nullptr));
    play.step(1);
    EXPECT_LT(play.high().x, 0);
    EXPECT_NEAR(play.center().x, -0.65, 0.15);
}

TEST_P(Stability, every_preset_keeps_its_volume_through_a_hard_splat) {
    SKIP_ON_SOFTWARE_GPU();
    for (const char* material : {"slime", "jelly", "honey", "water", "putty"}) {
        if (!is_full_size() && material != std::string("honey")) continue; // it spreads thinnest
        Play play(
            fmt::format(
                "[[goo]]\nname = 'goo'\nmaterial = '{}'\nhold = 0\nposition = [0, 0.3, 0]\nvelocity = [0, -10, 0]",
                material),
            GetParam());
        for (int frame = 1; frame <= (is_full_size() ? 90 : 20); ++frame) {
            play.step(1);
            EXPECT_NEAR(play.volume() / 0.05, 1, 0.1) << material << ", frame " << frame;
        }
    }
}

TEST_P(Stability, a_long_game_keeps_the_volume_and_the_memory) {
    if (!is_full_size()) GTEST_SKIP() << "long; scripts/acceptance runs it, on the CPU and on a hardware GPU";
    const bool is_gpu = GetParam() == OOZE_BACKEND_GPU;
    const int rounds = is_gpu ? 360 : 9; // of ten seconds
    Play play(fmt::format("world = {{cell_size = {}, sleep = false, bounds = [[-1, 0, -1], [1, 3, 1]]}}\n"
                          "[[goo]]\nname = 'goo'\neyes = true\nposition = [0, 0.2, 0]",
                          cell_for(0.05, is_gpu ? 16'000 : 4000)),
              GetParam());
    OozeWorld* world = play.simulation.world();
    const OozeGooId goo = play.simulation.goo_id(0);
    const auto go = [&](glm::vec3 velocity, int steps) {
        stage::check(ooze_goo_move(world, goo, &velocity.x));
        for (int step = 0; step < steps; ++step) stage::check(ooze_world_step(world, OOZE_STEP_SECONDS));
    };
    double volume = 0;
    uint64_t memory = 0;
    for (int round = 0; round < rounds; ++round) {
        for (int leg = 0; leg < 4; ++leg) {
            stage::check(ooze_goo_jump(world, goo, 3));
            go({std::cos(4 * round + 2.4 * leg), 0, std::sin(4 * round + 2.4 * leg)}, 90);
        }
        go(glm::vec3(0), 240);
        if (round == 0) volume = play.volume();
        if (round <= rounds / 4) memory = std::max(memory, play.simulation.stats().memory);
        ASSERT_NEAR(play.volume() / volume, 1, 0.03) << "round " << round;
        ASSERT_LE(double(play.simulation.stats().memory), 1.1 * double(memory)) << "round " << round;
    }
}

TEST(Burial, goo_that_is_made_deep_in_a_mountain_is_lost) {
    Play play("world = {cell_size = 0.1}\ncollider = [{sphere = 50}]\ngoo = [{name = 'goo', position = [0, 9, 0]}]",
              OOZE_BACKEND_CPU);
    play.step(1);
    EXPECT_EQ(std::ranges::count(play.simulation.events(), OOZE_EVENT_LOST, &OozeEvent::kind), 1);
}

TEST_P(Stability, goo_that_a_piston_crushes_flat_gathers_itself_again) {
    SKIP_ON_SOFTWARE_GPU();
    Play play(
        "world = {cell_size = 0.06}\n[[collider]]\nbox = [0.6, 1, 0.6]\nposition = [0, 1, 0]\n"
        "[[goo]]\nname = 'goo'\nposition = [0, 0.2, 0]",
        GetParam());
    const auto press = [&](double height, int frames) {
        const dvec3 place(0, height + 0.5, 0);
        stage::check(
            ooze_collider_move_to(play.simulation.world(), play.simulation.collider_id(0), &place.x, nullptr, 0.5));
        for (int frame = 0; frame < frames; ++frame) {
            stage::check(ooze_world_step(play.simulation.world(), OOZE_STEP_SECONDS));
            ASSERT_LT(top_speed(play), 30);
        }
    };
    press(-0.05, 45);
    press(1.5, 240);
    EXPECT_TRUE(play.is_finite());
    EXPECT_GT(play.low().y, -0.03);
    EXPECT_NEAR(play.volume(), 0.05, 0.0075);
    EXPECT_LT(play.high().x - play.low().x, 0.7);
}

TEST_P(Stability, goo_that_falls_out_of_the_level_is_lost_once_sleeps_and_can_be_fetched_back) {
    SKIP_IN_A_QUICK_SOFTWARE_RUN();
    Play play(
        "world = {floor = false, fall_limit = 2, cell_size = 0.08}\n[[collider]]\nbox = [2, 1, 2]\n"
        "position = [0, -0.5, 0]\n[[goo]]\nname = 'goo'\neyes = true\nposition = [3, 0, 0]",
        GetParam());
    std::vector<double> depths;
    for (int frame = 0; frame < 200; ++frame) {
        play.step(1);
        for (const OozeEvent& event : play.simulation.events()) {
            if (event.kind == OOZE_EVENT_LOST) depths.push_back(-event.point[1]);
        }
    }
    EXPECT_THAT(depths, testing::ElementsAre(testing::DoubleNear(3.1, 0.1)));
    EXPECT_NEAR(play.center().y, -4.3, 0.4);
    EXPECT_EQ(play.simulation.stats().substeps, 0);
    const dvec3 home(0, 0.4, 0);
    stage::check(ooze_goo_teleport(play.simulation.world(), play.simulation.goo_id(0), &home.x, nullptr));
    play.step(40);
    EXPECT_TRUE(play.simulation.goo(0).grounded);
    EXPECT_LT(distance(glm::make_vec3(play.simulation.socket(0, 0).position), play.center()), 0.35);
}

} // namespace
