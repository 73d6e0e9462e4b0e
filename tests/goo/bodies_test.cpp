// Several bodies on the sparse grid.
#include "support/lab.h"

namespace {

using namespace test;

SUITE_ON_EACH_BACKEND(Bodies);

constexpr MaterialParams kJelly = {1000, 4e4, 1e4, kNoYield, 0, 1, 2};

Vector<Particle> moving(Vector<Particle> particles, dvec3 velocity) {
    set_flow(particles, [&](dvec3) { return velocity; });
    return particles;
}

TEST_P(Bodies, bounce_off_each_other_and_keep_their_momentum) {
    MaterialParams heavy = kJelly;
    heavy.density = 3000;
    Lab lab(GetParam(), dvec3(0));
    lab.add(kJelly, moving(ball(3.5, {-6, 0, 0}), {1, 0, 0}), true);
    lab.add(heavy, moving(ball(3.5, {6, 0, 0}), {-1, 0, 0}), true);
    lab.step(25);
    EXPECT_NEAR(lab.motion(0).velocity.x + 3 * lab.motion(1).velocity.x, -2, 0.01);
    EXPECT_GT(lab.motion(1).velocity.x - lab.motion(0).velocity.x, 0.4) << "they part";
    EXPECT_LT(lab.motion(0).bounds.high.x + 2 * kCell, lab.motion(1).bounds.low.x);
}

TEST_P(Bodies, stack_with_no_gap_and_no_overlap) {
    SKIP_IN_A_QUICK_SOFTWARE_RUN();
    Lab lab(GetParam(), {0, -kGravity, 0});
    lab.add_wall(dvec3(0), 1, -1, 0.5);
    lab.add(kJelly, fill({-5, 0, -5}, {5, 3, 5}), true);
    lab.add(kJelly, fill({-3, 5, -3}, {3, 8, 3}), true);
    lab.step(40);
    EXPECT_NEAR((lab.motion(1).center.y - lab.motion(0).center.y) / kCell, 3, 0.5);
}

TEST_P(Bodies, far_apart_take_their_own_substeps_and_do_not_affect_each_other) {
    MaterialParams stiff = kJelly;
    stiff.bulk_modulus = 4e5;
    const auto soft_height = [&](bool with_stiff) {
        Lab lab(GetParam(), {0, -kGravity, 0});
        lab.add_wall(dvec3(0), 1, -1, 0.5);
        lab.add(kJelly, ball(3, {0, 4, 0}), true);
        if (with_stiff) lab.add(stiff, ball(2, {300, 3, 0}), true);
        lab.step(10);
        EXPECT_EQ(lab.solver().report().substeps, with_stiff ? 44 : 16);
        return lab.motion(0).center.y;
    };
    EXPECT_NEAR(soft_height(true), soft_height(false), 0.01 * kCell);
}

TEST_P(Bodies, go_on_undisturbed_when_another_is_removed_or_added) {
    Lab lab(GetParam(), dvec3(0));
    for (const double y : {0.0, 40.0, 80.0}) lab.add(kJelly, moving(ball(2, {0, y, 0}), {y / 100, 0, 0}));
    lab.step(3);
    lab.remove(1);
    lab.add(kJelly, moving(ball(3, {0, -40, 0}), {0, 0, 1}));
    lab.step(3);
    EXPECT_LT(distance(lab.motion(0).center, dvec3(0)), 1e-4);
    EXPECT_LT(distance(lab.motion(1).center, dvec3(0.08, 80 * kCell, 0)), 1e-4);
    EXPECT_LT(distance(lab.motion(2).center, dvec3(0, -40 * kCell, 0.05)), 1e-4);
    for (int body = 2; body >= 0; --body) lab.remove(body);
    lab.step(3);
    EXPECT_EQ(lab.solver().report().substeps, 0);
}

TEST(Outrunning, goo_that_is_faster_than_the_gpu_planned_for_moves_as_on_the_cpu) {
    SKIP_IN_A_QUICK_RUN_IF(!test::has_hardware_gpu());
    // A squeezed column at rest springs out of a tube, which no plan made from its speed foresees.
    Vector<Particle> column = fill({0, -24, 0}, {2, 24, 2});
    for (Particle& particle : column) particle.volume = 0.8f;
    const auto mean_travel = [&](OozeBackend backend) {
        Lab lab(backend, dvec3(0));
        for (const int axis : {0, 2}) {
            lab.add_wall(dvec3(0), axis, -1, 0, 1e6);
            lab.add_wall(dvec3(2), axis, 1, 0, 1e6);
        }
        lab.add({1000, 3e5, 1e3, 0, 2, 1, 0}, column);
        lab.step();
        EXPECT_LT(std::abs(lab.motion().velocity.y), 0.02);
        EXPECT_GT(lab.motion().bounds.high.y / kCell, 24 + 3);
        double sum = 0;
        for (const Particle& particle : lab.particles()) sum += std::abs(lattice_position(particle).y) - 12;
        return sum / double(column.size());
    };
    EXPECT_NEAR(mean_travel(OOZE_BACKEND_GPU) / mean_travel(OOZE_BACKEND_CPU), 1, 0.05);
}

TEST(Outrunning, a_grid_that_overflows_stalls_grows_and_loses_nothing) {
    SKIP_IN_A_QUICK_RUN_IF(!has_hardware_gpu());
    // Goo that bursts needs far more blocks within a step than any margin allows for.
    Vector<Particle> knot = ball(5);
    set_flow(knot, [](dvec3 p) { return p * 6.0; });
    const auto run = [&] {
        Lab lab(OOZE_BACKEND_GPU, dvec3(0));
        lab.add({1000, 1, 1, 0, 0, 1, 0}, knot);
        lab.step(2);
        lab.kick(dvec3(0.3, 0, 0));
        lab.step(2);
        EXPECT_NEAR(lab.motion().velocity.x, 0.3, 0.03) << "a kick waits for the stall to end";
        EXPECT_GT(lab.solver().report().stalled_steps, 0);
        EXPECT_LE(lab.solver().report().stalled_steps, 2);
        EXPECT_LT(length(lab.motion().center), 0.01);
        return lab.motion().bounds.high;
    };
    const dvec3 reach = run();
    EXPECT_GT(reach.x, 0.7) << "it moved on after the stall";
    if (has_hardware_gpu()) {
        EXPECT_EQ(run(), reach) << "even a stall repeats exactly";
    }
}

} // namespace
