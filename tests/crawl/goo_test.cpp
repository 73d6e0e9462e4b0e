// Crawlers that steer simulated goo.
#include <algorithm>

#include "support/chase.h"
#include "support/hero.h"

namespace {

using namespace test;

SUITE_ON_EACH_BACKEND(GooCrawler);

std::string world_for(double volume, bool has_floor = true) {
    return fmt::format("world = {{floor = {}, cell_size = {}}}\n", has_floor,
                       cell_for(volume, full_size() ? 16'000 : 4'000));
}

double share_within(const Chase& chase, dvec3 place, double reach) {
    const std::vector<dvec3> particles = chase.positions();
    return double(std::ranges::count_if(particles, [&](dvec3 p) { return distance(p, place) < reach; })) /
           double(particles.size());
}

HERO_TEST(GooCrawler, reaches_and_pulls_at_the_speed_asked_for) {
    for (const double speed : {0.4, 1.0}) {
        Chase chase(world_for(0.05) + hero() +
                        crawler(fmt::format("goo = 'hero'\ntarget = [{}, 0, 0]\nspeed = {}", 4 * speed, speed)),
                    backend);
        chase.step(1);
        const double volume = chase.volume();
        double shortest = 1e9, longest = 0, least_volume = 1e9;
        const double seconds = chase.run(8, [&] {
            if (chase.center().x < speed || chase.center().x > 3 * speed) return;
            shortest = std::min(shortest, chase.high().x - chase.low().x);
            longest = std::max(longest, chase.high().x - chase.low().x);
            if (chase.simulation.stats().steps % 10 == 0) least_volume = std::min(least_volume, chase.volume());
        });
        EXPECT_NEAR(4 / seconds, 1, 0.1) << speed;
        EXPECT_NEAR(chase.center().x, 4 * speed, 0.1);
        EXPECT_GT(longest / shortest, 1.1) << speed;
        EXPECT_GT(least_volume, 0.95 * volume);
    }
}

struct Climb {
    std::filesystem::path file;
    dvec3 start, goal;
    double step_height, volume, speed;
};

void expect_climb(const Climb& climb, OozeBackend backend) {
    const double radius = std::cbrt(climb.volume * 3 / (4 * glm::pi<double>()));
    Chase chase(
        world_for(climb.volume) + fmt::format("[[collider]]\nmesh = '{}'\n", climb.file.string()) +
            hero(fmt::format("volume = {}\nposition = {}", climb.volume, text_of(climb.start + dvec3(0, radius, 0)))) +
            crawler(fmt::format("goo = 'hero'\ntarget = {}\nstep_height = {}\nspeed = {}", text_of(climb.goal),
                                climb.step_height, climb.speed)),
        backend);
    const double seconds = chase.run(4 * distance(climb.start, climb.goal) / climb.speed);
    const double arrived = share_within(chase, chase.center(), 2 * radius);
    fmt::print("{}, {:.3g} m^3 at {:.3g} m/s: {:.1f} s, {:.2f}% of its particles\n", climb.file.filename().string(),
               climb.volume, climb.speed, seconds, 100 * arrived);
    SCOPED_TRACE(climb.file);
    EXPECT_EQ(chase.state().status, OOZE_CRAWL_ARRIVED);
    EXPECT_LT(distance(chase.center(), climb.goal), 2.2 * radius);
    EXPECT_GE(arrived, 0.97);
    EXPECT_LT(seconds, 1.5 * chase.state().distance / climb.speed);
}

HERO_TEST(GooCrawler, flows_up_real_stairs) {
    SKIP_WITHOUT_DATA();
    const std::filesystem::path levels = data_folder() / "levels";
    const Climb open = {levels / "kenney_stairs_open.glb", {-0.4, 0, -0.4}, {1.73, 1.34, -0.4}, 0.15, 0.03, 1};
    const Climb corner = {levels / "kenney_stairs_corner.glb", {-0.3, 0, -0.39}, {1.54, 1.34, -1.34}, 0.15, 0.03, 1};
    const Climb steep = {levels / "kaykit_stairs.glb", {0, 0, 4.8}, {0, 4, 0.2}, 0.55, 0.5, 1.5};
    for (const Climb& climb : {open, corner, steep}) {
        expect_climb(climb, backend);
        for (const auto& [size, pace] : {std::pair(1.67, 1.0), {0.4, 1.0}, {1.0, 0.5}, {1.67, 2.0}, {0.1, 0.7}}) {
            if (full_size() && (size > 0.1 || climb.volume > 0.1))
                expect_climb(
                    {climb.file, climb.start, climb.goal, climb.step_height, size * climb.volume, pace * climb.speed},
                    backend);
        }
    }
}

HERO_TEST(GooCrawler, follows_a_hosts_path_up_a_wall) {
    Chase chase(world_for(0.05) + box({1, 8, 4}, {1.5, 0, 0}) + hero() +
                    crawler("goo = 'hero'\npath = [[0, 0, 0], [0.9, 0, 0], [1, 0.1, 0], [1, 2, 0]]\n"
                            "normals = [[0, 1, 0], [0, 1, 0], [-1, 0, 0], [-1, 0, 0]]"),
                backend);
    EXPECT_LT(chase.run(8), 8);
    chase.step(30);
    EXPECT_GE(share_within(chase, {0.85, 2, 0}, 0.5), 0.97);
}

TEST(GooCrawlers, one_whose_goo_is_gone_is_blocked) {
    Chase chase("world = {cell_size = 0.06}\n" + hero() + crawler("goo = 'hero'\ntarget = [4, 0, 0]"));
    chase.step(10);
    OozeWorld* world = chase.simulation.world();
    ASSERT_EQ(ooze_goo_destroy(world, chase.simulation.goo_id(0)), OOZE_OK);
    ASSERT_EQ(ooze_world_step(world, OOZE_STEP_SECONDS), OOZE_OK);
    EXPECT_EQ(chase.state().status, OOZE_CRAWL_BLOCKED);
}

} // namespace
