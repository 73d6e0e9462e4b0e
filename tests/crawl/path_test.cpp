// Finding the way.
#include <gmock/gmock.h>

#include "support/chase.h"
#include "support/hero.h"

namespace {

using namespace test;

/// A wall along z at x = 3, within bounds, with a doorway 1.2 m wide at each of these.
std::string wall_with_doors(const std::vector<double>& doors) {
    std::string text = "world = {bounds = [[-1, 0, -6], [7, 3, 6]]}\n";
    double from = -6;
    for (const double door : doors) {
        text += box({0.2, 4, door - 0.6 - from}, {3, 0, (from + door - 0.6) / 2});
        from = door + 0.6;
    }
    return text + box({0.2, 4, 6 - from}, {3, 0, (from + 6) / 2});
}

TEST(Path, over_open_floor_is_straight_however_far) {
    for (const dvec3 target : {dvec3(9, 0, 0), dvec3(31, 0, 12), dvec3(-17, 0, -17.5), dvec3(-900, 0, 2100)}) {
        Chase chase(crawler("speed = 20\ntrail = false\ntarget = " + text_of(target)));
        chase.run(200);
        EXPECT_EQ(chase.state().status, OOZE_CRAWL_ARRIVED);
        EXPECT_LT(distance(chase.root(), target), 0.02);
        EXPECT_NEAR(chase.state().distance / length(target), 1, 0.01);
    }
}

TEST(Path, heeds_a_wall_once_that_is_on_a_layer_of_its_mask) {
    for (const uint32_t layers : {0b110U, 0b011U}) {
        Chase chase(box({0.2, 4, 4}, {3, 0, 0}, "layers = 0b10") + crawler("mask = 1\ntarget = [6, 0, 0]"));
        stage::check(ooze_collider_set_layers(chase.simulation.world(), chase.simulation.collider_id(0), layers));
        chase.run(20);
        EXPECT_EQ(chase.state().distance > 7, (layers & 1) != 0) << chase.state().distance;
    }
}

TEST(Path, round_a_pillar_is_its_tangents_and_arc) {
    Chase chase("[[collider]]\nsphere = 2\nposition = [5, 0, 0]\nscale = [1, 20, 1]\n" +
                crawler("target = [10, 0, 0]"));
    chase.run(20, [&] { ASSERT_GT(distance(chase.root(), dvec3(5, 0, 0)), 2.24); });
    EXPECT_NEAR(chase.state().distance / (2 * (std::sqrt(25 - 2.3 * 2.3) + 2.3 * std::asin(2.3 / 5))), 1, 0.02);
}

TEST(Path, steps_slopes_gaps_and_roofs_are_judged_by_the_crawlers_own_measures) {
    const std::string room = "world = {bounds = [[-1, 0, -1], [9, 9, 1]]}\n";
    const auto arrives = [&](const std::string& level, const std::string& keys) {
        Chase chase(room + level + crawler("target = [6, 8, 0]\n" + keys));
        chase.run(20);
        EXPECT_NE(chase.state().status, OOZE_CRAWL_CRAWLING);
        return chase.state().status == OOZE_CRAWL_ARRIVED;
    };
    const std::string step = box({6, 0.8, 4}, {6, 0, 0}), ramp = box({30, 0.02, 4}, {3, 0, 0}, "rotation = [0, 0, 35]");
    const std::string gap = box({1, 4, 1}, {3, 0, 0.9}) + box({1, 4, 1}, {3, 0, -0.9}),
                      roof = box({1, 4, 4}, {3, 2.3, 0});
    EXPECT_TRUE(arrives(step, "step_height = 0.4"));
    EXPECT_FALSE(arrives(step, "step_height = 0.36"));
    EXPECT_TRUE(arrives(ramp, "max_slope = 36\nstep_height = 0"));
    EXPECT_FALSE(arrives(ramp, "max_slope = 34"));
    EXPECT_TRUE(arrives(gap, "radius = 0.3"));
    EXPECT_FALSE(arrives(gap, "radius = 0.41"));
    EXPECT_TRUE(arrives(roof, "radius = 0.2"));
    EXPECT_FALSE(arrives(roof, "radius = 0.26"));
}

TEST(Path, with_no_way_through_ends_as_near_as_it_can_and_goes_on_when_one_opens) {
    Chase chase(wall_with_doors({}) + crawler("target = [6, 0, 2]"));
    chase.run(20);
    EXPECT_EQ(chase.state().status, OOZE_CRAWL_BLOCKED);
    EXPECT_LT(distance(chase.root(), dvec3(2.6, 0, 2)), 0.1);
    ASSERT_EQ(ooze_collider_destroy(chase.simulation.world(), chase.simulation.collider_id(0)), OOZE_OK);
    chase.step(30);
    chase.run(20);
    EXPECT_EQ(chase.state().status, OOZE_CRAWL_ARRIVED);
    EXPECT_LT(distance(chase.root(), dvec3(6, 0, 2)), 0.02);
}

TEST(Path, is_found_again_when_a_door_shuts) {
    const std::string door = box({0.2, 2, 1.4}, {3, 3, 0}, "name = 'door'") + event(0.3, "move = [0, -2, 0]", "door") +
                             event(1.3, "move = [0, 0, 0]", "door");
    Chase chase(wall_with_doors({0, 4}) + door + crawler("target = [6, 0, 0]"));
    chase.step(80);
    EXPECT_NEAR(chase.root().z, 0, 0.5);
    chase.run(30, [&] { ASSERT_TRUE(abs(chase.root().x - 3) > 0.3 || chase.root().z > 3.6); });
    EXPECT_LT(distance(chase.root(), dvec3(6, 0, 0)), 0.02);
}

TEST(Path, follows_a_body_that_moves) {
    Chase chase(box(dvec3(0.4), {5, 0.2, 0}, "name = 'prey'\nvelocity = [0, 0, 0.5]") +
                crawler("target = 'prey'\nspeed = 1"));
    // A pursuit curve meets its prey after d v / (v^2 - u^2), and this stops a little short.
    EXPECT_NEAR(chase.run(20), 5 / 0.75 - 0.8, 0.8);
    chase.step(300);
    EXPECT_LT(distance(chase.root(), chase.simulation.extent_of("prey").center), 1.2);
}

TEST(Path, takes_a_drop_one_way_and_a_vent_both_ways) {
    const std::string ledge = box({4, 4, 4}, {0, 0, 0}) + "[[link]]\nfrom = [1.6, 2, 1]\nto = [2.6, 0, 1]\n";
    Chase down(ledge + crawler("position = [0, 2, 0]\ntarget = [5, 0, 0]"));
    down.run(20, [&] { ASSERT_TRUE(down.root().x > 2 || down.root().y > 1.999) << "it clears the ledge"; });
    EXPECT_LT(distance(down.root(), dvec3(5, 0, 0)), 0.02);
    EXPECT_EQ(down.trail_at({2.1, 1, 1}).trail.generation, 0) << "it leaves no trail in the air";
    Chase up(ledge + crawler("position = [5, 0, 0]\ntarget = [0, 2, 0]"));
    up.run(20);
    EXPECT_EQ(up.state().status, OOZE_CRAWL_BLOCKED);

    // It is longer than two tiles.
    const std::string vent = "world = {bounds = [[-2, 0, -1], [16, 3, 1]]}\n" + box({12, 4, 1}, {7, 0, 0.7}) +
                             box({12, 4, 1}, {7, 0, -0.7}) +
                             "[[link]]\nfrom = [13.6, 0, 0]\nto = [0.4, 0, 0]\nwidth = 0.4\nboth_ways = true\n";
    Chase through(vent + crawler("position = [-1, 0, 0]\ntarget = [15, 0, 0.5]"));
    through.run(30, [&] {
        for (const dvec3& p : through.skin()) ASSERT_TRUE(abs(p.x - 7) > 5.6 || abs(p.z) < 0.2);
    });
    EXPECT_LT(distance(through.root(), dvec3(15, 0, 0.5)), 0.02);
}

TEST(Path, can_be_broken_off_to_face_a_point) {
    Chase chase(crawler("target = [9, 0, 0]") + event(1, "face = [1.2, 5, -7]", "hunter"));
    chase.step(150);
    EXPECT_EQ(chase.state().status, OOZE_CRAWL_ARRIVED);
    EXPECT_NEAR(chase.root().x, 1.2, 1e-3) << "it finishes its stride";
    EXPECT_LT(distance(make_vec3(chase.state().front), glm::vec3(0, 0, -1)), 1e-3);
    for (const dvec3& p : chase.skin()) ASSERT_LT(distance(p * dvec3(1, 0, 1), chase.root()), 0.301);
}

TEST(Path, from_the_host_leads_over_a_wall_and_a_ceiling) {
    Chase chase("world = {bounds = [[-3, 0, -2], [2, 2, 2]]}\n" +
                crawler("navigates = false\npath = [[0, 0, 0], [2, 0, 0], [2, 2, 0], [-1, 2, 0]]\n"
                        "normals = [[0, 1, 0], [-1, 1, 0], [-1, -1, 0], [0, -1, 0]]"));
    const double seconds = chase.run(20, [&] {
        double nearest = 9;
        for (const dvec3& p : chase.skin()) nearest = std::min({nearest, 2 - p.x, p.y, 2 - p.y});
        ASSERT_LT(nearest, 0.01) << "it keeps to the surface";
        ASSERT_GT(nearest, -0.1) << "and out of it";
    });
    EXPECT_NEAR(seconds, 7, 0.1);
    EXPECT_LT(distance(chase.root(), dvec3(-1, 2, 0)), 1e-3);
    EXPECT_NEAR(chase.state().up[1], -1, 1e-4);
    EXPECT_NEAR(chase.trail_at({2, 1, 0.1}).distance, 3, 0.15);
    EXPECT_NEAR(chase.trail_at({0, 2, 0.1}).distance, 6, 0.3);
}

TEST(Path, a_start_or_a_target_off_the_mesh_is_moved_onto_it) {
    const std::string level = "world = {floor = false}\n" + box({8, 1, 8}, {0, -0.5, 0}) + box({2, 4, 2}, {0, 0, 0});
    Chase in_the_air(level + crawler("position = [-3, 40, 0]\ntarget = [3, 25, 1]"));
    EXPECT_LT(distance(in_the_air.root(), dvec3(-3, 0, 0)), 1e-3);
    in_the_air.run(20);
    EXPECT_EQ(in_the_air.state().status, OOZE_CRAWL_ARRIVED);
    EXPECT_LT(distance(in_the_air.root(), dvec3(3, 0, 1)), 0.02);

    Chase in_a_wall(level + crawler("position = [0.8, 0, 0]\ntarget = [1e6, 0, 0]"));
    EXPECT_LT(distance(in_a_wall.root(), dvec3(1.3, 0, 0)), 0.1);
    in_a_wall.run(20);
    EXPECT_EQ(in_a_wall.state().status, OOZE_CRAWL_BLOCKED);
    EXPECT_NEAR(in_a_wall.root().x, 3.7, 0.1);

    EXPECT_THAT([] { Chase chase("world = {floor = false}\n" + crawler("position = [0, 0, 0]")); },
                testing::ThrowsMessage<stage::BadInput>(testing::HasSubstr(":4: there is no ground under or near")));
}

/// The least distance between any two roots until all have stopped.
double least_gap(Chase& chase, double limit) {
    double least = 1e9;
    EXPECT_LT(chase.run(limit,
                        [&] {
                            for (size_t i = 0; i < chase.scene.crawlers.size(); ++i) {
                                for (size_t j = 0; j < i; ++j)
                                    least = std::min(least, distance(chase.root(i), chase.root(j)));
                            }
                        }),
              limit);
    return least;
}

dvec3 on_circle(double radius, int i, int count) {
    const double angle = 2 * glm::pi<double>() * i / count;
    return radius * dvec3(cos(angle), 0, sin(angle));
}

TEST(Crowd, crawlers_that_cross_keep_apart) {
    for (const int count : {2, 3, 8, 24}) {
        std::string scene;
        for (int i = 0; i < count; ++i)
            scene += crawler(fmt::format("position = {}\ntarget = {}", text_of(on_circle(5, i, count)),
                                         text_of(-on_circle(5, i, count))),
                             fmt::format("c{}", i));
        Chase chase(scene);
        EXPECT_GE(least_gap(chase, count < 8 ? 12 : 25), 0.59) << count;
        for (int i = 0; i < count; ++i) EXPECT_LT(distance(chase.root(i), -on_circle(5, i, count)), 0.02) << count;
    }
}

TEST(Crowd, gathers_round_one_goal) {
    std::string scene;
    for (int i = 0; i < 20; ++i)
        scene += crawler(fmt::format("position = {}\ntarget = [7, 0, 0]", text_of(on_circle(3, i, 20))),
                         fmt::format("c{}", i));
    Chase chase(scene);
    EXPECT_GE(least_gap(chase, 25), 0.59);
    for (int i = 0; i < 20; ++i) {
        EXPECT_EQ(chase.state(i).status, OOZE_CRAWL_ARRIVED);
        EXPECT_LT(distance(chase.root(i), dvec3(7, 0, 0)), 3);
    }
}

TEST(Crowd, two_that_meet_in_a_narrow_corridor_squeeze_past) {
    Chase chase("world = {bounds = [[-4, 0, -0.45], [4, 2, 0.45]]}\n" +
                crawler("position = [-3, 0, 0]\ntarget = [3, 0, 0]", "a") +
                crawler("position = [3, 0, 0]\ntarget = [-3, 0, 0]", "b"));
    EXPECT_LT(chase.run(30), 16);
    EXPECT_NEAR(chase.root(0).x, 3, 0.02);
    EXPECT_NEAR(chase.root(1).x, -3, 0.02);
}

} // namespace
