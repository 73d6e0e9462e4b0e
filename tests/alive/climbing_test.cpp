// Goo and crawlers on walls and ceilings, and goo on a plane.
#include <gmock/gmock.h>

#include "support/chase.h"
#include "support/small_scenes.h"

namespace {

using namespace test;

SUITE_ON_EACH_BACKEND(Climbing);

/// A wall at x = 1, and a ceiling at y = 2.
std::string room() { return box({0.2, 2.4, 4}, {1.1, 1, 0}) + box({8, 0.2, 4}, {-2.8, 2.1, 0}); }

/// Steps until the condition holds, and returns whether it did in time.
bool comes_to(Play& play, double seconds, const std::function<bool(dvec3 center)>& has_come) {
    for (int frame = 0; frame < seconds * 60 && !has_come(play.center()); ++frame) play.step(1);
    return has_come(play.center());
}

HERO_TEST(Climbing, held_input_takes_goo_up_a_wall_and_across_a_ceiling_where_it_rests_until_it_jumps) {
    for (const double speed : {0.5, 1.2, 3.0}) {
        SCOPED_TRACE(speed);
        Play play(room() + hero("climbs = true") + event(0, fmt::format("move = [{}, 0, 0]", speed)), backend);
        ASSERT_TRUE(comes_to(play, 1 + 5 / speed, [](dvec3 center) { return center.x < -0.6; }));
        EXPECT_LT(distance(play.velocity(), dvec3(-speed, 0, 0)), 0.15 * speed);
        EXPECT_GT(play.high().y, 2 - play.cell());
        const glm::vec3 stop(0);
        ooze_goo_move(play.simulation.world(), play.simulation.goo_id(0), &stop.x);
        play.step(30);
        EXPECT_NEAR(play.simulation.collider(1).impulse[1] * 60 / (-50 * 9.81), 1, 0.5) << "it hangs from the ceiling";
        play.step(200);
        EXPECT_TRUE(play.simulation.goo(0).asleep && play.low().y > 1.5);
        ooze_goo_jump(play.simulation.world(), play.simulation.goo_id(0), 1);
        play.step(100);
        EXPECT_LT(play.high().y, 0.5);
        EXPECT_GT((orientation_of(play) * dvec3(0, 1, 0)).y, 0.95);
    }
}

HERO_TEST(Climbing, goo_that_is_thrown_at_a_ceiling_takes_hold_where_it_hits_and_a_teleport_lets_go) {
    Play play(room() + hero("climbs = true\nposition = [-1, 1, 0]\nvelocity = [0, 4.5, 0]"), backend);
    play.step(60);
    EXPECT_GT(play.high().y, 2 - play.cell());
    EXPECT_LT(std::hypot(play.center().x + 1, play.center().z), 0.23) << "it rolls over, by under its radius";
    const dvec3 below(-1, 1.5, 0);
    ooze_goo_teleport(play.simulation.world(), play.simulation.goo_id(0), &below.x, nullptr);
    play.step(40);
    EXPECT_LT(play.center().y, 0.5);
}

HERO_TEST(Climbing, goo_goes_over_a_thin_wall_and_round_a_pillar) {
    for (const double speed : {1.0, 2.5}) {
        Play over(
            box({0.1, 1, 4}, {0.8, 0.5, 0}) + hero("climbs = true") + event(0, fmt::format("move = [{}, 0, 0]", speed)),
            backend);
        ASSERT_TRUE(comes_to(over, 1 + 5 / speed, [](dvec3 center) { return center.x > 2; })) << speed;
        EXPECT_LT(distance(over.velocity(), dvec3(speed, 0, 0)), 0.15 * speed);
    }
    Play round(box({0.7, 4, 0.7}, {0.8, 2, 0}) + hero("climbs = true") + event(0, "move = [1, 0, 0]") +
                   event(1.5, "move = [0, 0, 1]"),
               backend);
    round.step(100);
    const double height = round.center().y;
    ASSERT_GT(height, 0.7);
    EXPECT_TRUE(comes_to(round, 2, [](dvec3 center) { return center.x > 1.2; }));
    EXPECT_TRUE(comes_to(round, 2, [](dvec3 center) { return center.z < -0.4; }));
    EXPECT_TRUE(comes_to(round, 2, [](dvec3 center) { return center.x < 0.4; }));
    EXPECT_NEAR(round.center().y, height, 0.25);
}

HERO_TEST(Climbing, a_climber_passes_along_a_wall_and_up_stairs_as_other_goo_does) {
    std::string level = box({20, 2, 0.2}, {5, 1, 0.36});
    for (int i = 1; i <= 4; ++i) level += box({6, 0.1 * i, 3}, {4 + 0.3 * i, 0.05 * i, 0});
    Play play(level + hero("climbs = true") + event(0, "move = [1, 0, 0]"), backend);
    ASSERT_TRUE(comes_to(play, 4.5, [](dvec3 center) { return center.x > 3; }));
    EXPECT_NEAR(play.low().y, 0.4, 0.03);
}

TEST_P(Climbing, a_small_climber_gets_onto_a_wall) {
    Play play(small_world() + room() + small_hero("climbs = true\nposition = [0.6, 0.17, 0]") +
                  event(0, "move = [1.5, 0, 0]"),
              GetParam());
    EXPECT_TRUE(comes_to(play, 1.2, [](dvec3 center) { return center.y > 0.9 && center.x > 0.75; }));
}

TEST_P(Climbing, a_plane_holds_a_character_and_all_of_a_splash) {
    Play play(small_world() + box({0.3, 1, 3}, {0.8, 0.5, 2}, "rotation = [0, 40, 0]") +
                  small_hero("plane = [0, 0, 2]\nposition = [0, 0.17, 2]") +
                  small_goo("splash",
                            "hold = 0\nviscosity = 20\nyield_stress = 0\nplane = [1, 0, 1]\nplane_thickness = "
                            "0.4\nposition = [-4, 0.6, 0]") +
                  event(0, "move = [1, 0, 1]") + event(0.2, "impulse = [0, 0, 200]"),
              GetParam());
    for (int frame = 0; frame < 50; ++frame) {
        play.step(1);
        ASSERT_NEAR(play.center().z, 2, 0.02) << frame;
    }
    EXPECT_GT(play.center().x, 0.3);
    double furthest = 0;
    for (const dvec3& particle : play.positions(1)) {
        ASSERT_LE(std::abs(particle.x + 4 + particle.z) / std::sqrt(2), 0.2);
        furthest = std::max(furthest, std::abs(particle.z));
    }
    EXPECT_GT(furthest, 0.4);
}

TEST(ClimbingCrawler, reaches_a_ceiling_and_comes_back_with_a_mesh_or_with_goo) {
    for (const std::string& body : {std::string("radius = 0.2"), std::string("goo = 'hero'\n") + hero()}) {
        SCOPED_TRACE(body);
        Chase chase(room() + crawler("climbs = true\ntarget = [-0.5, 2, 0.5]\n" + body));
        EXPECT_LT(chase.run(15), 10);
        EXPECT_EQ(chase.state().status, OOZE_CRAWL_ARRIVED);
        EXPECT_LT(distance(chase.root(), dvec3(-0.5, 2, 0.5)), 0.2);
        EXPECT_LT(chase.state().up[1], -0.95);
        const dvec3 floor(-2, 0, -1);
        ooze_crawler_go_to(chase.simulation.world(), chase.id(), &floor.x, 0);
        EXPECT_LT(chase.run(20), 14);
        EXPECT_LT(distance(chase.root(), floor), 0.2);
    }
}

TEST(ClimbingCrawler, takes_a_short_cut_over_a_wall_and_reports_what_it_cannot_reach) {
    const std::string level = box({0.2, 1, 20}, {1, 0.5, 0}) + box({1, 0.2, 1}, {4, 3, 0});
    Chase chase(level + crawler("climbs = true\nradius = 0.2\ntarget = [2, 0, 0]"));
    EXPECT_LT(chase.run(30), 7);
    EXPECT_LT(distance(chase.root(), dvec3(2, 0, 0)), 0.1);
    const dvec3 island(4, 3.1, 0);
    ooze_crawler_go_to(chase.simulation.world(), chase.id(), &island.x, 0);
    EXPECT_LT(chase.run(30), 15);
    EXPECT_EQ(chase.state().status, OOZE_CRAWL_BLOCKED);
    const dvec3 rest = chase.root();
    chase.step(300);
    EXPECT_EQ(chase.root(), rest);
}

TEST(ClimbingCrawler, goes_on_alike_from_a_snapshot_in_any_step) {
    Chase chase(room() + crawler("climbs = true\nradius = 0.1\nspeed = 2\ntarget = [-0.5, 2, 0.5]"));
    Chase unbroken(room() + crawler("climbs = true\nradius = 0.1\nspeed = 2\ntarget = [-0.5, 2, 0.5]"));
    for (int frame = 0; frame < 240; frame += 3) {
        chase.simulation.restore_checkpoint(chase.simulation.checkpoint());
        chase.step(3);
        unbroken.step(3);
        ASSERT_EQ(chase.root(), unbroken.root()) << frame;
    }
    EXPECT_GT(chase.root().y, 0.5);
}

TEST(ClimbingCrawler, reaches_targets_on_the_walls_of_a_dungeon) {
    SKIP_WITHOUT_DATA();
    const std::string level = fmt::format("world = {{floor = false}}\n[[collider]]\nmesh = '{}'\n",
                                          (data_folder() / "levels/dungeon.obj").string());
    for (const auto& [eye, direction] : {std::pair(dvec3(40, 12, 0), glm::vec3(1, 0, 0)),
                                         {dvec3(40, 12.5, 0), glm::vec3(0, 0, 1)},
                                         {dvec3(20, 17, -67), glm::vec3(-1, 0, 0)}}) {
        Chase chase(level + crawler("climbs = true\nposition = [40, 10, 0]\nstep_height = 0.5\nspeed = 3"));
        OozeQueryDef query;
        ooze_query_def_init(&query, sizeof query);
        query.kinds = OOZE_BODY_COLLIDER;
        const auto wall =
            stage::fetch<OozeHit>(ooze_world_cast_ray, chase.simulation.world(), &eye.x, &direction.x, 100.0, &query);
        ASSERT_TRUE(wall.body.kind == OOZE_BODY_COLLIDER && std::abs(wall.normal[1]) < 0.3);
        ooze_crawler_go_to(chase.simulation.world(), chase.id(), wall.point, 0);
        const double seconds = chase.run(90);
        fmt::print("{:.1f} m in {:.1f} s\n", chase.state().distance, seconds);
        EXPECT_EQ(chase.state().status, OOZE_CRAWL_ARRIVED);
        EXPECT_LT(distance(chase.root(), make_vec3(wall.point)), 0.2);
        EXPECT_LT(seconds, 3 + 1.15 * chase.state().distance / 3);
    }
}

} // namespace
