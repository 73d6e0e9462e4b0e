// Springs, friction and controls against closed forms.
#include "soft/soft_solver.h"
#include "support/jelly.h"

namespace {

using namespace test;
using ooze::kPi;

constexpr double kGravity = 9.81, kStep = OOZE_STEP_SECONDS;

/// The heights of a mass that hangs from a pin by one spring, from where that is slack.
std::vector<double> bob(double mass, double constant, double damping, int frames) {
    ooze::soft::RestShape rest_shape = {.network = {{{0, 1, 1, ooze::soft::SpringRole::kEdge}}, 1}};
    rest_shape.hull.points = {{0, 0.5f, 0}, {0, -0.5f, 0}};
    OozeWorldDef def;
    ooze_world_def_init(&def, sizeof def);
    def.floor = def.sleep = 0;
    ooze::Threads threads(1);
    ooze::soft::SoftSolver solver(def, threads);
    solver.add({rest_shape,
                {.size = 1, .mass = 2 * mass, .spring_constant = constant, .damping = damping},
                dvec3(0, 0.5, 0),
                {1, 0, 0, 0},
                {0, 0, 0}});
    solver[0].pin({0, 1, 0}, 0, true);
    const ooze::Level level(def);
    std::vector<double> heights(frames);
    for (double& height : heights) {
        solver.step(level);
        height = solver[0].origin().y + solver[0].points()[1].position.y;
    }
    return heights;
}

TEST(Spring, has_the_period_decay_and_stretch_of_a_damped_oscillator) {
    for (const auto& [mass, constant, damping] : {std::array{1.0, 100.0, 0.1}, {0.02, 8.0, 0.05}, {500.0, 2e4, 0.2}}) {
        const std::vector<double> heights = bob(mass, constant, damping, 1200);
        EXPECT_NEAR(-heights.back() / (mass * kGravity / constant), 1, 0.02);

        // The time and depth of each trough, by a parabola through its three frames.
        std::vector<glm::dvec2> troughs;
        for (size_t i = 1; troughs.size() < 3; ++i) {
            const double before = heights.at(i - 1), here = heights[i], after = heights.at(i + 1);
            if (here >= before || here > after) continue;
            const double offset = (before - after) / (2 * (before - 2 * here + after));
            troughs.emplace_back((double(i) + offset) * kStep, heights.back() - here + (before - after) * offset / 4);
        }
        const double rate = std::sqrt(constant / mass), seconds = troughs[2].x - troughs[0].x;
        EXPECT_NEAR(seconds / 2 / (2 * kPi / (rate * std::sqrt(1 - damping * damping))), 1, 0.02) << mass;
        EXPECT_NEAR(std::log(troughs[0].y / troughs[2].y) / seconds / (damping * rate), 1, 0.02) << mass;
    }
}

TEST(Soft, falls_freely_and_keeps_its_shape_in_the_air) {
    Jelly jelly("world = {floor = false}\n" + soft("sphere = 0.3\nposition = [5000, 0, 5000]\nvelocity = [2, 3, 0]"));
    const std::vector<dvec3> rest = jelly.skin();
    jelly.step(60);
    EXPECT_LT(distance(jelly.middle(), dvec3(5002, 3 - kGravity / 2, 5000)), 0.02);
    EXPECT_LT(misfit(rest, jelly.skin()), 1e-4);
}

TEST(Soft, a_collision_keeps_momentum) {
    Jelly jelly(
        "world = {floor = false, gravity = [0, 0, 0]}\n" +
        soft("box = [0.5, 0.5, 0.5]\nposition = [-1, 0, 0]\nvelocity = [3, 0, 0]\nmass = 2\nrotation = [10, 20, 30]",
             "a") +
        soft("sphere = 0.3\nposition = [0, 0.1, 0]\nmass = 5", "b"));
    jelly.step(60);
    const glm::vec3 momentum = 2.0f * make_vec3(jelly.state(0).velocity) + 5.0f * make_vec3(jelly.state(1).velocity);
    EXPECT_LT(distance(momentum, glm::vec3(6, 0, 0)), 0.03);
    EXPECT_GT(jelly.state(1).velocity[0], 0.6);
}

TEST(Soft, slides_as_far_as_coulomb_says_on_a_plane_a_box_a_mesh_or_another_body) {
    const TempFolder folder;
    std::vector<Corners> tiles;
    for (double x = -1; x < 6; x += 0.25) {
        tiles.push_back({dvec3(x, 1, -1), dvec3(x, 1, 1), dvec3(x + 0.25, 1, 1)});
        tiles.push_back({dvec3(x, 1, -1), dvec3(x + 0.25, 1, 1), dvec3(x + 0.25, 1, -1)});
    }
    for (const std::string& ground :
         {std::string("world = {bounds = [[-9, 1, -9], [9, 9, 9]], floor_friction = 0.2}\n"),
          std::string("[[collider]]\nbox = [20, 2, 0.7]\nfriction = 0.2\n"),
          fmt::format("[[collider]]\nmesh = '{}'\nfriction = 0.2\n",
                      folder.write("tiles.obj", text_of(tiles)).string()),
          soft("box = [12, 1, 4]\nfriction = 0.2\npins = [[0, 0, 0]]\npin_radius = 99", "slab")}) {
        Jelly jelly(ground +
                    soft("box = [0.6, 0.2, 0.6]\nposition = [0, 1.101, 0]\nvelocity = [3, 0, 0]\nfriction = 0.2"));
        jelly.step(150);
        EXPECT_NEAR(jelly.middle(jelly.count() - 1).x / (3 * 3 / (2 * 0.2 * kGravity)), 1, 0.03) << ground;
    }
}

TEST(Soft, holds_on_a_gentle_slope_and_slides_on_a_steep_one) {
    for (const double degrees : {20.0, 35.0}) {
        const double angle = glm::radians(degrees), pull = kGravity * (std::sin(angle) - 0.5 * std::cos(angle));
        Jelly jelly(fmt::format("world = {{sleep = false, gravity = [{}, {}, 0]}}\n", kGravity * std::sin(angle),
                                -kGravity * std::cos(angle)) +
                    soft("box = [0.6, 0.2, 0.6]\nposition = [0, 0.1, 0]"));
        jelly.step(60);
        const double start = jelly.middle().x;
        jelly.step(120);
        EXPECT_NEAR(jelly.middle().x - start, std::max(pull, 0.0) * (3 * 3 - 1) / 2, pull > 0 ? 0.2 : 0.002);
    }
}

TEST(Soft, stiffness_feels_the_same_at_any_size_mass_and_fineness) {
    const auto sag = [](double size, const std::string& keys) {
        Jelly jelly(soft(fmt::format("box = [{0}, {0}, {0}]\nposition = [0, {1}, 0]\n{2}", size, size / 2, keys)));
        EXPECT_TRUE(jelly.settle(60)) << keys;
        return 0.5 - jelly.middle().y / size;
    };
    const double usual = sag(0.5, "");
    std::printf("sag %.4f\n", usual);
    EXPECT_GT(usual, 0.002);
    for (const double size : {0.01, 100.0}) EXPECT_NEAR(sag(size, "") / usual, 1, 0.25) << size;
    for (const char* keys : {"mass = 0.001", "mass = 1e6"}) EXPECT_NEAR(sag(0.5, keys) / usual, 1, 0.02) << keys;
    for (const char* keys : {"divisions = 2", "divisions = 5"}) EXPECT_NEAR(sag(0.5, keys) / usual, 1, 0.3) << keys;
    EXPECT_GT(sag(0.5, "stiffness = 0"), 3 * usual);
    EXPECT_LT(sag(0.5, "stiffness = 1"), usual / 3);
}

TEST(Soft, no_stiffness_damping_or_load_blows_it_up) {
    for (const char* keys :
         {"spring_constant = 1e15", "spring_constant = 1e-9", "damping = 0", "damping = 10",
          "mass = 1e-9\nspring_constant = 1e15", "velocity = [900, -700, 0]", "stiffness = 1\ndamping = 0"}) {
        for (const char* shape : {"box = [0.4, 0.3, 0.5]", "sphere = 0.2\ndivisions = 2"}) {
            Jelly jelly("world = {bounds = [[-1, 0, -1], [1, 3, 1]]}\n" +
                        soft(fmt::format("{}\nrotation = [20, 30, 0]\n{}", shape, keys)) +
                        soft("box = [0.6, 0.6, 0.6]\nposition = [0, 2, 0]\nmass = 1e5", "anvil"));
            jelly.step(240);
            for (const size_t body : {0, 1}) {
                EXPECT_LT(length(make_vec3(jelly.state(body).velocity)), 8) << shape << keys;
                EXPECT_LT(distance(jelly.extent(body).low, jelly.extent(body).high), 4.2) << shape << keys;
            }
        }
    }
}

TEST(Soft, can_be_pinned_poked_and_carried) {
    Jelly hung(soft("box = [0.4, 0.4, 0.4]\nposition = [0, 2, 0]\npins = [[0.2, 2.2, 0.2]]"));
    hung.step(300);
    const auto is_at_pin = [](dvec3 point) { return distance(point, dvec3(0.2, 2.2, 0.2)) < 1e-5; };
    EXPECT_EQ(std::ranges::count_if(hung.skin(), is_at_pin), 3);
    const dvec3 pin(0.2, 2.2, 0.2);
    ASSERT_EQ(ooze_soft_unpin(hung.simulation.world(), hung.id(), &pin.x, 0), OOZE_OK);
    hung.step(60);
    EXPECT_LT(hung.middle().y, 0.6);

    // A ball with weight sags, and may roll to rest another way up, so only a weightless one has a shape to regain.
    for (const double gravity : {kGravity, 0.0}) {
        Jelly poked(fmt::format("world = {{gravity = [0, {}, 0]}}\n", -gravity) +
                    soft("sphere = 0.3\nposition = [0, 0.3, 0]") + "[[event]]\ntime = 10\npoke = [0, 0.6, 0]");
        poked.step(600);
        ASSERT_TRUE(poked.state().asleep);
        const std::vector<dvec3> before = poked.skin();
        const auto nearest =
            std::ranges::min_element(before, {}, [](dvec3 point) { return distance(point, dvec3(0, 0.6, 0)); });
        const double radius = distance(*nearest, poked.middle());
        const auto dent = [&] { return radius - distance(poked.skin()[nearest - before.begin()], poked.middle()); };
        poked.step(4);
        std::printf("dent %.3f\n", dent());
        EXPECT_GT(dent(), 0.1 * radius);
        if (gravity > 0) {
            EXPECT_TRUE(poked.settle(10));
            continue;
        }
        poked.step(300);
        EXPECT_NEAR(dent(), 0, 0.01 * radius);
        EXPECT_LT(misfit(before, poked.skin()), 0.01 * radius);
    }

    Jelly carried(soft("sphere = 0.3\nposition = [0, 0.3, 0]") +
                  "[[event]]\ngrab = [0, 0.6, 0]\n[[event]]\ndrag = [2, 2, 0]\n" +
                  "[[event]]\ntime = 4\nrelease = true");
    carried.step(240);
    EXPECT_LT(distance(carried.middle(), dvec3(2, 1.7, 0)), 0.1);
    carried.step(120);
    EXPECT_LT(carried.middle().y, 0.8);
}

} // namespace
