// Crawlers on real levels: the project's own stairs, and those in OOZE_TEST_DATA.
#include "bench/baselines/detour_peer.h"
#include "core/random.h"
#include "support/chase.h"

namespace {

using namespace test;

struct Course {
    const char* file;
    dvec3 start, goal;
    double step_height, radius;
};

const Course kNavTest = {"nav_test.obj", {18, -2.37, -21}, {-14, 7.93, 5}, 1.5, 0.3};
const Course kDungeon = {"dungeon.obj", {40, 9.998, 0}, {20, 15, -67}, 0.5, 0.3};
const std::array<Course, 3> kStairs = {
    {{"kenney_stairs_open.glb", {0.08, 0.122, -0.4}, {1.73, 1.34, -0.4}, 0.15, 0.1},
     {"kenney_stairs_corner.glb", {0.24, 0.122, -0.39}, {1.54, 1.34, -1.34}, 0.15, 0.1},
     {"kaykit_stairs.glb", {0, 0.5, 3.7}, {0, 4, 0.2}, 0.55, 0.3}}};

std::string level_of(const Course& course, bool has_floor = false) {
    return fmt::format("world = {{floor = {}}}\n[[collider]]\nmesh = '{}'\n", has_floor,
                       (data_folder() / "levels" / course.file).string());
}

std::string scene_of(const Course& course) {
    return level_of(course) +
           crawler(fmt::format(
               "position = {}\ntarget = {}\nstep_height = {}\nradius = {}\nspeed = {}\ntrail = {{seconds = 0}}",
               text_of(course.start), text_of(course.goal), course.step_height, course.radius, 4 * course.radius));
}

std::vector<Corners> triangles_near(const std::vector<Corners>& level, dvec3 point, double reach) {
    std::vector<Corners> near;
    std::ranges::copy_if(level, std::back_inserter(near), [&](const Corners& t) {
        return distance(clamp(point, min(t[0], min(t[1], t[2])), max(t[0], max(t[1], t[2]))), point) < reach &&
               length(cross(t[1] - t[0], t[2] - t[0])) > 1e-12;
    });
    return near;
}

/// It touches the level, and no line from its back to its centre, a little short of the skin, passes through that.
void expect_on_the_ground_and_in_the_open(const Chase& chase, const std::vector<Corners>& level, const Course& course) {
    const std::vector<dvec3> skin = chase.skin();
    const std::vector<Corners> near = triangles_near(level, chase.root(), 3 * course.radius + course.step_height);
    double least = 1e9, deepest = 0;
    for (size_t i = 0; i < skin.size(); i += 7) {
        double nearest = 1e9;
        int crossings = 0;
        for (const Corners& t : near) {
            nearest = std::min(nearest, distance_to(t, skin[i]));
            // A wall between it and the upright line through the root; or its back is under the ground.
            const dvec3 axis(chase.root().x, std::max(skin[i].y, chase.root().y + course.step_height), chase.root().z);
            const dvec3 above(skin[i].x, axis.y + course.step_height, skin[i].z);
            for (const auto& [from, to] :
                 {std::pair(skin[i], above), std::pair(above, dvec3(axis.x, above.y, axis.z))}) {
                const std::optional<double> hit = ray_hit(t, from, to - from);
                const bool is_roof = from == skin[i] && normal_of(t).y < 0;
                crossings += !hit || *hit <= 0 || *hit >= 1             ? 0
                             : is_roof                                  ? -1
                             : from == skin[i] || normal_of(t).y > -0.1 ? 1
                                                                        : 0;
            }
        }
        least = std::min(least, nearest);
        if (crossings > 0) deepest = std::max(deepest, nearest);
    }
    ASSERT_LT(least, 0.03 * course.radius) << "off the ground at " << text_of(chase.root());
    ASSERT_LT(deepest, 0.35 * course.radius) << "in a wall at " << text_of(chase.root());
}

void expect_arrival(const Course& course) {
    SCOPED_TRACE(course.file);
    Chase chase(scene_of(course));
    const std::vector<Corners> level = chase.level();
    double walked = 0;
    dvec3 last = chase.root();
    int steps = 0;
    const double seconds = chase.run(200, [&] {
        walked += length((chase.root() - last) * dvec3(1, 0, 1));
        last = chase.root();
        if (++steps % (full_size() ? 1 : 7) == 0 && !testing::Test::HasFailure())
            expect_on_the_ground_and_in_the_open(chase, level, course);
    });
    EXPECT_EQ(chase.state().status, OOZE_CRAWL_ARRIVED);
    EXPECT_LT(distance(chase.root(), course.goal), course.radius);
    EXPECT_NEAR(chase.state().distance / seconds / (4 * course.radius), 1, 0.1);

    // Both are measured on the map, since Detour's path does not follow the ground between its corners.
    const auto radius = float(course.radius);
    const auto path_for = [&](float slope) {
        return bench::DetourPeer(chase.scene.colliders[0].mesh,
                                 {radius, 1.24f * radius, float(course.step_height), slope})
            .path(course.start, course.goal);
    };
    auto corners = path_for(45.05f);
    if (!corners) corners = path_for(180); // Recast alone takes wide bevels for steep ground
    ASSERT_TRUE(corners);
    double shortest = 0;
    for (size_t i = 1; corners && i < corners->size(); ++i)
        shortest += length(((*corners)[i] - (*corners)[i - 1]) * glm::vec3(1, 0, 1));
    fmt::print("{}: {:.3f} of Detour's {:.2f} m\n", course.file, walked / shortest, shortest);
    EXPECT_LT(walked, 1.1 * shortest);
}

TEST(RealLevels, a_mesh_crawler_crosses_each) {
    SKIP_WITHOUT_DATA();
    for (const Course& course :
         {kNavTest, kDungeon, Course{"undulating.obj", {5012, 0.04, 5006}, {5088, 0.003, 5082}, 0.9, 0.3}, kStairs[0],
          kStairs[1], kStairs[2]})
        expect_arrival(course);
}

TEST(RealLevels, stairs_are_climbed_at_any_radius_that_fits) {
    SKIP_WITHOUT_DATA();
    for (const Course& stairs : kStairs) {
        for (const double factor : {0.35, 0.6, 0.8, 1.3, 1.7}) {
            Course course = stairs;
            course.radius *= factor;
            Chase chase(scene_of(course));
            chase.run(100);
            EXPECT_EQ(chase.state().status, OOZE_CRAWL_ARRIVED) << course.file << " " << course.radius;
            EXPECT_LT(distance(chase.root(), course.goal), course.radius + course.step_height)
                << course.file << " " << course.radius;
        }
    }
}

TEST(RealLevels, every_errand_between_two_random_places_ends) {
    SKIP_WITHOUT_DATA();
    for (const Course& course :
         {kNavTest, Course{kNavTest.file, kNavTest.start, {}, 0.9, 0.5}, kDungeon, kStairs[1], kStairs[2]}) {
        Chase chase(scene_of(course));
        ooze_crawler_set_speed(chase.simulation.world(), chase.id(), float(40 * course.radius));
        const std::vector<Corners> level = chase.level();
        ooze::Random random(5);
        for (int errand = 0; errand < (full_size() ? 1000 : 60); ++errand) {
            const Corners& t = level[size_t(random.between(0, float(level.size() - 1)))];
            const dvec3 start = chase.root(), target = (t[0] + t[1] + t[2]) / 3.0;
            ooze_crawler_go_to(chase.simulation.world(), chase.id(), &target.x, 0);
            ASSERT_LT(chase.run(60), 60) << course.file << " " << course.step_height << ": from " << text_of(start)
                                         << " to " << text_of(target) << ", at " << text_of(chase.root());
        }
    }
}

TEST(RealLevels, a_goal_overhead_is_reached_by_the_stairs_or_not_at_all) {
    SKIP_WITHOUT_DATA();
    Course course = kNavTest;
    course.start = {-14, -2.37, 5};
    Chase climber(scene_of(course));
    climber.run(100);
    EXPECT_LT(distance(climber.root(), course.goal), 0.1);
    EXPECT_NEAR(climber.state().distance, 37.5, 12.5);
    EXPECT_EQ(climber.trail_at(course.goal - dvec3(0, 0.5, 0)).trail.generation, 0);

    course.step_height = 0.9;
    for (const auto& [goal, status] : {std::pair(course.goal, OOZE_CRAWL_BLOCKED),
                                       {{-19, -2.369, 25}, OOZE_CRAWL_ARRIVED},
                                       {{45, -2.288, -25}, OOZE_CRAWL_BLOCKED}}) {
        course.goal = goal;
        Chase chase(scene_of(course));
        chase.run(200);
        EXPECT_EQ(chase.state().status, status) << text_of(goal);
    }
}

} // namespace
