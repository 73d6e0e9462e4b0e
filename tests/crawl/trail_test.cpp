// Trails, as a game asks about them.
#include "support/chase.h"
#include "support/hero.h"

namespace {

using namespace test;

dvec3 middle_of(const OozeTrailRung& rung) { return (make_vec3(rung.left) + make_vec3(rung.right)) / 2.0; }
bool is_on_trail(const Chase& chase, dvec3 point) { return chase.trail_at(point).trail.generation != 0; }

TEST(Trail, texture_distance_is_the_paths_length_and_never_changes_once_laid) {
    Chase chase(box({0.3, 3, 6}, {3, 0, -1}) + box({0.3, 3, 6}, {6, 0, 2}) +
                crawler("target = [9, 0, 1]\ntrail = {seconds = 0}"));
    chase.step(400);
    std::vector<std::pair<dvec3, double>> laid;
    for (const OozeTrailRung& rung : chase.rungs()) {
        if (distance(middle_of(rung), chase.root()) > 1) laid.emplace_back(middle_of(rung), rung.distance);
    }
    ASSERT_GT(laid.size(), 8);
    chase.run(30);
    for (const auto& [point, along] : laid) EXPECT_NEAR(chase.trail_at(point).distance, along, 1e-3);

    const std::vector<OozeTrailRung> rungs = chase.rungs();
    EXPECT_NEAR(rungs.back().distance / chase.state().distance, 1, 0.01);
    for (size_t i = 1; i < rungs.size(); ++i) {
        EXPECT_NEAR(
            (rungs[i].distance - rungs[i - 1].distance) / distance(middle_of(rungs[i]), middle_of(rungs[i - 1])), 1,
            0.01);
        EXPECT_NEAR(distance(make_vec3(rungs[i].left), make_vec3(rungs[i].right)), 0.45, 1e-4);
    }
}

TEST(Trail, tells_how_fresh_it_is_and_dries_from_its_tail) {
    Chase chase(crawler("target = [8, 0, 0]\ntrail = {seconds = 10, width = 0.5}"));
    chase.step(480);
    for (const double x : {1, 3, 6}) {
        const OozeTrailHit hit = chase.trail_at({x, 0, 0.24});
        EXPECT_NEAR(hit.distance, x, 1e-3);
        EXPECT_NEAR(hit.age, 8 - x, 0.25);
        EXPECT_NEAR(hit.freshness, 1 - hit.age / 10, 1e-5);
        EXPECT_NEAR(hit.direction[0], 1, 1e-4);
        EXPECT_FALSE(is_on_trail(chase, {x, 0, 0.26}));
        EXPECT_FALSE(is_on_trail(chase, {x, 0.15, 0}));
    }
    chase.step(360);
    EXPECT_FALSE(is_on_trail(chase, {3.5, 0, 0}));
    EXPECT_TRUE(is_on_trail(chase, {4.5, 0, 0}));
    ASSERT_EQ(ooze_crawler_destroy(chase.simulation.world(), chase.id()), OOZE_OK);
    for (int step = 0; step < 620; ++step) ooze_world_step(chase.simulation.world(), OOZE_STEP_SECONDS);
    EXPECT_TRUE(chase.rungs().empty());
}

TEST(Trail, folds_over_treads_and_risers_and_keeps_off_the_floors_above_and_below) {
    std::string level = box({4, 0.02, 2}, {4.2, 0.79, 0}) + box({2, 0.02, 2}, {4, 1.3, 0});
    for (int i = 0; i < 4; ++i) level += box({0.3, 0.4 * (i + 1), 2}, {1.15 + 0.3 * i, 0, 0});
    Chase chase(level + crawler("target = [5.6, 0.8, 0]"));
    chase.run(10);
    double before = 0;
    for (int i = 0; i < 4; ++i) {
        // Up a riser and along a tread, the texture goes on at a steady pace.
        for (const dvec3 offset : {dvec3(0, 0.05, 0), dvec3(0, 0.15, 0), dvec3(0.06, 0.2, 0), dvec3(0.22, 0.2, 0)}) {
            const OozeTrailHit hit = chase.trail_at(dvec3(1 + 0.3 * i, 0.2 * i, 0.15) + offset);
            ASSERT_NE(hit.trail.generation, 0) << i << " " << text_of(offset);
            EXPECT_GT(hit.distance, std::exchange(before, hit.distance) + 0.02);
        }
    }
    for (double x = 2.5; x < 5; x += 0.125) { // NOLINT(clang-analyzer-security.FloatLoopCounter)
        EXPECT_TRUE(is_on_trail(chase, {x, 0.8, 0}));
        EXPECT_FALSE(is_on_trail(chase, {x, 0, 0}) || is_on_trail(chase, {x, 1.29, 0}));
    }
}

TEST(Trail, where_it_crosses_itself_the_later_passing_counts) {
    Chase chase(crawler("path = [[0, 0, 0], [4, 0, 0], [4, 0, 2], [2, 0, 2], [2, 0, -2]]\ntrail = {seconds = 0}"));
    chase.run(20);
    EXPECT_NEAR(chase.trail_at({2, 0, 0}).direction[2], -1, 1e-4);
    EXPECT_NEAR(chase.trail_at({1.5, 0, 0}).direction[0], 1, 1e-4);
}

TEST(Trail, past_its_cap_loses_its_oldest_marks_and_holds_no_more_memory) {
    std::string path = "path = [";
    for (int i = 0; i < 600; ++i) path += text_of(3.0 * dvec3(sin(0.2 * i), 0, 1 - cos(0.2 * i))) + ",";
    Chase chase(crawler(path + "]\nspeed = 5\ntrail = {seconds = 0, max_marks = 100}"));
    chase.step(600);
    const uint64_t memory = chase.simulation.stats().crawl_memory;
    chase.run(100);
    EXPECT_EQ(chase.simulation.stats().crawl_memory, memory);
    EXPECT_GT(chase.rungs().front().distance, 300);
    EXPECT_LT(distance(middle_of(chase.rungs().back()), chase.root()), 1e-3);
}

TEST(Trail, goo_leaves_one_where_it_touches_the_ground) {
    Chase chase("world = {cell_size = 0.05}\n" + hero("trail = true") + event(0.2, "move = [1.5, 0, 0]") +
                event(1, "jump = 3.5"));
    chase.step(140);
    EXPECT_TRUE(is_on_trail(chase, {0.6, 0, 0}));
    EXPECT_FALSE(is_on_trail(chase, {1.65, 0, 0}));
    EXPECT_TRUE(is_on_trail(chase, chase.center() * dvec3(1, 0, 1) - dvec3(0.2, 0, 0)));
}

} // namespace
