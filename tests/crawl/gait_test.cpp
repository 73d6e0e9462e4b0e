// Reach and pull.
#include <gmock/gmock.h>

#include "support/chase.h"
#include "support/hero.h"

namespace {

using namespace test;

const std::string kEast = "facing = [1, 0, 0]\ntarget = [100, 0, 0]\n";

/// A box 2 wide, 1 high and 2 long, with faces fine enough to bend.
std::string box_obj() {
    constexpr int kSide = 12;
    std::string text;
    for (int face = 0; face < 6; ++face) {
        for (int i = 0; i < 4 * kSide * kSide; ++i) {
            const int quad = i / 4, corner = face < 3 ? i % 4 : 3 - i % 4;
            dvec3 p;
            p[face % 3] = face < 3 ? 1 : -1;
            p[(face + 1) % 3] = 2.0 * (quad % kSide + int(corner == 1 || corner == 2)) / kSide - 1;
            p[(face + 2) % 3] = 2.0 * (int(quad / kSide) + int(corner >= 2)) / kSide - 1;
            text += fmt::format("v {} {} {}\n{}", p.x, p.y / 2, p.z, i % 4 == 3 ? "f -4 -3 -2 -1\n" : "");
        }
    }
    return text;
}

std::pair<double, double> ends_of(const Chase& chase) {
    const stage::BodyExtent extent = chase.simulation.extent_of_crawler(0);
    return {extent.low.x, extent.high.x};
}

TEST(Gait, the_edge_overshoots_the_reach_point_while_the_tail_stays_and_then_the_root_follows) {
    for (const double overshoot : {1.5, 1.1, 2.5}) {
        // A stride takes 100 steps, and the stretch the first 45.
        Chase chase(crawler(kEast + "reach = 0.4\nspeed = 0.24\n" +
                            (overshoot != 1.5 ? fmt::format("overshoot = {}", overshoot) : "")));
        chase.step(45);
        EXPECT_NEAR(chase.root().x, 0, 1e-5);
        EXPECT_NEAR(chase.state().reach_point[0], 0.4, 1e-4);
        EXPECT_NEAR(ends_of(chase).second, overshoot * 0.4, 2e-3);
        EXPECT_NEAR(ends_of(chase).first, -0.3, 2e-3);
        for (int step = 45; step < 99; step += 6) {
            chase.step(6);
            const double stretch = ends_of(chase).second - ends_of(chase).first - 0.6;
            EXPECT_NEAR(stretch / (overshoot * 0.4 - 0.3), 1 - chase.root().x / 0.4, 0.01) << "undone in proportion";
        }
        chase.step(1);
        EXPECT_NEAR(chase.root().x, 0.4, 1e-4);
    }
}

TEST(Gait, stretch_and_release_follow_their_curves) {
    Chase chase(crawler(kEast + "reach = 0.4\nspeed = 0.24\nstretch_share = 0.5\n"
                                "stretch_curve = [[0, 0], [0.2, 0.7], [0.6, 1.2], [1, 1]]\n"
                                "release_curve = [[0, 0], [0.4, 0.1], [0.8, 0.1], [1, 1]]"));
    int done = 0;
    const auto at_step = [&](int step) { chase.step(step - std::exchange(done, step)); };
    for (const auto& [step, share] : {std::pair(10, 0.7), {30, 1.2}, {50, 1}}) {
        at_step(step);
        EXPECT_NEAR(ends_of(chase).second, 0.3 + 0.3 * share, 2e-3) << step;
    }
    for (const auto& [step, share] : {std::pair(70, 0.1), {80, 0.1}, {90, 0.1}, {100, 1}}) {
        at_step(step);
        EXPECT_NEAR(chase.root().x, 0.4 * share, 1e-3) << step;
    }
    Chase straight(crawler(kEast + "reach = 0.4\nspeed = 0.24\nstretch_share = 0.5\nrelease_curve = [[0, 0], [1, 1]]"));
    straight.step(65);
    EXPECT_NEAR(straight.root().x, 0.4 * 0.3, 1e-4);
}

TEST(Gait, the_mean_speed_is_the_one_asked_for) {
    for (const auto& [speed, radius] : {std::pair(1.0, 0.3), {0.2, 0.05}, {7, 0.3}, {12, 0.1}, {3, 2}}) {
        const double way = 60 * radius;
        Chase chase(box({radius, 9, 20 * radius}, {way / 2, 0, 0}) +
                    crawler(fmt::format("speed = {}\nradius = {}\ntarget = [{}, 0, 0]", speed, radius, way)));
        const double seconds = chase.run(100);
        EXPECT_GT(chase.state().distance, 1.05 * way);
        EXPECT_NEAR(chase.state().distance / seconds / speed, 1, 0.05) << speed << " m/s at a radius of " << radius;
    }
}

TEST(Gait, a_body_keeps_its_volume_and_drapes_over_steps) {
    TempFolder folder;
    std::string stairs;
    for (int i = 0; i < 5; ++i) stairs += box({9, 0.3 * (i + 1), 4}, {5.5 + 0.35 * i, 0, 0});
    for (const std::string& mesh :
         {std::string(), fmt::format("mesh = '{}'", folder.write("box.obj", box_obj()).string())}) {
        Chase chase(stairs + crawler("target = [4, 0.75, 0.5]\n" + mesh));
        const double volume = chase.skin_volume();
        const auto ground = [](double x) { return 0.15 * std::clamp(std::floor((x - 1) / 0.35) + 1, 0.0, 5.0); };
        double widest_span = 0;
        chase.run(10, [&] {
            ASSERT_NEAR(chase.skin_volume() / volume, 1, chase.root().x < 0.2 ? 0.01 : 0.05) << chase.root().x;
            double lowest = 9, highest_resting = 0;
            for (const dvec3& p : chase.skin()) {
                // A riser is smoothed over one node of the lattice.
                ASSERT_GT(p.y, ground(p.x - 0.1) - 1e-4) << p.x;
                if (abs(p.y - ground(p.x)) < 1e-3) {
                    lowest = std::min(lowest, p.y);
                    highest_resting = std::max(highest_resting, p.y);
                }
            }
            ASSERT_LT(lowest, 9) << "it touches the ground";
            widest_span = std::max(widest_span, highest_resting - lowest);
        });
        EXPECT_GT(widest_span, 0.149) << "it lies on two treads at once";
        EXPECT_NEAR(chase.root().y, 0.75, 1e-3);
    }
}

TEST(Gait, a_long_stretch_stops_at_a_wall) {
    Chase chase(box({1, 3, 9}, {2.5, 0, 0}) + crawler("overshoot = 4\ntarget = [1.65, 0, 0]"));
    chase.run(5, [&] { ASSERT_LT(ends_of(chase).second, 2.005); });
    EXPECT_GT(chase.root().x, 1.55);
}

TEST(Gait, a_mesh_is_turned_to_its_front_and_scaled_to_the_radius) {
    const TempFolder folder;
    const std::filesystem::path dart =
        folder.write("dart.obj", "v 40 0 0\nv -20 0 9\nv -20 0 -9\nv -20 9 0\nf 1 2 3\nf 1 4 2\nf 1 3 4\nf 2 4 3");
    const Chase chase(crawler(fmt::format("mesh = '{}'\nrotation = [0, -90, 0]\nradius = 0.5", dart.string())));
    const dvec3 tip = std::ranges::max(chase.skin(), {}, [](dvec3 p) { return p.z; });
    EXPECT_LT(distance(tip, dvec3(0, 0, 0.5)), 0.03);
}

TEST(Gait, a_bad_curve_is_refused_with_the_reason) {
    const std::vector<std::pair<const char*, const char*>> cases = {
        {"stretch_curve = [[0, 0], [0.6, 0.5], [0.4, 0.7], [1, 1]]", ":3: stretch_curve has keys out of order"},
        {"release_curve = [[0, 0], [0.5, 0.5], [0.5, 0.7], [1, 1]]", ":3: release_curve has keys out of order"},
        {"release_curve = [[0, 0], [0.5, 1.5], [1, 1]]", "values must be from 0 to 1"},
        {"release_curve = [[0, 0], [0.9, 1]]", "must start at [0, 0] and end at [1, 1]"},
        {"release_curve = [[0, 0]]", "from 2 to 256 keys"},
        {"release_curve = [0, 1]", "a list of lists of 2 numbers"},
        {"release_curve = [[0, 0], [nan, 0], [1, 1]]", "nan"}};
    for (const auto& [keys, reason] : cases) {
        const std::string scene = crawler(keys);
        EXPECT_THAT([&] { Chase chase(scene); }, testing::ThrowsMessage<stage::BadInput>(testing::HasSubstr(reason)));
    }
}

} // namespace
