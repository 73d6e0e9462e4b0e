// Goo, soft bodies and Bullet's rigid bodies, against conservation, Archimedes and statics.
#include "support/play.h"

namespace {

using namespace test;
using glm::make_vec3;

constexpr double kGravity = 9.81, kStep = OOZE_STEP_SECONDS;

SUITE_ON_EACH_BACKEND(Coupling);

const stage::RigidState& prop(const Play& play, size_t index = 0) {
    return play.simulation.colliders().memory.states[index];
}
OozeSoftState soft(const Play& play) { return play.simulation.soft_bodies().state(0); }

double cell(bool is_full_size, int quick = 2500) { return cell_for(0.05, is_full_size ? 16'000 : quick); }

/// Newtons, over some steps.
dvec3 mean_force(Play& play, int steps, size_t collider = 0) {
    dvec3 sum(0);
    for (int i = 0; i < steps; ++i) {
        play.step(1);
        sum += make_vec3(play.simulation.collider(collider).impulse);
    }
    return sum / (steps * kStep);
}

TEST_P(Coupling, the_ground_is_told_the_weight_of_goo_and_where_it_lies) {
    Play play(
        fmt::format(
            "world = {{floor = false, cell_size = {}}}\n[[collider]]\nbox = [3, 0.2, 3]\nposition = [0, -0.1, 0]\n"
            "[[goo]]\nname = 'goo'\nposition = [0.5, 0.19, 0]",
            cell(is_full_size(), is_software() ? 600 : 2500)),
        GetParam());
    play.step(40);
    const double weight = play.simulation.goo(0).mass * kGravity;
    EXPECT_NEAR(mean_force(play, 20).y, -weight, 0.03 * weight);
    const OozeColliderState state = play.simulation.collider(0);
    EXPECT_NEAR(state.angular_impulse[2] / state.impulse[1], play.center().x, 0.01);
    if (is_software()) return;
    play.step(300);
    ASSERT_TRUE(play.simulation.goo(0).asleep);
    EXPECT_NEAR(mean_force(play, 1).y, -weight, 0.03 * weight) << "asleep";
}

TEST_P(Coupling, goo_that_hits_a_free_box_keeps_the_total_momentum) {
    SKIP_ON_SOFTWARE_GPU();
    for (const char* material : {"slime", "jelly", "water"}) {
        for (const double mass : {0.5, 10.0, 50.0, 5000.0}) {
            SCOPED_TRACE(fmt::format("{} on {} kg", material, mass));
            Play play(fmt::format("world = {{floor = false, gravity = [0, 0, 0], cell_size = {}}}\n"
                                  "[[collider]]\nbox = [0.4, 0.4, 0.4]\nposition = [0.6, 0.05, 0]\nmass = {}\n"
                                  "[[goo]]\nname = 'goo'\nmaterial = '{}'\nposition = [0, 0, 0]\nvelocity = [3, 0, 0]",
                                  cell(is_full_size()), mass, material),
                      GetParam());
            play.step(60);
            const double own = play.simulation.goo(0).mass;
            const dvec3 total = own * play.velocity() + mass * prop(play).velocity;
            const double energy =
                own * dot(play.velocity(), play.velocity()) + mass * dot(prop(play).velocity, prop(play).velocity);
            fmt::print("{} on {} kg: momentum {:.4f}, energy {:.3f}, goo {:.2f} and box {:.2f} m/s\n", material, mass,
                       total.x / (3 * own), energy / (9 * own), play.velocity().x, prop(play).velocity.x);
            EXPECT_LT(distance(total, dvec3(3 * own, 0, 0)), 0.02 * 3 * own);
            EXPECT_LT(energy, 9 * own * 1.01);
            // Between sticking and a perfect bounce; water partly flows round it.
            const double stuck = 3 * own / (own + mass);
            EXPECT_GT(prop(play).velocity.x, 0.6 * stuck);
            EXPECT_LT(prop(play).velocity.x, 2 * stuck);
        }
    }
}

// In free fall, gravity is not felt.
TEST_P(Coupling, goo_that_hits_a_box_as_both_fall_does_not_hold_it_up) {
    SKIP_ON_SOFTWARE_GPU();
    Play play(fmt::format("world = {{floor = false, cell_size = {}}}\n"
                          "[[collider]]\nbox = [0.4, 0.6, 0.6]\nposition = [0.7, 0, 0]\nmass = 30\n"
                          "[[goo]]\nname = 'goo'\nhold = 0\nposition = [0, 0, 0]\nvelocity = [2, 0, 0]",
                          cell(is_full_size())),
              GetParam());
    play.step(40);
    const double fallen = -9.81 * 40 / 60;
    EXPECT_GT(prop(play).velocity.x, 0.9);
    EXPECT_NEAR(prop(play).velocity.y, fallen, 0.08 * -fallen);
    EXPECT_NEAR(play.velocity().y, fallen, 0.08 * -fallen);
}

TEST_P(Coupling, a_ball_of_half_the_density_floats_half_under) {
    SKIP_ON_SOFTWARE_GPU();
    if (!full_size()) GTEST_SKIP() << "scripts/acceptance runs it";
    constexpr double kRadius = 0.2, kSide = 0.8, kVolume = 0.2;
    const double ball = 4 * M_PI / 3 * std::pow(kRadius, 3);
    Play play(fmt::format("world = {{bounds = [[-{0}, 0, -{0}], [{0}, 2, {0}]], cell_size = {1}}}\n"
                          "[[collider]]\nsphere = {2}\nposition = [0, 0.85, 0]\nmass = {3}\n"
                          "[[goo]]\nname = 'pool'\nshape = 'cube'\nmaterial = 'water'\nsurface_tension = 0\nvolume = "
                          "{4}\nposition = [0, 0.3, 0]",
                          kSide / 2, 0.025, kRadius, 500 * ball, kVolume),
              GetParam());
    play.step(600);
    // Beside the ball, the water's level is twice its mean height.
    double heights = 0, count = 0;
    for (const dvec3& place : play.positions()) {
        const dvec3 away = place - prop(play).position;
        if (std::hypot(away.x, away.z) > 1.2 * kRadius) {
            heights += place.y;
            ++count;
        }
    }
    const double depth = 2 * heights / count - prop(play).position.y + kRadius;
    const double under = M_PI * depth * depth * (kRadius - depth / 3) / ball;
    fmt::print("{:.3f} of its volume is under, at {:.3f} m/s\n", under, length(prop(play).velocity));
    EXPECT_NEAR(under, 0.5, 0.05);
}

TEST_P(Coupling, a_box_that_rests_on_goo_is_given_its_own_weight) {
    SKIP_ON_SOFTWARE_GPU();
    for (const double mass : {0.5, 10.0}) {
        Play play(fmt::format("world = {{cell_size = {}}}\n[[collider]]\nbox = [0.25, 0.06, 0.25]\nposition = [0, "
                              "0.42, 0]\nmass = {}\n"
                              "[[collider]]\nbox = [3, 0.2, 3]\nposition = [0, -0.099, 0]\n"
                              "[[goo]]\nname = 'goo'\nshape = 'cube'\nmaterial = 'jelly'\nposition = [0, 0.19, 0]",
                              cell(is_full_size()), mass),
                  GetParam());
        play.step(150);
        const double force = mean_force(play, 1).y, on_ground = -mean_force(play, 30, 1).y;
        fmt::print("{} kg: {:.4f} of its weight, at {:.3f} m and {:.4f} m/s\n", mass, force / (mass * kGravity),
                   prop(play).position.y, length(prop(play).velocity));
        EXPECT_NEAR(force, mass * kGravity, 0.05 * mass * kGravity);
        EXPECT_NEAR(on_ground, (mass + play.simulation.goo(0).mass) * kGravity, 0.02 * on_ground);
        EXPECT_GT(prop(play).position.y, 0.25);
        play.step(400);
        EXPECT_TRUE(play.simulation.goo(0).asleep);
    }
}

TEST_P(Coupling, props_a_hundred_times_lighter_or_heavier_come_to_rest) {
    SKIP_ON_SOFTWARE_GPU();
    for (const char* material : {"slime", "jelly", "water", "putty"}) {
        for (const double mass : {0.5, 5000.0}) {
            SCOPED_TRACE(fmt::format("{} kg on {}", mass, material));
            Play play(
                fmt::format(
                    "world = {{bounds = [[-0.4, 0, -0.4], [0.4, 3, 0.4]], cell_size = {}}}\n"
                    "[[collider]]\nbox = [0.3, 0.2, 0.3]\nposition = [0.02, 0.7, 0]\nrotation = [5, 20, 0]\nmass = {}\n"
                    "[[goo]]\nname = 'goo'\nmaterial = '{}'\nposition = [0, 0.2, 0]",
                    cell(is_full_size(), 1600), mass, material),
                GetParam());
            double fastest = 0, highest = 0, late = 0;
            for (int step = 0; step < 240; ++step) {
                play.step(1);
                const double speed = std::hypot(length(prop(play).velocity), 0.1 * length(prop(play).spin));
                fastest = std::max(fastest, speed);
                highest = std::max(highest, prop(play).position.y);
                late += step >= 210 ? speed / 30 : 0;
            }
            fmt::print(
                "{} kg on {}: at most {:.2f} m/s and {:.2f} m; at last {:.3f} m/s at {:.3f} m, and volume {:.4f}\n",
                mass, material, fastest, highest, late, prop(play).position.y, play.volume());
            EXPECT_LT(fastest, std::sqrt(2 * kGravity * 0.6)) << "it has no more energy than its fall can give";
            EXPECT_LE(highest, 0.7);
            EXPECT_LT(late, 0.15);
            EXPECT_TRUE(play.is_finite());
        }
    }
}

TEST_P(Coupling, goo_shoves_a_light_crate_and_not_a_heavy_one) {
    SKIP_ON_SOFTWARE_GPU();
    for (const double mass : {1.0, 10.0, 2000.0}) {
        Play play(fmt::format("world = {{cell_size = {}}}\n[[collider]]\nbox = [0.5, 0.5, 0.7]\nposition = [0.7, 0.25, "
                              "0]\nmass = {}\n"
                              "[[goo]]\nname = 'goo'\nposition = [0, 0.19, 0]\n[[event]]\nmove = [1, 0, 0]",
                              cell(is_full_size()), mass),
                  GetParam());
        play.step(120);
        fmt::print("{} kg: the crate is at {:.3f} m, and the goo at {:.3f}\n", mass, prop(play).position.x,
                   play.center().x);
        if (mass < 100) {
            EXPECT_GT(prop(play).position.x, 1.5);
            EXPECT_LT(prop(play).position.x - play.center().x, 0.7);
        } else {
            EXPECT_NEAR(prop(play).position.x, 0.7, 0.01);
        }
    }
}

TEST_P(Coupling, goo_tips_a_see_saw) {
    SKIP_ON_SOFTWARE_GPU();
    Play play(
        fmt::format("world = {{cell_size = {}}}\n[[collider]]\nbox = [2.4, 0.06, 0.7]\nposition = [0, 0.25, "
                    "0]\nrotation = [0, 0, 9]\n"
                    "mass = 15\nhinge = [0, 0, 1]\nfriction = 1\n[[goo]]\nname = 'goo'\nposition = [0.7, 0.62, 0]",
                    cell(is_full_size())),
        GetParam());
    play.step(150);
    const dvec3 along = prop(play).orientation * dvec3(1, 0, 0);
    fmt::print("its end is at {:.3f} m, turning at {:.3f}; the goo is at {:.3f}\n", 0.25 + 1.2 * along.y,
               prop(play).spin.z, play.center().x);
    EXPECT_NEAR(0.25 + 1.2 * along.y, 0.03, 0.01) << "that end is on the floor";
    EXPECT_LT(distance(prop(play).position, dvec3(0, 0.25, 0)), 0.005);
    EXPECT_NEAR(play.center().x, 0.75, 0.2);
}

TEST_P(Coupling, goo_swallows_a_coin_carries_it_and_spits_it_out) {
    SKIP_ON_SOFTWARE_GPU();
    for (const double mass : {0.0, 0.05, 20.0}) {
        SCOPED_TRACE(mass);
        Play play(fmt::format("world = {{cell_size = {}}}\n[[collider]]\nname = 'coin'\nbox = [0.08, 0.01, "
                              "0.08]\nposition = [0.6, 0.005, 0]\nmass = {}\nedible = true\n"
                              "[[goo]]\nname = 'goo'\nposition = [0, 0.19, 0]\n[[event]]\nmove = [1, 0, "
                              "0]\n[[event]]\ntime = 2\nmove = [0, 0, 0]\n"
                              "[[event]]\ntime = 2.5\nspit = 'coin'\nvelocity = [0, 2, 3]",
                              cell(is_full_size()), mass),
                  GetParam());
        play.step(120);
        const OozeColliderState held = play.simulation.collider(0);
        double depth = 0;
        stage::check(ooze_goo_get_depth(play.simulation.world(), play.simulation.goo_id(0), held.position, &depth));
        EXPECT_GT(held.position[0], 1.5);
        EXPECT_GT(depth, 0.06);
        EXPECT_NE(held.swallowed_by.generation, 0U);
        play.step(70);
        EXPECT_EQ(play.simulation.collider(0).swallowed_by.generation, 0U);
        EXPECT_GT(play.simulation.collider(0).position[2] - play.center().z, 0.8);
    }
}

TEST_P(Coupling, goo_and_a_soft_body_keep_the_total_momentum_and_stay_apart) {
    SKIP_ON_SOFTWARE_GPU();
    for (const char* shape : {"box = [0.4, 0.4, 0.4]", "sphere = 0.22"}) {
        for (const double mass : {0.5, 50.0, 5000.0}) {
            SCOPED_TRACE(fmt::format("{}, {} kg", shape, mass));
            Play play(fmt::format("world = {{floor = false, gravity = [0, 0, 0], cell_size = {}}}\n[[soft]]\nname = "
                                  "'soft'\n{}\nposition = [0.6, 0.05, 0]\nmass = {}\n"
                                  "[[goo]]\nname = 'goo'\nposition = [0, 0, 0]\nvelocity = [3, 0, 0]",
                                  cell(is_full_size()), shape, mass),
                      GetParam());
            double nearest = 1;
            for (int step = 0; step < 45; ++step) {
                play.step(1);
                for (const dvec3& place : play.positions())
                    nearest = std::min(nearest, distance(place, make_vec3(soft(play).center)));
            }
            const double own = play.simulation.goo(0).mass;
            const dvec3 total = own * play.velocity() + mass * dvec3(make_vec3(soft(play).velocity));
            fmt::print("{}, {} kg: momentum {:.4f}, goo {:.2f} and soft body {:.2f} m/s, nearest {:.3f}\n", shape, mass,
                       total.x / (3 * own), play.velocity().x, soft(play).velocity[0], nearest);
            EXPECT_LT(distance(total, dvec3(3 * own, 0, 0)), 0.03 * 3 * own);
            EXPECT_GT(soft(play).velocity[0], 0.6 * 3 * own / (own + mass));
            EXPECT_GT(nearest, 0.12);
        }
    }
}

TEST_P(Coupling, goo_and_soft_bodies_rest_on_each_other_and_the_ground_bears_both) {
    SKIP_ON_SOFTWARE_GPU();
    for (const bool is_goo_on_top : {true, false}) {
        SCOPED_TRACE(is_goo_on_top);
        Play play(
            fmt::format(
                "world = {{floor = false, cell_size = {}}}\n[[collider]]\nbox = [3, 0.2, 3]\nposition = [0, -0.1, 0]\n"
                "[[soft]]\nname = 'soft'\n{}\n[[goo]]\nname = 'goo'\nshape = 'cube'\nposition = [0, {}, 0]",
                cell(is_full_size() || !is_goo_on_top),
                is_goo_on_top ? "box = [0.7, 0.3, 0.7]\ndivisions = 3\nposition = [0, 0.15, 0]"
                              : "box = [0.25, 0.12, 0.25]\nposition = [0, 0.5, 0]",
                is_goo_on_top ? 0.55 : 0.19),
            GetParam());
        play.step(180);
        const double weight = (play.simulation.goo(0).mass + soft(play).mass) * kGravity,
                     borne = -mean_force(play, 30).y;
        fmt::print("the ground bears {:.4f} of both; goo at {:.3f} m, and soft body at {:.3f} m and {:.4f} m/s\n",
                   borne / weight, play.center().y, soft(play).center[1], length(make_vec3(soft(play).velocity)));
        EXPECT_NEAR(borne, weight, 0.03 * weight);
        EXPECT_GT(is_goo_on_top ? play.center().y : soft(play).center[1], 0.3);
        EXPECT_TRUE(soft(play).grounded && play.simulation.goo(0).grounded);
        play.step(400);
        EXPECT_TRUE(soft(play).asleep && play.simulation.goo(0).asleep);
        EXPECT_GT(is_goo_on_top ? play.center().y : soft(play).center[1], 0.3) << "it has not sunk";
    }
}

TEST(SoftCoupling, a_soft_body_that_hits_a_free_box_keeps_the_total_momentum) {
    for (const double mass : {0.64, 64.0, 6400.0}) {
        Play play(
            fmt::format("world = {{floor = false, gravity = [0, 0, 0]}}\n[[collider]]\nbox = [0.5, 0.5, 0.5]\nposition "
                        "= [0.6, 0, 0]\nmass = {}\n"
                        "[[soft]]\nname = 'soft'\nsphere = 0.2\nmass = 64\nposition = [0, 0, 0]\nvelocity = [3, 0, 0]",
                        mass),
            OOZE_BACKEND_CPU);
        play.step(45);
        fmt::print("{} kg: soft body {:.2f} and box {:.2f} m/s\n", mass, soft(play).velocity[0], prop(play).velocity.x);
        EXPECT_NEAR(64 * soft(play).velocity[0] + mass * prop(play).velocity.x, 64 * 3, 0.02 * 64 * 3);
        EXPECT_GT(prop(play).velocity.x, 0.95 * 3 * 64 / (64 + mass));
        EXPECT_LT(prop(play).velocity.x, 2 * 3 * 64 / (64 + mass));
    }
}

TEST(SoftCoupling, a_box_that_rests_on_a_soft_body_is_given_its_own_weight) {
    for (const double mass : {1.0, 40.0}) {
        Play play(fmt::format("[[collider]]\nbox = [0.4, 0.1, 0.4]\nposition = [0, 0.45, 0]\nmass = {}\n"
                              "[[soft]]\nname = 'soft'\nbox = [0.6, 0.3, 0.6]\ndivisions = 3\nposition = [0, 0.15, 0]",
                              mass),
                  OOZE_BACKEND_CPU);
        play.step(240);
        fmt::print("{} kg: at {:.3f} m and {:.4f} m/s\n", mass, prop(play).position.y, length(prop(play).velocity));
        EXPECT_NEAR(mean_force(play, 1).y, mass * kGravity, 0.05 * mass * kGravity);
        EXPECT_NEAR(prop(play).position.y, 0.3, 0.06);
    }
}

TEST(Props, fall_rest_on_a_mesh_and_ride_a_platform) {
    const TempFolder folder;
    const auto ground = folder.write("ground.obj", "v -3 0 -3\nv -3 0 3\nv 3 0 3\nv 3 0 -3\nf 1 2 3\nf 1 3 4\n");
    const auto wedge =
        folder.write("wedge.obj", "v 0 0 0\nv 0.4 0 0\nv 0 0 0.4\nv 0 0.3 0\nf 1 2 3\nf 1 4 2\nf 1 3 4\nf 2 4 3\n");
    Play play(
        fmt::format(
            "world = {{floor = false}}\n[[collider]]\nbox = [0.4, 0.4, 0.4]\nposition = [0, 2, 0]\nmass = 5\n"
            "[[collider]]\nmesh = '{}'\nposition = [1, 0.1, 1]\nmass = 5\n[[collider]]\nbox = [0.2, 0.2, "
            "0.2]\nposition = [9, 0.2, 0]\nmass = 1\n"
            "[[collider]]\nbox = [2, 0.2, 2]\nposition = [9, 0, 0]\nvelocity = [0.3, 0, 0]\n[[collider]]\nmesh = '{}'",
            wedge.string(), ground.string()),
        OOZE_BACKEND_CPU);
    play.step(30);
    EXPECT_NEAR(play.simulation.collider(0).position[1], 2 - kGravity * 0.25 / 2, 0.015);
    play.step(150);
    EXPECT_NEAR(play.simulation.collider(0).min[1], 0, 0.005);
    EXPECT_NEAR(play.simulation.collider(1).min[1], 0, 0.005);
    EXPECT_EQ(prop(play, 0).velocity + prop(play, 1).velocity, dvec3(0));
    EXPECT_NEAR(prop(play, 2).velocity.x, 0.3, 1e-3);
}

} // namespace
