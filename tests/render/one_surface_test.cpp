// The picture, the mesh and the volume of goo agree, and a level is drawn in its own colours.
#include "stage/goo_mesh.h"
#include "support/photo.h"
#include "support/small_scenes.h"
#include "support/triangles.h"

namespace {

using namespace test;
using glm::vec3;

TEST(OneSurface, the_mesh_lies_where_goo_is_drawn) {
    for (const char* shape : {"blob", "star", "cube"}) {
        Play play(fmt::format("{}world = {{cell_size = 0.04}}\n{}", kPlainLight,
                              hero(fmt::format("shape = '{}'\nposition = [0, 0.25, 0]", shape))),
                  {OOZE_BACKEND_CPU, 0, &runner()});
        play.step(40);
        const Photo photo(play, {0, 2, 1e-3}, {0, 0, 0}, 0.8);
        const OozeSurface mesh = play.simulation.surface(0);
        for (const dvec3 place : {dvec3(0), dvec3(0.05, 0, 0.03), dvec3(-0.08, 0, 0.02)}) {
            double nearest = 9;
            for (size_t i = 0; i < 3 * mesh.triangle_count; i += 3) {
                const auto corner = [&](size_t k) {
                    return glm::make_vec3(mesh.positions + size_t(3) * mesh.indices[i + k]);
                };
                nearest = std::min(
                    nearest,
                    ray_hit({corner(0), corner(1), corner(2)}, place + dvec3(1e-5, 2, 2e-5), {0, -1, 0}).value_or(9));
            }
            EXPECT_NEAR(photo.at(place).w, nearest, 0.2 * 0.04) << shape << " " << place.x;
        }
    }
}

TEST(OneSurface, queries_find_the_mesh_of_a_shape_and_of_a_film) {
    constexpr double kCell = 0.03;
    for (const char* keys : {"shape = 'blob'", "shape = 'star'", "shape = 'cube'", "material = 'water'\nhold = 0"}) {
        Play play(fmt::format("world = {{cell_size = {}}}\n{}", kCell, hero(keys + std::string("\nvolume = 0.02"))),
                  OOZE_BACKEND_CPU);
        play.step(50);
        stage::GooMesh mesh;
        mesh.read(play.simulation.world(), play.simulation.goo_id(0), OOZE_DETAIL_MEDIUM);
        const bool is_film = keys[0] == 'm';
        double ray_error = 0, depth_error = 0, count = 0, missed = 0;
        for (size_t i = 0; i < mesh.positions.size(); i += 3) {
            const dvec3 point = glm::make_vec3(mesh.info.center) + dvec3(mesh.positions[i]);
            const vec3 normal = mesh.normals[i], inward = -normal;
            if (normal.y < (is_film ? 0.95f : 0.0f) || (!is_film && point.y < 2 * kCell)) continue;
            const dvec3 above = point + dvec3(normal) * kCell;
            OozeHit hit;
            double depth = 0;
            stage::check(ooze_world_cast_ray(play.simulation.world(), &above.x, &inward.x, 3 * kCell, nullptr, &hit,
                                             sizeof hit));
            stage::check(ooze_goo_get_depth(play.simulation.world(), play.simulation.goo_id(0), &point.x, &depth));
            missed += double(hit.body.kind != OOZE_BODY_GOO);
            if (hit.body.kind != OOZE_BODY_GOO) continue;
            ray_error += std::abs(hit.distance / kCell - 1);
            depth_error += std::abs(depth / kCell);
            ++count;
        }
        EXPECT_LT(missed, (is_film ? 0.1 : 0.001) * count) << keys;
        // A film is drawn, and found, about a cell thick.
        EXPECT_LT(ray_error / count, is_film ? 0.4 : 0.1) << keys;
        EXPECT_LT(depth_error / count, is_film ? 0.4 : 0.1) << keys;
    }
}

TEST(OneSurface, holds_its_volume_through_a_splash_at_any_quality) {
    for (const double cell : {0.035, 0.05, 0.075}) {
        Play play(fmt::format("world = {{cell_size = {}}}\n", cell) + box({0.44, 0.32, 0.44}, {0, 0.16, 0}) +
                      hero("material = 'water'\nhold = 0\nposition = [0, 0.6, 0]\nvelocity = [0, -3, 0]"),
                  OOZE_BACKEND_CPU);
        for (int frame = 0; frame < 60; frame += 4) {
            play.step(4);
            ASSERT_NEAR(play.volume() / 0.05, 1, 0.03) << cell << " " << frame;
        }
    }
}

TEST(LevelPaint, a_mesh_shows_its_materials_and_a_box_its_texture) {
    const TempFolder folder;
    folder.write("stripes.png", png_row({0xff0000ff, 0xff0000ff, 0xffff0000, 0xffff0000}));
    folder.write("wall.mtl", "newmtl plain\nKd 0 1 0\nnewmtl striped\nKd 1 1 1\nmap_Kd stripes.png\n");
    const auto mesh =
        folder.write("wall.obj",
                     "mtllib wall.mtl\nv -1 0 0\nv 0 0 0\nv 1 0 0\nv -1 1 0\nv 0 1 0\nv 1 1 0\nvt 0 0\nvt 1 0\n"
                     "usemtl plain\nf 1 2 5 4\nusemtl striped\nf 2/1 3/2 6/2 5/1\n");
    const auto photo_of = [&](const std::string& keys) {
        Play play(fmt::format("{}world = {{floor = false}}\n[[collider]]\n{}", kPlainLight, keys),
                  {OOZE_BACKEND_CPU, 0, &runner()});
        return Photo(play, {0, 0.5, 3}, {0, 0.5, 0}, 2.4);
    };
    const auto expect = [](const Photo& photo, double x, vec3 color) {
        EXPECT_LT(distance(vec3(photo.at({x, 0.5, 0})), color), 0.05f) << x;
    };
    const Photo painted = photo_of(fmt::format("mesh = '{}'", mesh.generic_string()));
    expect(painted, -0.5, {0, 1, 0});
    expect(painted, 0.25, {1, 0, 0});
    expect(painted, 0.75, {0, 0, 1});
    expect(photo_of(fmt::format("mesh = '{}'\ncolor = [0.2, 0.4, 0.6]", mesh.generic_string())), 0.25, {0.2, 0.4, 0.6});
    const Photo tiled = photo_of(
        fmt::format("box = [2, 2, 0.1]\ntexture = '{}'", (mesh.parent_path() / "stripes.png").generic_string()));
    for (const double x : {-0.25, 0.75}) expect(tiled, x, {1, 0, 0});
    expect(tiled, 0.25, {0, 0, 1});
}

} // namespace
