#include "goo/plan.h"

#include <gtest/gtest.h>

namespace {

using namespace ooze;

constexpr GooBody kBody = {{1000, 3.5e5, 2e4, 1500, 20, 1, 5}, 1.0 / 64, 0.18};

GooMotion at(double x, double speed) {
    return {{x, 0, 0}, {speed, 0, 0}, {{x - 0.2, -0.2, -0.2}, {x + 0.2, 0.2, 0.2}}, speed};
}

StepPlan plan(const std::vector<GooMotion>& motions, int least = 1, int most = 1000) {
    const std::vector goo_commands(motions.size(), passive_commands(kBody, dvec3(0)));
    return plan_step(std::vector(motions.size(), kBody), motions, 0,
                     {Level(OozeWorldDef{}), {least, most, true}, goo_commands});
}

TEST(Plan, sound_crosses_at_most_half_a_cell) {
    const double sound = std::sqrt((3.5e5 + 4 * 2e4 / 3) / 1000);
    EXPECT_EQ(plan({at(0, 0)}).bodies[0].substeps, std::ceil(sound / 60 * 64 / 0.5));
    EXPECT_EQ(plan({at(0, 0)}, 54).bodies[0].substeps, 54);
}

TEST(Plan, fast_goo_stays_under_the_nodes_speed_limit_or_is_reported) {
    const StepPlan fast = plan({at(0, 100)});
    EXPECT_LT(100 * fast.bodies[0].dt * 64, kMaxNodeSpeed);
    EXPECT_FALSE(fast.slowed);
    EXPECT_TRUE(plan({at(0, 100)}, 1, 100).slowed);
    EXPECT_EQ(plan({at(0, 100)}, 1, 100).bodies[0].substeps, 100);
}

TEST(Plan, bodies_that_may_touch_share_an_island_and_its_substeps) {
    const StepPlan three = plan({at(0, 0), at(50, 0), at(-1, 60)});
    EXPECT_EQ(three.islands, 2);
    EXPECT_EQ(three.bodies[0].island, three.bodies[2].island);
    EXPECT_EQ(three.bodies[0].substeps, three.bodies[2].substeps);
    EXPECT_LT(three.bodies[1].substeps, three.bodies[0].substeps);
}

TEST(Plan, a_fast_body_takes_transfers_only_from_those_that_it_may_touch) {
    const int alone = plan({at(0, 0)}).bodies[0].transfers;
    const StepPlan three = plan({at(0, 0), at(50, 0), at(49.5, 10)});
    EXPECT_EQ(three.bodies[0].transfers, alone);
    EXPECT_GT(three.bodies[1].transfers, 3 * alone);
    EXPECT_EQ(plan({at(0, 10)}).bodies[0].transfers, alone) << "in free flight it carries its grid along";
}

TEST(Plan, a_bullet_that_passes_by_adds_few_substeps_and_transfers) {
    Level level(OozeWorldDef{});
    OozeColliderDef bullet;
    ooze_collider_def_init(&bullet, sizeof bullet);
    store3(dvec3(-3, 0.7, 0), bullet.position);
    bullet.velocity[0] = 300;
    level.add(bullet);
    const std::vector goo_commands(1, passive_commands(kBody, dvec3(0)));
    const StepPlan near =
        plan_step(std::vector(1, kBody), std::vector{at(0, 0)}, 0, {level, {1, 1000, true}, goo_commands});
    EXPECT_GT(near.bodies[0].collider_speed, 0);
    EXPECT_LT(near.substeps, 1.3 * plan({at(0, 0)}).substeps);
    EXPECT_LE(near.transfers, 8);
}

TEST(Plan, a_body_gets_only_the_colliders_that_it_could_meet) {
    Level level(OozeWorldDef{.floor = 1});
    OozeColliderDef box;
    ooze_collider_def_init(&box, sizeof box);
    for (const double x : {1.0, 20.0, 49.0, 51.0, -10.0}) {
        box.position[0] = x;
        box.velocity[0] = x < 0 ? 600 : 0; // the last gets there within the step
        level.add(box);
    }
    const std::vector goo_commands(2, passive_commands(kBody, dvec3(0)));
    const StepPlan two =
        plan_step(std::vector(2, kBody), std::vector{at(0, 0), at(50, 0)}, 0, {level, {1, 60, true}, goo_commands});
    const auto places = [&](const BodyParams& body) {
        std::vector<int> all;
        for (int c = body.first_collider; c < body.end_collider; ++c) all.push_back(two.colliders[c].cell.x / 64);
        return all;
    };
    EXPECT_EQ(places(two.bodies[1]), (std::vector{0, 49, 51}));
    EXPECT_EQ(std::ranges::count(places(two.bodies[0]), -10), 1);
    EXPECT_EQ(std::ranges::count(places(two.bodies[0]), 49), 0);
}

TEST(Plan, a_quiet_body_sleeps_unless_one_that_is_not_may_reach_it) {
    std::vector<GooMotion> motions = {at(0, 0), at(50, 0), at(50.4, 0), at(50.8, 0)};
    for (const int quiet : {0, 1, 2}) motions[quiet].is_quiet = true;
    const StepPlan four = plan(motions);
    EXPECT_EQ(four.islands, 1);
    for (int body = 0; body < 4; ++body) EXPECT_EQ(is_awake(four.bodies[body]), body > 0) << body;
}

} // namespace
