#include "bench/ball.h"

#include <cmath>
#include <numbers>

namespace bench {

stage::Mesh grid_mesh(uint32_t quads, float size) {
    stage::Mesh mesh;
    const uint32_t row = quads + 1;
    for (uint32_t z = 0; z <= quads; ++z) {
        for (uint32_t x = 0; x <= quads; ++x) {
            mesh.positions.push_back(stage::vec3(x, 0, z) * size / float(quads) - stage::vec3(size, 0, size) / 2.0f);
            const uint32_t i = z * row + x;
            if (x < quads && z < quads)
                mesh.indices.insert(mesh.indices.end(), {i, i + row, i + 1, i + 1, i + row, i + row + 1});
        }
    }
    return mesh;
}

stage::Scene ball_scene(int particles, float level_size) {
    stage::Scene scene{};
    ooze_world_def_init(&scene.world, sizeof scene.world);
    scene.world.floor = 0;
    scene.world.sleep = 0;
    scene.world.cell_size = kCellSize;
    scene.world.substeps = kSubsteps;

    stage::SceneCollider& ground = scene.colliders.emplace_back();
    ooze_collider_def_init(&ground.def, sizeof ground.def);
    ground.def.shape = OOZE_COLLIDER_MESH;
    ground.mesh = grid_mesh(uint32_t(4 * level_size), level_size);

    OozeGooDef& goo = scene.goos.emplace_back().def;
    ooze_goo_def_init(&goo, sizeof goo);
    goo.shape = OOZE_SHAPE_SPHERE;
    goo.volume = float(particles) / 8 * kCellSize * kCellSize * kCellSize;
    goo.position[1] = std::cbrt(goo.volume * 3 / (4 * std::numbers::pi)) + kCellSize;
    goo.hold = 0;
    goo.density = 1000;
    goo.bulk_modulus = 3.5e5f;
    goo.shear_modulus = 2e4f;
    goo.yield_stress = 1500;
    goo.viscosity = 20;
    goo.flow_index = 1;
    goo.surface_tension = 5;
    return scene;
}

stage::Scene character_scene(int side, int particles, float level_size, double radii_apart) {
    stage::Scene scene = ball_scene(particles, level_size);
    stage::SceneGoo goo = scene.goos[0];
    const double radius = goo.def.position[1] - kCellSize;
    goo.def.shape = OOZE_SHAPE_BLOB;
    goo.def.position[1] = 0.7 * radius;
    goo.def.hold = 1;
    goo.def.eyes = 1;
    scene.goos.clear();
    for (int z = 0; z < side; ++z) {
        for (int x = 0; x < side; ++x) {
            goo.def.position[0] = radii_apart * radius * x;
            goo.def.position[2] = radii_apart * radius * z;
            scene.goos.push_back(goo);
        }
    }
    return scene;
}

stage::Scene default_slime_scene() {
    stage::Scene scene{};
    ooze_world_def_init(&scene.world, sizeof scene.world);
    ooze_goo_def_init(&scene.goos.emplace_back().def, sizeof(OozeGooDef));
    scene.goos[0].def.position[1] = 0.19;
    return scene;
}

} // namespace bench
