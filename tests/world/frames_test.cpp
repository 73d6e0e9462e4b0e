// A host with its own frame rate, physics, threads and log.
#include <gmock/gmock.h>

#include <thread>

#include "support/art.h"
#include "support/photo.h"

namespace {

using namespace test;
using glm::make_vec3;

SUITE_ON_EACH_BACKEND(FrameRates);

void run(const Play& play, double frames_a_second, double seconds) {
    for (int i = 0; i < std::lround(seconds * frames_a_second); ++i)
        stage::check(ooze_world_step(play.simulation.world(), float(1 / frames_a_second)));
}

TEST(FrameRate, every_one_takes_the_same_steps) {
    std::set<std::string> results;
    for (const double rate : {30, 50, 60, 144, 1000}) {
        Play play("[[goo]]\nname = 'goo'\ncell_size = 0.08\nvelocity = [2, 0, 0]", OOZE_BACKEND_CPU);
        run(play, rate, 1);
        EXPECT_EQ(play.simulation.stats().steps, 60U) << rate;
        results.insert(play.bytes());
    }
    EXPECT_EQ(results.size(), 1U);
}

TEST(FrameRate, a_hosts_rigid_body_is_pushed_and_borne_alike_at_any) {
    constexpr double kMass = 5;
    std::vector<double> heights;
    for (const double rate : {60, 30, 144}) {
        Play play(
            fmt::format(
                "world = {{cell_size = 0.05}}\n[[collider]]\nbox = [0.3, 0.1, 0.3]\nposition = [0, 0.6, 0]\nmass = {}\n"
                "[[goo]]\nname = 'goo'\nshape = 'cube'\nmaterial = 'jelly'\nposition = [0, 0.19, 0]",
                kMass),
            OOZE_BACKEND_CPU);
        dvec3 position(0, 0.6, 0);
        double rise = 0, late_swing = 0;
        for (int frame = 0; frame < 4 * rate; ++frame) {
            rise += play.simulation.collider(0).impulse[1] / kMass - 9.81 / rate;
            position.y += rise / rate;
            stage::check(ooze_collider_move_to(play.simulation.world(), play.simulation.collider_id(0), &position.x,
                                               nullptr, 1 / rate));
            stage::check(ooze_world_step(play.simulation.world(), 1 / rate));
            if (frame == 3 * rate) heights.push_back(position.y);
            if (frame > 3 * rate) late_swing = std::max(late_swing, std::abs(position.y - heights.back()));
        }
        fmt::print("{} a second: at {:.4f} m, within {:.4f}\n", rate, heights.back(), late_swing);
        EXPECT_NEAR(heights.back(), heights[0], 0.01) << rate;
        EXPECT_LT(late_swing, 0.005) << rate;
    }
    EXPECT_NEAR(heights[0], 0.39, 0.04);
}

TEST(FrameRate, a_collider_glides_to_its_pose_and_stops) {
    Play play("[[collider]]\nbox = [1, 1, 1]", OOZE_BACKEND_CPU);
    const std::array<double, 3> goal = {3, 0, 0};
    const std::array<float, 4> quarter_turn = {0, 1, 0, 1};
    stage::check(ooze_collider_move_to(play.simulation.world(), play.simulation.collider_id(0), goal.data(),
                                       quarter_turn.data(), 1));
    run(play, 144, 0.5);
    EXPECT_NEAR(play.simulation.collider(0).position[0], 1.5, 1e-5);
    EXPECT_NEAR(play.simulation.collider(0).orientation[1], std::sin(M_PI / 8), 1e-5);
    run(play, 144, 1);
    EXPECT_EQ(play.simulation.collider(0).position[0], 3);
    EXPECT_FLOAT_EQ(play.simulation.collider(0).orientation[1], std::sqrt(0.5f));
}

TEST_P(FrameRates, a_picture_between_steps_shows_each_kind_part_way) {
    const TempFolder folder;
    const std::string sprite = sprite_table(save_art(folder, "a.png", draw_art({32, 32}, disc(0.25f, 32))));
    for (const std::string& body :
         {std::string("[[goo]]\nname = 'a'\nshape = 'sphere'\ncell_size = 0.06\nposition = [0, 0, 0]\nvelocity = [12, "
                      "0, 0]\nlook = 'opaque'"),
          std::string("[[soft]]\nname = 'a'\nsphere = 0.25\nposition = [0, 0, 0]\nvelocity = [12, 0, 0]"),
          sprite + "squash = 0\njiggle = 0",
          std::string("[[particles]]\nname = 'a'\nbox = [0, 0, 0]\nrotation = [0, 0, -90]\nspeed = 12\nrate = "
                      "0.5\nsize = 0.3\ngradient = [[0, 1, 1, 1, 1], [1, 1, 1, 1, 1]]")}) {
        SCOPED_TRACE(body);
        Play play(fmt::format("{}world = {{floor = false, gravity = [0, 0, 0]}}\n{}", kPlainLight, body),
                  {GetParam(), 0, &runner()});
        if (!play.scene.sprites.empty())
            stage::check(ooze_sprite_move(play.simulation.world(), play.simulation.sprites().id(0),
                                          std::array{12.f, 0.f, 0.f}.data()));
        for (int frame = 1; frame <= 4; ++frame) {
            stage::check(ooze_world_step(play.simulation.world(), 1.0 / 144));
            const Photo photo(play, {0, 0, 5}, {0, 0, 0}, 2);
            double sum = 0, count = 0;
            for (int pixel = 0; pixel < Photo::kSide * Photo::kSide; ++pixel) {
                if (distance(vec3(photo.pixels[pixel]), vec3(1)) > 0.02f) {
                    sum += pixel % Photo::kSide + 0.5;
                    ++count;
                }
            }
            EXPECT_NEAR(2 * sum / count / Photo::kSide - 1, 12.0 * frame / 144, 0.025) << frame;
        }
    }
}

TEST(Hooks, a_hosts_job_system_gives_the_same_bytes_and_its_log_is_told_once) {
    struct Host {
        int calls = 0;
        std::atomic<int> depth = 0;
        std::vector<std::string> lines;
    } host;
    const auto run_tasks = [](void* user, OozeTask* task, void* context, int32_t count) {
        Host& own = *static_cast<Host*>(user);
        EXPECT_EQ(++own.depth, 1);
        EXPECT_LE(count, 3);
        ++own.calls;
        {
            const std::jthread other(task, context, 0);
            for (int i = count - 1; i > 0; --i) task(context, i);
        }
        --own.depth;
    };
    const Play own(
        "world = {cell_size = 0.08}\n[[goo]]\nname = 'a'\nposition = [0, 0.2, 0]\n[[goo]]\nname = 'b'\nposition = [5, "
        "0.2, 0]",
        OOZE_BACKEND_CPU);
    stage::Scene scene = own.scene;
    scene.world.run_tasks = run_tasks;
    scene.world.user = &host;
    scene.world.log = [](void* user, const char* warning) { static_cast<Host*>(user)->lines.emplace_back(warning); };
    const stage::Simulation hosted(scene, {OOZE_BACKEND_CPU, 3});
    for (const stage::Simulation* simulation : {&own.simulation, &hosted}) {
        for (int i = 0; i < 3; ++i) stage::check(ooze_world_step(simulation->world(), 1));
    }
    EXPECT_GT(host.calls, 0);
    EXPECT_EQ(
        std::memcmp(own.simulation.particles(1).data(), hosted.particles(1).data(), hosted.particles(1).size_bytes()),
        0);
    EXPECT_THAT(host.lines, testing::ElementsAre(testing::HasSubstr("max_steps")));
}

} // namespace
