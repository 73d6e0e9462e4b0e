#include "geometry/shapes.h"

#include "core/random.h"
#include "geometry/iso_surface.h"
#include "goo/surface/surface_mesher.h"
#include "stage/import/mesh.h"
#include "support/lab.h"
#include "support/triangles.h"

namespace {

using namespace test;

double volume_of(const stage::Mesh& mesh) { return measure_volume(mesh_shape(make_soup(mesh.view(), "shape"))); }

TEST(Shapes, measure_as_their_closed_forms) {
    EXPECT_NEAR(measure_volume(built_in_shape(OOZE_SHAPE_SPHERE)) / (4 * kPi / 3), 1, 0.005);
    EXPECT_NEAR(measure_volume(built_in_shape(OOZE_SHAPE_DONUT)) / (2 * kPi * kPi * 2 / 27), 1, 0.005);
}

TEST(Shapes, built_in_ones_know_their_volumes) {
    for (int kind = 0; kind < OOZE_SHAPE_MESH; ++kind) {
        ImplicitShape shape = built_in_shape(OozeShape(kind));
        const double known = std::exchange(shape.volume, 0);
        EXPECT_NEAR(measure_volume(shape) / known, 1, 0.005) << kind;
    }
}

TEST(Shapes, a_mesh_has_an_inside_even_if_open_inside_out_or_overlapping) {
    stage::Mesh box = stage::box_mesh({1, 2, 3});
    EXPECT_NEAR(volume_of(box), 6, 0.03);
    stage::Mesh open = box;
    open.indices.resize(30);
    EXPECT_NEAR(volume_of(open), 6, 0.03);
    stage::Mesh inverted = box;
    std::ranges::reverse(inverted.indices);
    EXPECT_NEAR(volume_of(inverted), 6, 0.03);
    for (size_t i = 0; i < 8; ++i) box.positions.push_back(box.positions[i] + vec3(0.5f, 0, 0));
    for (size_t i = 0; i < 36; ++i) box.indices.push_back(box.indices[i] + 8);
    EXPECT_NEAR(volume_of(box), 9, 0.05);
}

TEST(Shapes, real_meshes_have_their_known_volumes) {
    SKIP_WITHOUT_DATA();
    for (const auto& [file, volume] : {std::pair("spot.obj", 0.6797),
                                       {"torus.obj", 1.219},
                                       {"cube_no_bottom.obj", 8.0},
                                       {"pudding.glb", 0.007977}}) {
        EXPECT_NEAR(volume_of(stage::import_mesh(data_folder() / "meshes" / file)) / volume, 1, 0.02) << file;
    }
}

SurfaceMesh surface_of(std::span<const Particle> particles, double cell_size) {
    SurfaceMesh mesh;
    Threads threads(0);
    SurfaceMesher(threads).build(particles, cell_size, {}, mesh);
    return mesh;
}

TEST(Seeding, every_shape_gets_its_count_centre_and_volume) {
    for (int shape = 0; shape < OOZE_SHAPE_MESH; ++shape) {
        const Vector<Particle> particles =
            seed_particles(built_in_shape(OozeShape(shape)), {51'200, kCell, {5000, 1, -2}, vec3(0), 1});
        const SurfaceMesh surface = surface_of(particles, kCell);
        EXPECT_EQ(particles.size(), 51'200U);
        EXPECT_LT(distance(motion_of(first_state(particles, {}).character, {{}, kCell, 0}).center, dvec3(5000, 1, -2)),
                  1e-6)
            << shape;
        EXPECT_NEAR(surface.volume() / (6400 * std::pow(kCell, 3)), 1, shape == OOZE_SHAPE_CUBE ? 0.012 : 0.004)
            << shape;
        EXPECT_TRUE(is_closed(surface.indices)) << shape;
    }
}

TEST(IsoSurface, has_a_drop_for_a_particle_in_the_air_but_not_for_one_that_clings) {
    Vector<Particle> block;
    block.reserve(4097);
    for (int i = 0; i < 4096; ++i) block.push_back(particle_at(0.5 * dvec3(i % 16, i / 16 % 16, i >> 8) + 0.4));
    const size_t faces = surface_of(block, 1).indices.size() / 3;
    for (const auto& [above, drops] : {std::pair(0.9, 0), std::pair(3.0, 1)}) {
        block.resize(4096);
        block.push_back(particle_at({4, 8.15 + above, 4}));
        EXPECT_EQ(surface_of(block, 1).indices.size() / 3, faces + size_t(8) * drops) << above;
    }
}

TEST(IsoSurface, of_noise_is_closed_and_faces_out) {
    Random random(5);
    SparseField field;
    for (int i = 0; i < 3000; ++i) {
        ivec3 base;
        for (int axis = 0; axis < 3; ++axis) base[axis] = int(random.between(-10, 10));
        field.set(base, random.between(0, 1));
    }
    SurfaceMesh surface;
    Vector<vec3> positions;
    field.iso_surface(0.5f, positions, surface.indices);
    for (const vec3& position : positions) surface.vertices.push_back({position});
    EXPECT_GT(surface.indices.size(), 10'000U);
    EXPECT_TRUE(is_closed(surface.indices));
    EXPECT_GT(surface.volume(), 0);
}

} // namespace
