// Any mesh keeps its shape: the project's own awkward ones, and those in OOZE_TEST_DATA.
#include <gmock/gmock.h>

#include <numbers>

#include "core/random.h"
#include "support/jelly.h"

namespace {

using namespace test;
using testing::HasSubstr;

enum class Trial { kDrop, kCrush };

/// The mesh is scaled to `size` along its longest side, unless that is 0. The skin of one with more parts than its
/// points can cover may sink into the floor.
void expect_to_keep_shape(const std::filesystem::path& file, bool is_closed, Trial trial, double size = 0,
                          bool is_covered = true) {
    const std::string mesh = fmt::format("mesh = '{}'\n", file.string());
    const stage::Mesh given = stage::import_mesh(file);
    dvec3 low(1e30), high(-1e30);
    for (const glm::vec3& position : given.positions) {
        low = min(low, dvec3(position));
        high = max(high, dvec3(position));
    }
    const double longest = std::max({high.x - low.x, high.y - low.y, high.z - low.z}),
                 scale = size > 0 ? size / longest : 1;
    const double height = (high.y - low.y) * scale, slow = std::sqrt(longest * scale);
    std::string toml = soft(mesh + fmt::format("scale = {}\nposition = [0, {}, 0]", scale,
                                               (trial == Trial::kDrop ? 2 * height : 0) - low.y * scale));
    const int frames = std::max(int(60 * slow), 6);
    if (trial == Trial::kCrush) {
        const double speed = 0.9 * height / (frames / 60.0);
        toml += fmt::format(
            "[[collider]]\nname = 'press'\nbox = [{0}, {1}, {0}]\nposition = [0, {2}, 0]\nvelocity = [0, {3}, 0]\n"
            "[[event]]\ntime = {4}\nbody = 'press'\nmove = [0, 0, 0]\n",
            20 * longest * scale, height, 1.5 * height, -speed, frames / 60.0);
    }
    Jelly jelly(toml);
    const std::vector<dvec3> rest = jelly.skin();
    const double volume = jelly.skin_volume();
    const std::string label =
        fmt::format("{} {} {}", file.filename().string(), trial == Trial::kDrop ? "dropped" : "crushed", size);
    if (trial == Trial::kCrush) {
        jelly.step(frames + frames / 2);
        EXPECT_LT(jelly.state().max[1], 0.105 * height) << label;
        ASSERT_EQ(ooze_collider_destroy(jelly.simulation.world(), jelly.simulation.collider_id(0)), OOZE_OK);
    }
    EXPECT_TRUE(jelly.settle(30 * slow)) << label;
    const double error = misfit(rest, jelly.skin()) / (longest * scale), kept = jelly.skin_volume() / volume;
    const OozeSoftNetwork made = jelly.network();
    std::printf("%-36s %3d points, %3d braces: shape %.2f%%, volume %.1f%%, lowest %.2f%%, at rest in %.1f s\n",
                label.c_str(), made.points, made.braces, 100 * error, 100 * kept,
                100 * jelly.extent().low.y / (longest * scale), double(jelly.simulation.stats().steps) / 60);
    EXPECT_LT(error, 0.05) << label;
    EXPECT_NEAR(is_closed ? kept : 1, 1, 0.05) << label;
    EXPECT_NEAR(jelly.state().min[1] / (longest * scale), 0, 1e-3) << label;
    EXPECT_NEAR(is_covered ? jelly.extent().low.y / (longest * scale) : 0, 0, 0.03) << label;
}

/// A tube with six sides around a curve. It is open at the ends, unless they meet.
std::vector<Corners> tube(double turns, double rise, int rings) {
    const auto place = [&](int ring, int side) {
        const double angle = 2 * std::numbers::pi * turns * ring / rings, around = std::numbers::pi * side / 3;
        return dvec3(std::cos(angle), 0, std::sin(angle)) * (1 + 0.3 * std::cos(around)) +
               dvec3(0, 0.3 * std::sin(around) + rise * ring / rings, 0);
    };
    std::vector<Corners> all;
    for (int ring = 0; ring < rings; ++ring) {
        for (int side = 0; side < 6; ++side) {
            all.push_back({place(ring, side), place(ring, side + 1), place(ring + 1, side + 1)});
            all.push_back({place(ring, side), place(ring + 1, side + 1), place(ring + 1, side)});
        }
    }
    return all;
}

std::vector<Corners> scattered_boxes(int count) {
    std::vector<Corners> all;
    for (int i = 0; i < count; ++i) {
        const dvec3 place(std::sin(2.4 * i), std::sin(1.3 * i + 1), std::sin(0.7 * i + 2));
        std::ranges::copy(box_triangles(dvec3(0.5), place), std::back_inserter(all));
    }
    return all;
}

TEST(SoftShape, rings_coils_and_loose_parts_survive_a_drop_and_a_crushing) {
    const TempFolder folder;
    for (const Trial trial : {Trial::kDrop, Trial::kCrush}) {
        expect_to_keep_shape(folder.write("box.obj", text_of(box_triangles({1, 0.7, 0.5}))), true, trial);
        expect_to_keep_shape(folder.write("ring.obj", text_of(tube(1, 0, 12))), true, trial);
        expect_to_keep_shape(folder.write("coil.obj", text_of(tube(1.6, 1.5, 60))), false, trial);
        expect_to_keep_shape(folder.write("parts.obj", text_of(scattered_boxes(3))), true, trial);
        expect_to_keep_shape(folder.write("gravel.obj", text_of(scattered_boxes(90))), true, trial, 0, false);
    }
}

TEST(SoftShape, real_meshes_survive_a_drop_and_a_crushing_at_any_size) {
    SKIP_WITHOUT_DATA();
    for (const auto& [file, is_closed] : {std::pair{"spot.obj", true},
                                          {"torus.obj", true},
                                          {"koala.obj", true},
                                          {"cube_no_bottom.obj", false},
                                          {"hand.obj", false},
                                          {"slime.fbx", true},
                                          {"pudding.glb", true},
                                          {"pudding.obj", true},
                                          {"Suzanne.gltf", false}}) {
        for (const double size : full_size() ? std::vector{0.0, 0.01, 100.0} : std::vector{0.0}) {
            for (const Trial trial : {Trial::kDrop, Trial::kCrush})
                expect_to_keep_shape(data_folder() / "meshes" / file, is_closed, trial, size);
        }
    }
}

TEST(SoftShape, a_pudding_stays_one_piece_and_a_torus_keeps_its_hole) {
    SKIP_WITHOUT_DATA();
    const auto dropped = [](const char* file, double height) {
        return soft(
            fmt::format("mesh = '{}'\nposition = [0, {}, 0]", (data_folder() / "meshes" / file).string(), height));
    };
    Jelly pudding(dropped("pudding.glb", 1));
    EXPECT_EQ(pudding.network().points, 30);
    const std::vector<dvec3> rest = pudding.skin();
    for (int frame = 0; frame < 120; ++frame) {
        pudding.step(1);
        const std::vector<dvec3> now = pudding.skin();
        for (size_t i = 0; i < now.size() * now.size(); ++i) {
            const size_t a = i / now.size(), b = i % now.size();
            ASSERT_TRUE(distance(rest[a], rest[b]) > 1e-6 || distance(now[a], now[b]) < 1e-5);
        }
    }
    Jelly torus(dropped("torus.obj", 2));
    torus.step(300);
    double hole = 1e30;
    for (const dvec3& point : torus.skin()) hole = std::min(hole, 2 * distance(point, torus.middle()));
    EXPECT_NEAR(hole, 1.5, 0.15);
    EXPECT_NEAR(torus.skin_volume(), 1.219, 0.06);
}

TEST(SoftShape, springs_are_added_only_where_it_could_fold) {
    const TempFolder folder;
    const auto network_of = [&](const std::vector<Corners>& triangles) {
        return Jelly(soft(fmt::format("mesh = '{}'", folder.write("mesh.obj", text_of(triangles)).string()))).network();
    };
    const OozeSoftNetwork cube = network_of(box_triangles(dvec3(1)));
    EXPECT_THAT((std::array{cube.points, cube.edge_springs, cube.face_springs, cube.braces, cube.caps}),
                testing::ElementsAre(8, 18, 6, 0, 0));
    // Two rigid things have six ways to move apart.
    std::vector<Corners> two = box_triangles(dvec3(1));
    std::ranges::copy(box_triangles(dvec3(1), {1.6, 0.3, 0.2}), std::back_inserter(two));
    EXPECT_THAT(network_of(two).braces, testing::AllOf(testing::Ge(6), testing::Le(9)));
    // The middle of each flat side is free to move along its normal.
    EXPECT_THAT(Jelly(soft("divisions = 2")).network().braces, testing::AllOf(testing::Ge(6), testing::Le(14)));
    EXPECT_EQ(Jelly(soft("sphere = 1")).network().points, 162);
}

TEST(SoftShape, a_carried_mesh_keeps_its_vertices_and_hard_edges_as_it_turns) {
    Jelly jelly("world = {gravity = [0, 0, 0]}\n" +
                soft("box = [1, 1, 1]\ndivisions = 12\nposition = [3, 4, 5]\nrotation = [0, 0, 90]"));
    EXPECT_TRUE(jelly.network().is_coarser);
    EXPECT_LE(jelly.network().points, 200);
    const OozeSkin skin = jelly.simulation.soft_bodies().skin(0);
    ASSERT_EQ(skin.vertex_count, 6U * 13 * 13);
    for (size_t i = 0; i < skin.vertex_count; ++i) {
        const dvec3 place = make_vec3(skin.positions + 3 * i) - dvec3(3, 4, 5),
                    normal = make_vec3(skin.normals + 3 * i);
        ASSERT_NEAR(dot(place, normal), 0.5, 1e-3) << i;
        ASSERT_NEAR(std::abs(normal.x) + std::abs(normal.y) + std::abs(normal.z), 1, 1e-3) << i;
    }
    EXPECT_NEAR(skin.normals[1], 1, 1e-3) << "the first side faced +X";
}

TEST(SoftShape, a_spoilt_mesh_gives_a_working_body) {
    const TempFolder folder;
    for (uint32_t seed = 0; seed < 12; ++seed) {
        ooze::Random random(seed);
        std::vector<Corners> mesh;
        for (Corners t : seed % 2 == 0 ? tube(1, 0, 8) : box_triangles({1, 2, 1})) {
            const double luck = random.between(0, 1);
            if (luck < 0.3 || seed % 3 == 0) std::swap(t[0], t[1]);
            if (luck > 0.9)
                mesh.insert(mesh.end(), {t, {t[1], t[0], t[2]}, {t[0], t[0], t[1]}, {t[0], (t[0] + t[1]) / 2.0, t[1]}});
            if (luck < 0.85 || luck > 0.9) mesh.push_back(t);
        }
        expect_to_keep_shape(folder.write(fmt::format("spoilt{}.obj", seed), text_of(mesh)), false, Trial::kDrop);
    }
}

TEST(SoftShape, a_mesh_with_no_body_is_a_clear_error) {
    const TempFolder folder;
    const auto error_of = [](const std::string& keys) -> std::string {
        try {
            Jelly jelly(soft(keys));
        } catch (const stage::BadInput& error) {
            return error.what();
        }
        return "none";
    };
    const auto mesh = [&](const std::string& text) {
        return fmt::format("mesh = '{}'", folder.write("bad.obj", text).string());
    };
    EXPECT_THAT(error_of(mesh("v 0 0 0\nv 1 1 0\nv 1 2 1\nv 0 1 1\nf 1 2 3 4\n")), HasSubstr(":3: the mesh is flat"));
    EXPECT_THAT(error_of(mesh("v 0 0 0\nv 1 0 0\nv 2 0 0\nf 1 2 3\n")), HasSubstr("no area"));
    EXPECT_THAT(error_of(mesh("v 0 0 0\nv 1 0 0\nv 0 1e30 1\nf 1 2 3\n")), HasSubstr("must be numbers"));
    EXPECT_THAT(error_of(mesh("# nothing at all, but long enough to be read\n")), HasSubstr("cannot read the mesh"));
    EXPECT_THAT(error_of("box = [1, 0, 1]"), HasSubstr(":3: the box is flat"));
    EXPECT_THAT(error_of("box = [0, 0, 0]"), HasSubstr(":3: the box is flat"));
    EXPECT_THAT(error_of("scale = 1e5"), HasSubstr("m long"));
    EXPECT_THAT(error_of("stiffness = nan"), HasSubstr("stiffness"));
    EXPECT_THAT(error_of("stiffness = 1\nspring_constant = 5"), HasSubstr("not both"));
    EXPECT_THAT(error_of("copies = [100, 100, 100]"), HasSubstr("at most"));
    EXPECT_THAT(error_of("[[event]]\nbody = 'jelly'\nmorph = 'cube'"), HasSubstr("not for a soft body"));
}

} // namespace
