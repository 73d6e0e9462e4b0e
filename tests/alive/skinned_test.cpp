// Molds that follow a skeleton.
#include <gmock/gmock.h>

#include "stage/import/rig.h"
#include "support/small_scenes.h"
#include "support/triangles.h"

namespace {

using namespace test;

SUITE_ON_EACH_BACKEND(Skinned);

std::filesystem::path man_file() { return source_folder() / "scenes/art/man.glb"; }

std::string man(const std::string& keys) {
    return hero(
        fmt::format("shape = '{}'\nvolume = 0.17\nposition = [0, 0.84, 0]\n{}", man_file().generic_string(), keys));
}

/// The man's mesh as the stage's own skinning poses it, sampled on a lattice: its centroid, volume and inside.
class PosedMan {
public:
    PosedMan(const stage::Rig& rig, size_t clip, double seconds)
        : mesh_(rig.pose(rig.sample(rig.clips[clip], std::fmod(seconds, rig.clips[clip].duration)))) {
        // Each column along Z is inside wherever its crossings do not cancel.
        std::map<std::pair<int, int>, std::vector<std::pair<double, int>>> columns;
        for (size_t i = 0; i < mesh_.indices.size(); i += 3) {
            const Corners t = {corner(i), corner(i + 1), corner(i + 2)};
            const glm::ivec3 low = floor(min(t[0], min(t[1], t[2])) / kStep),
                             high = ceil(max(t[0], max(t[1], t[2])) / kStep);
            for (int x = low.x; x <= high.x; ++x) {
                for (int y = low.y; y <= high.y; ++y) {
                    if (const auto z = ray_hit(t, dvec3(x + 1e-3, y + 2e-3, 0) * kStep, {0, 0, 1}))
                        columns[{x, y}].emplace_back(*z, normal_of(t).z < 0 ? 1 : -1);
                }
            }
        }
        for (auto& [column, crossings] : columns) {
            std::ranges::sort(crossings);
            int depth = 0;
            for (size_t i = 0; i + 1 < crossings.size(); ++i) {
                depth += crossings[i].second;
                for (auto z = int(std::ceil(crossings[i].first / kStep));
                     depth != 0 && z * kStep < crossings[i + 1].first; ++z)
                    inside_.push_back(dvec3(column.first, column.second, z) * kStep);
            }
        }
        for (const dvec3& point : inside_) centroid_ += point / double(inside_.size());
    }

    double volume() const { return double(inside_.size()) * kStep * kStep * kStep; }

    /// The fraction of the particles that lie within a cell of the mesh, and the greatest gap in cells from a point in
    /// the mesh to a particle. `scale` is the goo's size over the mesh's.
    std::pair<double, double> match(const Play& play, double scale) const {
        constexpr size_t kSamples = 400;
        std::vector<dvec3> particles = play.positions();
        const glm::dquat undo = inverse(orientation_of(play));
        const dvec3 center = play.center();
        for (dvec3& particle : particles) particle = centroid_ + undo * (particle - center) / scale;
        const auto gap = [&, cell = play.cell() / scale](dvec3 point, const std::vector<dvec3>& others) {
            double least = 1e30;
            for (const dvec3& other : others) least = std::min(least, dot(point - other, point - other));
            return std::sqrt(least) / cell;
        };
        double within = 0, widest = 0;
        for (size_t i = 0; i < kSamples; ++i) {
            within += gap(particles[i * 7919 % particles.size()], inside_) < 1 ? 1.0 / kSamples : 0;
            widest = std::max(widest, gap(inside_[i * 7919 % inside_.size()], particles));
        }
        return {within, widest};
    }

private:
    static constexpr double kStep = 0.025;
    dvec3 corner(size_t i) const { return mesh_.positions[mesh_.indices[i]]; }

