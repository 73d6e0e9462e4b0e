// Slime dropped on stairs and levels: the project's own, and those in OOZE_TEST_DATA.
#include <limits>

#include "support/play.h"
#include "support/triangles.h"

namespace {

using namespace test;

struct Drop {
    const char* file; ///< in the data's levels/, or else in scenes/
    dvec3 above;      ///< a point on the level
    dvec3 velocity;
    double volume;
    bool floor;
};

constexpr double kSmall = 0.0244140625; // 51,200 particles in cells of 1/64 m

class Levels : public OnEachBackend {
protected:
    static void drop(const Drop& drop) {
        const std::filesystem::path own = source_folder() / "scenes" / drop.file;
        const double radius = std::cbrt(drop.volume * 3 / (4 * glm::pi<double>()));
        Play play(fmt::format(
                      "world = {{floor = {}, cell_size = {}}}\n[[collider]]\nmesh = '{}'\n"
                      "[[goo]]\nname = 'goo'\nhold = 0\nvolume = {}\nposition = [{}, {}, {}]\nvelocity = [{}, {}, {}]",
                      drop.floor, cell_for(drop.volume, 51'200),
                      (exists(own) ? own : data_folder() / "levels" / drop.file).string(), drop.volume, drop.above.x,
                      drop.above.y + 3.5 * radius, drop.above.z, drop.velocity.x, drop.velocity.y, drop.velocity.z),
                  GetParam());
        // Long enough for it to stop tumbling, since the gap is that of goo at rest.
        const int frames = is_full_size() ? 600 : 30 * int(std::lround(6 * std::sqrt(radius / 0.18)));
        double least = 1e30, most = 0;
        Findings findings{};
        for (int frame = 0; frame < frames; frame += 10) {
            play.step(10);
            least = std::min(least, play.volume() / drop.volume);
            most = std::max(most, play.volume() / drop.volume);
            if (frame % 30 != 20) continue;
            ASSERT_TRUE(play.is_finite());
            findings = inspect(play, drop.floor);
            ASSERT_LE(findings.deepest, 0.5) << "at frame " << frame + 10;
        }
        fmt::print("{}, {:g} m^3: volume {:.3f} to {:.3f}, gap {:.2f} cells, {} bytes a particle\n", drop.file,
                   drop.volume, least, most, findings.gap, play.simulation.stats().memory / 51'200);
        EXPECT_GT(least, 0.94);
        EXPECT_LT(most, 1.06);
        EXPECT_LT(findings.gap, 0.5) << "a particle's centre is a quarter of a cell from the goo's surface";
        EXPECT_TRUE(play.simulation.goo(0).grounded);
        EXPECT_LE(play.simulation.stats().memory, 400U * 51'200);
        EXPECT_EQ(play.simulation.stats().stalled_steps, 0);
    }

private:
    /// In cells.
    struct Findings {
        double deepest; ///< of any particle that has the back of a face straight above it
        double gap;     ///< the median, over the columns in which goo is near the ground, of its least distance
    };

    static std::vector<Corners> triangles_near(const Play& play, bool floor) {
        const stage::Mesh& mesh = play.scene.colliders[0].mesh;
        const dvec3 margin(2 * play.cell(), 1e3, 2 * play.cell()), low = play.low() - margin,
                                                                   high = play.high() + margin;
        std::vector<Corners> near;
        if (floor) near.push_back({dvec3(-1e3, 0, -1e3), dvec3(0, 0, 1e3), dvec3(1e3, 0, -1e3)});
        for (size_t i = 0; i < mesh.indices.size(); i += 3) {
            const Corners t = {mesh.positions[mesh.indices[i]], mesh.positions[mesh.indices[i + 1]],
                               mesh.positions[mesh.indices[i + 2]]};
            if (all(lessThan(min(t[0], min(t[1], t[2])), high)) && all(greaterThan(max(t[0], max(t[1], t[2])), low)))
                near.push_back(t);
        }
        return near;
    }

    static Findings inspect(const Play& play, bool floor) {
        const std::vector<Corners> triangles = triangles_near(play, floor);
        const double cell = play.cell();
        Findings findings{};
        std::map<std::pair<int, int>, double> gaps;
        for (const dvec3& point : play.positions()) {
            double above = 1e30, below = 1e30;
            bool is_under_a_back = false;
            for (const Corners& t : triangles) {
                if (point.x < std::min({t[0].x, t[1].x, t[2].x}) || point.x > std::max({t[0].x, t[1].x, t[2].x}))
                    continue;
                const double rise = ray_hit(t, point, {0, 1, 0}).value_or(std::numeric_limits<double>::quiet_NaN());
                if (rise <= 0) below = std::min(below, -rise * std::abs(normal_of(t).y));
                if (rise > 0 && rise < above) {
                    above = rise;
                    is_under_a_back = normal_of(t).y > 0;
                }
            }
            if (is_under_a_back || below == 1e30) {
                double nearest = 1e30;
                for (const Corners& t : triangles) nearest = std::min(nearest, distance_to(t, point));
                findings.deepest = std::max(findings.deepest, nearest / cell);
            }
            if (below > 2 * cell) continue;
            double& gap =
                gaps.try_emplace({int(std::floor(point.x / cell)), int(std::floor(point.z / cell))}, 2).first->second;
            gap = std::min(gap, below / cell);
        }
        std::vector<double> sorted = {2};
        for (const auto& [column, gap] : gaps) sorted.push_back(gap);
        std::ranges::sort(sorted);
        findings.gap = sorted[sorted.size() / 2];
        return findings;
    }
};

INSTANTIATE_TEST_SUITE_P(On, Levels, testing::Values(OOZE_BACKEND_CPU, OOZE_BACKEND_GPU), backend_name);

TEST_P(Levels, own_stairs) {
    SKIP_ON_SOFTWARE_GPU();
    if (!full_size()) GTEST_SKIP() << "scripts/acceptance runs it";
    drop({"stairs.obj", {0, 1.02, 0}, {0.8, 0, 0}, kSmall, true});
}

#define LEVEL_TEST(name, is_quick, ...)                                                \
    TEST_P(Levels, name) {                                                             \
        SKIP_ON_SOFTWARE_GPU();                                                        \
        SKIP_WITHOUT_DATA();                                                           \
        if (!(is_quick) && !full_size()) GTEST_SKIP() << "scripts/acceptance runs it"; \
        drop({__VA_ARGS__});                                                           \
    }

LEVEL_TEST(open_stairs, false, "kenney_stairs_open.glb", {1.3, 1.1, -0.4}, {-0.5, 0, 0}, kSmall, true)
LEVEL_TEST(corner_stairs, false, "kenney_stairs_corner.glb", {1.54, 1.2, -1.1}, {0, 0, 0.5}, kSmall, true)
LEVEL_TEST(bevelled_stairs, false, "kaykit_stairs.glb", {0, 3.5, 1}, {0, 0, 1}, 0.5, true)
LEVEL_TEST(floors_above_floors, false, "nav_test.obj", {-14, 7.93, 5}, {0.5, 0, 0}, kSmall, false)
LEVEL_TEST(dungeon, true, "dungeon.obj", {40, 9.998, 0}, {0, 0, -1}, 0.5, false)
LEVEL_TEST(hills_5_km_out, false, "undulating.obj", {5012, 0.04, 5006}, {0.5, 0, 0.5}, kSmall, false)

} // namespace
