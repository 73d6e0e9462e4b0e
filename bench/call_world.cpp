#include "bench/call_world.h"

#include <numbers>

#include "bench/ball.h"

namespace bench {
namespace {

using namespace stage;

/// A sphere of latitudes and longitudes, half a metre across.
Mesh ball_mesh(int triangles) {
    Mesh mesh = grid_mesh(uint32_t(std::sqrt(triangles / 2)), std::numbers::pi_v<float>);
    for (auto& position : mesh.positions) {
        const float latitude = position.x, longitude = 2 * position.z;
        position = 0.25f * vec3(std::cos(latitude) * std::sin(longitude), std::sin(latitude),
                                std::cos(latitude) * std::cos(longitude));
    }
    return mesh;
}

std::vector<uint8_t> disc_image(uint32_t side) {
    std::vector<uint8_t> pixels;
    for (uint32_t y = 0; y < side; ++y) {
        for (uint32_t x = 0; x < side; ++x)
            pixels.insert(pixels.end(),
                          {60, 200, 90, uint8_t(length(glm::vec2(x, y) / float(side) - 0.5f) < 0.45f ? 255 : 0)});
    }
    return pixels;
}

} // namespace

CallWorld::CallWorld(const BackendOptions& backend_options, int scale)
    : ground(grid_mesh(uint32_t(std::sqrt(5000 * scale)), 20)),
      ball(ball_mesh(2000 * scale)),
      image_side(uint32_t(256 * std::sqrt(scale))) {
    image = disc_image(image_side);
    world_def.backend = backend_options.backend;
    world_def.gpu = backend_options.gpu;
    world_def.threads = 1;
    world_def.floor = world_def.sleep = 0;
    OozeWorld* made = nullptr;
    check(ooze_world_create(&world_def, &made));
    world.reset(made);

    ground_def.shape = OOZE_COLLIDER_MESH;
    ground_def.mesh = ground.view();
    check(ooze_collider_create(made, &ground_def, &coin));
    coin = add_box(made, vec3(0.05f), {0.3, 0.03, 0});

    goo_def.position[1] = 0.19;
    goo_def.cell_size = std::cbrt(goo_def.volume * 8 / float(16'000 * scale));
    goo_def.eyes = goo_def.stain = 1;
    goo_def.bubbles = 40;
    check(ooze_goo_create(made, &goo_def, &goo));

    model_def.mesh = ball.view();
    check(ooze_world_add_model(made, &model_def, &soft_def.model));
    soft_def.shape = OOZE_SOFT_MODEL;
    put3(dvec3(-2, 0.26, 0), soft_def.position);
    check(ooze_soft_create(made, &soft_def, &soft));

    for (int i = 10 * scale - 1; i >= 0; --i) {
        put3(dvec3(i % 10 - 4, 0, -2 - 0.7 * (i - i % 10) / 10), crawler_def.position);
        check(ooze_crawler_create(made, &crawler_def, &crawler));
        check(ooze_crawler_go_to(made, crawler, value_ptr(make_vec3(crawler_def.position) + dvec3(4, 0, 0)), 0.1f));
    }
    trail_def.crawler = crawler;
    check(ooze_trail_create(made, &trail_def, &trail));

    sheet_def.pixels = image.data();
    sheet_def.width = sheet_def.height = image_side;
    check(ooze_world_add_sheet(made, &sheet_def, &sprite_def.sheet));
    put3(dvec3(0, 0, 3), sprite_def.position);
    check(ooze_sprite_create(made, &sprite_def, &sprite));

    emitter_def.max = 1000 * scale;
    emitter_def.rate = float(emitter_def.max);
    emitter_def.prewarm = 1;
    check(ooze_emitter_create(made, &emitter_def, &emitter));

    for (int i = 0; i < 40; ++i) step();
    OozeBytes bytes;
    check(ooze_world_save(made, nullptr, &bytes));
    snapshot.assign(static_cast<const char*>(bytes.data), bytes.size);
}

} // namespace bench