    stage::Mesh mesh_;
    std::vector<dvec3> inside_;
    dvec3 centroid_{0};
};

HERO_TEST(Skinned, a_man_walks_and_waves_within_a_cell_of_his_mesh_and_loses_no_limb) {
    const int half = full_size() ? 1800 : 150;
    Play play(man("animation = 'walk'") + event(0, "move = [0.6, 0, 0.6]") + event(half / 60.0, "move = [0, 0, 0]") +
                  event(half / 60.0, "play = 'wave'"),
              backend);
    const stage::Rig& rig = *play.scene.goos[0].mesh.rig;
    ASSERT_EQ(rig.skins[0].size(), 50U);
    const double scale = std::cbrt(0.17 / PosedMan(rig, 2, 0).volume());
    double worst_within = 1, worst_gap = 0;
    for (size_t clip = 0; clip < 2; ++clip) {
        for (int frame = 0; frame < half;) {
            const int steps = std::min(full_size() ? 97 : 53, half - frame);
            play.step(steps);
            const auto [within, gap] = PosedMan(rig, clip, (frame += steps) / 60.0).match(play, scale);
            worst_within = std::min(worst_within, within);
            worst_gap = std::max(worst_gap, gap);
            ASSERT_GT((orientation_of(play) * dvec3(0, 1, 0)).y, 0.97) << "he stands upright";
            ASSERT_LT(play.low().y, 2 * play.cell()) << "and on the ground";
        }
    }
    fmt::print("at least {:.3f} within a cell; no part is over {:.2f} cells from goo\n", worst_within, worst_gap);
    EXPECT_GE(worst_within, 0.9);
    EXPECT_LT(worst_gap, 3);
    EXPECT_NEAR(length(play.center() * dvec3(1, 0, 1)) / (0.85 * half / 60), 1, 0.1);
}

HERO_TEST(Skinned, a_man_melts_rises_and_blends_to_a_blob_and_back) {
    Play play(man("animation = 'idle'") + event(0.5, "hold = 0") + event(2.5, "hold = 1") + event(5, "morph = 'blob'") +
                  event(7, fmt::format("morph = '{}'", man_file().generic_string())),
              backend);
    const stage::Rig& rig = *play.scene.goos[0].mesh.rig;
    const double scale = std::cbrt(0.17 / PosedMan(rig, 2, 0).volume());
    play.step(150);
    EXPECT_LT(play.high().y, 0.45);
    play.step(150);
    EXPECT_GT(play.high().y, 1.45);
    EXPECT_GE(PosedMan(rig, 2, 5).match(play, scale).first, 0.9);
    play.step(120);
    EXPECT_GE(fit(play, solid_of(OOZE_SHAPE_BLOB)), 0.9);
    play.step(180);
    EXPECT_GE(PosedMan(rig, 2, 10).match(play, scale).first, 0.9);
}

TEST_P(Skinned, a_bar_bends_as_its_bone_does_and_a_snapshot_goes_on_alike) {
    const stage::Mesh bar = stage::capsule_mesh(0.14f, 1);
    std::vector<uint32_t> bones(4 * bar.positions.size(), 0);
    std::vector<float> weights(bones.size(), 0);
    for (size_t i = 0; i < bar.positions.size(); ++i) {
        bones[4 * i] = uint32_t(bar.positions[i].y > 0);
        weights[4 * i] = 1;
    }
    Play play("world = {cell_size = 0.06, gravity = [0, 0, 0], floor = false}\n" + small_hero("shape = 'pill'"),
              GetParam());
    OozeWorld* world = play.simulation.world();
    const OozeGooId goo = play.simulation.goo_id(0);
    const std::array<glm::mat4, 2> pose = {glm::mat4(1),
                                           rotate(glm::mat4(1), glm::half_pi<float>(), glm::vec3(1, 0, 0))};
    EXPECT_EQ(ooze_goo_pose(world, goo, &pose[0][0].x, 2), OOZE_BAD_ARGUMENT);
    EXPECT_THAT(ooze_last_error(), testing::HasSubstr("no rig"));
    const OozeMesh mesh = bar.view();
    OozeRig rig = {bones.data(), weights.data(), 1};
    int32_t shape = 0;
    EXPECT_EQ(ooze_world_add_skinned_shape(world, &mesh, &rig, &shape), OOZE_BAD_ARGUMENT);
    EXPECT_THAT(ooze_last_error(), testing::HasSubstr("only 1 bones"));
    rig.bone_count = 2;
    stage::check(ooze_world_add_skinned_shape(world, &mesh, &rig, &shape));
    stage::check(ooze_goo_morph(world, goo, shape, 0.2f));
    EXPECT_EQ(ooze_goo_pose(world, goo, &pose[0][0].x, 1), OOZE_BAD_ARGUMENT);
    stage::check(ooze_goo_pose(world, goo, &pose[0][0].x, 2));
    play.step(6);
    const stage::Simulation::Checkpoint saved = play.simulation.checkpoint();
    play.step(is_software() ? 4 : 30);
    const std::string bytes = play.bytes();
    play.simulation.restore_checkpoint(saved);
    play.step(is_software() ? 4 : 30);
    EXPECT_TRUE(play.bytes() == bytes);
    play.step(40);
    dvec3 low(1e9), high(-1e9);
    for (const dvec3& particle : play.positions()) {
        low = min(low, inverse(orientation_of(play)) * particle);
        high = max(high, inverse(orientation_of(play)) * particle);
    }
    EXPECT_LT(distance(high - low, dvec3(0.27, 0.58, 0.58)), 0.1);
}

TEST(SkinnedScene, names_the_clips_that_there_are) {
    const auto error_of = [](const std::string& scene) {
        try {
            const Play play(scene, OOZE_BACKEND_CPU);
        } catch (const stage::BadInput& error) {
            return std::string(error.what());
        }
        return std::string();
    };
    EXPECT_THAT(error_of(man("animation = 'run'")), testing::HasSubstr("walk, wave, idle"));
    EXPECT_THAT(error_of(hero("animation = 'walk'")), testing::HasSubstr("animation clips"));
    EXPECT_THAT(error_of(man("") + event(1, "morph = 'cube'") + event(2, "play = 'walk'")),
                testing::HasSubstr("animation clips"));
}

} // namespace
