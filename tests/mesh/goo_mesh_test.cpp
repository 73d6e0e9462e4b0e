// The mesh and the plain data with which a host draws goo itself.
#include "stage/goo_mesh.h"

#include <gmock/gmock.h>

#include <atomic>
#include <glm/gtc/quaternion.hpp>
#include <numeric>
#include <thread>

#include "support/small_scenes.h"
#include "support/triangles.h"

namespace {

using namespace test;
using glm::vec3;

SUITE_ON_EACH_BACKEND(FrameMesh);

stage::GooMesh mesh_of(const Play& play, OozeMeshDetail detail = OOZE_DETAIL_MEDIUM) {
    stage::GooMesh mesh;
    mesh.read(play.simulation.world(), play.simulation.goo_id(0), detail);
    return mesh;
}

double degrees_between(vec3 a, vec3 b) { return glm::degrees(std::atan2(length(cross(a, b)), dot(a, b))); }

double volume_of_mesh(const stage::GooMesh& mesh) {
    double sum = 0;
    for (size_t i = 0; i < mesh.indices.size(); i += 3)
        sum += dot(mesh.positions[mesh.indices[i]],
                   cross(mesh.positions[mesh.indices[i + 1]], mesh.positions[mesh.indices[i + 2]]));
    return sum / 6;
}

template <class Item>
std::vector<Item> list_of(auto function, auto... arguments) {
    const Item* items = nullptr;
    size_t count = 0;
    stage::check(function(arguments..., &items, &count));
    return {items, items + count};
}

TEST(GooMesh, of_the_default_slime_has_a_balls_normals_faces_and_thickness) {
    Play play(
        fmt::format("world = {{{}}}\n", kNoGravity) + hero("shape = 'sphere'\nvelocity = [0.31, 0.17, 0.23]\nhold = 0"),
        OOZE_BACKEND_CPU);
    const double radius = std::cbrt(0.05 * 3 / (4 * glm::pi<double>()));
    for (const int steps : {1, 30}) {
        play.step(steps);
        std::array<size_t, 3> triangles{};
        for (const OozeMeshDetail detail : {OOZE_DETAIL_LOW, OOZE_DETAIL_MEDIUM, OOZE_DETAIL_HIGH}) {
            const stage::GooMesh mesh = mesh_of(play, detail);
            double normal_error = 0, face_error = 0;
            for (size_t i = 0; i < mesh.positions.size(); ++i) {
                normal_error += degrees_between(mesh.normals[i], mesh.positions[i]) / double(mesh.positions.size());
                ASSERT_NEAR(length(mesh.normals[i]), 1, 1e-5);
                ASSERT_NEAR(mesh.thicknesses[i] / (2 * radius), 1, 0.05);
                ASSERT_LT(distance(dvec3(mesh.velocities[i]), play.velocity()), 0.1);
            }
            for (size_t i = 0; i < mesh.indices.size(); i += 3) {
                const auto at = [&](size_t k) { return mesh.positions[mesh.indices[i + k]]; };
                face_error += 3 * degrees_between(cross(at(1) - at(0), at(2) - at(0)), at(0) + at(1) + at(2)) /
                              double(mesh.indices.size());
            }
            fmt::print("detail {}: normals {:.2f} degrees, faces {:.2f}\n", int(detail), normal_error, face_error);
            EXPECT_LT(normal_error, 1.5);
            EXPECT_LT(face_error, 3);
            EXPECT_TRUE(is_closed(mesh.indices));
            EXPECT_NEAR(volume_of_mesh(mesh) / 0.05, 1, 0.02);
            triangles.at(detail) = mesh.info.triangle_count;
        }
        EXPECT_NEAR(double(triangles[0]) / double(triangles[1]), 0.4, 0.02);
        EXPECT_EQ(triangles[2], 4 * triangles[1]);
    }
}

TEST_P(FrameMesh, at_144_hz_moves_evenly_and_never_repeats) {
    const Play play(small_world(kNoGravity) + small_hero("shape = 'sphere'\nvelocity = [1.44, 0, 0]\nhold = 0"),
                    GetParam());
    OozeWorld* world = play.simulation.world();
    double last = 0;
    for (int frame = 0; frame < 40; ++frame) {
        stage::check(ooze_world_step(world, 1.0 / 144));
        const stage::GooMesh mesh = mesh_of(play);
        const double tip = mesh.info.center[0] + std::ranges::max(mesh.positions, {}, [](vec3 p) { return p.x; }).x;
        // The GPU's first results take two steps to arrive.
        if (frame > 8) {
            ASSERT_NEAR(tip - last, 0.01, 0.005) << frame;
        }
        ASSERT_NEAR(volume_of_mesh(mesh) / 0.05, 1, 0.05) << frame;
        last = tip;
    }
}

TEST_P(FrameMesh, follows_a_teleport_and_a_split_at_once_and_changes_no_step) {
    const std::string scene = small_world() + small_hero("position = [0, 0.3, 0]\nstringiness = 0");
    const Play shown(scene, GetParam()), unseen(scene, GetParam());
    for (const Play* play : {&shown, &unseen}) {
        OozeWorld* world = play->simulation.world();
        const OozeGooId goo = play->simulation.goo_id(0);
        for (int frame = 0; frame < 14; ++frame) {
            stage::check(ooze_world_step(world, frame == 4 ? 0.05 : OOZE_STEP_SECONDS));
            OozeGooId half;
            if (frame == 6) stage::check(ooze_goo_teleport(world, goo, std::array{5.0, 0.3, 0.0}.data(), nullptr));
            if (frame == 9)
                stage::check(ooze_goo_split(world, goo, std::array{1.0f, 0.0f, 0.0f}.data(), nullptr, &half));
            if (play == &unseen) continue;
            const stage::GooMesh mesh = mesh_of(shown);
            EXPECT_NEAR(mesh.info.center[0], frame < 6 ? 0 : 5, 0.2) << frame;
            EXPECT_LT(length(std::reduce(mesh.positions.begin(), mesh.positions.end())) / float(mesh.positions.size()),
                      0.08)
                << frame;
            EXPECT_NEAR(volume_of_mesh(mesh), frame < 9 ? 0.05 : 0.025, 0.005) << frame;
        }
    }
    EXPECT_EQ(shown.bytes(), unseen.bytes());
}

TEST_P(FrameMesh, shows_paint_where_it_is) {
    Play play(small_world(kNoGravity) +
                  small_hero("shape = 'sphere'\nposition = [0, 0, 0]\nmixing = 0\nabsorption = [1, 1, 1]"),
              GetParam());
    EXPECT_EQ(mesh_of(play).info.has_colors, 0);
    stage::check(ooze_goo_paint(play.simulation.world(), play.simulation.goo_id(0), std::array{10.0, 0.0, 0.0}.data(),
                                10, std::array{9.0f, 1.0f, 1.0f}.data()));
    play.step(1);
    const stage::GooMesh mesh = mesh_of(play);
    EXPECT_EQ(mesh.info.has_colors, 1);
    for (size_t i = 0; i < mesh.positions.size(); ++i) {
        if (std::abs(mesh.positions[i].x) < 0.16) continue;
        EXPECT_LT(distance(mesh.absorptions[i], vec3(mesh.positions[i].x > 0 ? 9 : 1, 1, 1)), 0.2) << i;
    }
}

TEST(GooMesh, is_closed_through_a_splash_and_has_the_strings_of_the_surface) {
    for (const std::string& goo :
         {hero("material = 'water'\nvelocity = [0, -5, 0]"), hero() + event(0.4, "jump = 3.2")}) {
        Play play("world = {cell_size = 0.04}\n" + goo, OOZE_BACKEND_CPU);
        for (int frame = 0; frame < 45; frame += 3) {
            play.step(3);
            const stage::GooMesh mesh = mesh_of(play);
            ASSERT_TRUE(is_closed(mesh.indices)) << frame;
            ASSERT_TRUE(is_closed(mesh_of(play, OOZE_DETAIL_HIGH).indices)) << frame;
            ASSERT_EQ(mesh.info.triangle_count, play.simulation.surface(0).triangle_count);
            ASSERT_NEAR(volume_of_mesh(mesh) / play.volume(), 1, 1e-3);
            for (size_t i = 0; i < mesh.positions.size(); ++i) {
                ASSERT_NEAR(length(mesh.normals[i]), 1, 1e-4);
                ASSERT_GE(mesh.thicknesses[i], 0);
            }
        }
    }
}

TEST(GooMesh, fills_interleaved_buffers_and_refuses_small_ones) {
    const Play play(small_world() + small_hero("position = [5000, 1, 0]"), OOZE_BACKEND_CPU);
    const stage::GooMesh packed = mesh_of(play);
    std::vector<std::array<vec3, 2>> vertices(packed.positions.size());
    std::vector<uint16_t> indices(packed.indices.size());
    OozeGooMeshDef def;
    ooze_goo_mesh_def_init(&def, sizeof def);
    std::ranges::copy(packed.info.center, def.origin);
    def.positions = &vertices[0][0].x;
    def.normals = &vertices[0][1].x;
    def.stride = sizeof vertices[0];
    def.indices_16 = indices.data();
    def.clockwise = 1;
    const auto write = [&] { return ooze_goo_write_mesh(play.simulation.world(), play.simulation.goo_id(0), &def); };
    def.vertex_capacity = vertices.size() - 1;
    EXPECT_EQ(write(), OOZE_BAD_ARGUMENT);
    EXPECT_THAT(ooze_last_error(), testing::HasSubstr("vertex_capacity"));
    ++def.vertex_capacity;
    EXPECT_EQ(write(), OOZE_BAD_ARGUMENT);
    EXPECT_THAT(ooze_last_error(), testing::HasSubstr("triangle_capacity"));
    EXPECT_EQ(vertices[0][1], vec3(0));
    def.triangle_capacity = indices.size() / 3;
    ASSERT_EQ(write(), OOZE_OK);
    for (size_t i = 0; i < vertices.size(); ++i)
        ASSERT_EQ(vertices[i], (std::array{packed.positions[i], packed.normals[i]}));
    for (size_t i = 0; i < indices.size(); ++i) ASSERT_EQ(indices[i], packed.indices[i - i % 3 + (3 - i % 3) % 3]);
}

TEST(GooMesh, has_a_face_that_turns_with_the_goo) {
    Play play(hero("shape = 'sphere'\nposition = [0, 0.23, 0]") + event(0, "turn = [1, 0, 0]"), OOZE_BACKEND_CPU);
    play.step(70);
    const stage::GooMesh mesh = mesh_of(play);
    std::vector<vec3> rest(mesh.positions.size()), face(rest.size());
    const OozeGooMeshDef def = {.size = sizeof def,
                                .detail = OOZE_DETAIL_MEDIUM,
                                .vertex_capacity = rest.size(),
                                .triangle_capacity = mesh.info.triangle_count,
                                .rest_positions = &rest[0].x,
                                .face_coordinates = &face[0].x};
    stage::check(ooze_goo_write_mesh(play.simulation.world(), play.simulation.goo_id(0), &def));
    for (size_t i = 0; i < rest.size(); ++i) {
        const vec3 out = mesh.positions[i] / 0.2285f, at_rest(-out.z, out.y, out.x);
        ASSERT_LT(distance(rest[i], at_rest), 0.15);
        // By default the face is 1.5 radii wide, and its middle is a tenth of the way up.
        ASSERT_LT(distance(glm::vec2(face[i]), 0.5f + glm::vec2(at_rest.x, 0.1f - at_rest.y) / 1.5f), 0.1);
        if (std::abs(out.x) < 0.5f) continue;
        ASSERT_NEAR(face[i].z, out.x > 0 ? 1 : 0, 0.01);
    }
}

TEST_P(FrameMesh, comes_with_eyes_bubbles_and_stains) {
    Play play(small_world() + small_hero("position = [0, 0.2, 0]\neyes = true\nbubbles = 40\nstain = true"),
              GetParam());
    play.step(20);
    OozeWorld* world = play.simulation.world();
    const OozeGooId goo = play.simulation.goo_id(0);
    const auto eyes = list_of<OozeEye>(ooze_goo_read_eyes, world, goo);
    ASSERT_EQ(eyes.size(), 2U);
    for (const OozeEye& eye : eyes) {
        EXPECT_LT(distance_to_surface(play, glm::make_vec3(eye.position)), 0.6 * play.cell());
        const glm::quat rotation(eye.orientation[3], eye.orientation[0], eye.orientation[1], eye.orientation[2]);
        EXPECT_GT((rotation * vec3(0, 0, 1)).z, 0.6);
        EXPECT_NEAR(eye.radii[2], 0.62 * 0.19 * 0.2285, 1e-3);
    }
    const auto bubbles = list_of<OozeBubble>(ooze_goo_read_bubbles, world, goo);
    EXPECT_GT(bubbles.size(), 20U);
    for (const OozeBubble& bubble : bubbles) {
        double depth = 0;
        stage::check(ooze_goo_get_depth(world, goo, bubble.position, &depth));
        EXPECT_GT(depth, -0.01);
        EXPECT_LT(bubble.radius, 0.02);
    }
    const auto stains = list_of<OozeStain>(ooze_world_read_stains, world);
    ASSERT_FALSE(stains.empty());
    for (const OozeStain& stain : stains) {
        EXPECT_NEAR(stain.start[1], 0, 1e-3);
        EXPECT_NEAR(stain.normal[1], 1, 1e-3);
        EXPECT_GT(stage::fetch<OozeStainHit>(ooze_world_find_stain, world, stain.start).freshness, 0.9);
    }
}

SUITE_ON_EACH_BACKEND(StartedStep);

TEST_P(StartedStep, gives_the_result_of_a_plain_step_and_other_calls_wait_for_it) {
    const std::string scene = small_world() + small_hero("position = [0, 0.3, 0]");
    const Play plain(scene, GetParam()), started(scene, GetParam());
    OozeWorld* world = started.simulation.world();
    for (int frame = 0; frame < 12; ++frame) {
        stage::check(ooze_world_step(plain.simulation.world(), 0.02));
        stage::check(ooze_world_start_step(world, 0.02));
        while (frame % 3 == 0 && ooze_world_is_stepping(world) != 0) std::this_thread::yield();
        if (frame % 2 == 0) stage::check(ooze_world_finish_step(world));
        if (frame % 4 == 3) continue;
        EXPECT_EQ(started.simulation.stats().steps, plain.simulation.stats().steps);
        EXPECT_EQ(ooze_world_is_stepping(world), 0);
    }
    EXPECT_EQ(started.bytes(), plain.bytes());
    stage::check(ooze_world_start_step(world, 0.05)); // the world is destroyed meanwhile
}

TEST(StartedStepOnCpu, returns_while_the_step_runs) {
    // The step cannot end until its warning of dropped time has been let through.
    std::atomic<bool> may_end = false;
    OozeWorldDef def;
    ooze_world_def_init(&def, sizeof def);
    def.user = &may_end;
    def.log = [](void* user, const char*) { static_cast<std::atomic<bool>*>(user)->wait(false); };
    OozeWorld* world = nullptr;
    stage::check(ooze_world_create(&def, &world));
    const stage::WorldHandle owner(world);
    stage::check(ooze_world_start_step(world, 1));
    EXPECT_EQ(ooze_world_is_stepping(world), 1);
    may_end = true;
    may_end.notify_all();
    EXPECT_EQ(ooze_world_finish_step(world), OOZE_OK);
    EXPECT_EQ(ooze_world_is_stepping(world), 0);
}

} // namespace
