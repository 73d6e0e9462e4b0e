// Crawlers, links, trails and models, as the C API guards them.
#include <gmock/gmock.h>

#include "support/chase.h"
#include "support/hero.h"

namespace {

using namespace test;
using testing::HasSubstr;

#define EXPECT_REFUSED(call, words)     \
    EXPECT_EQ(call, OOZE_BAD_ARGUMENT); \
    EXPECT_THAT(ooze_last_error(), HasSubstr(words))

TEST(CrawlApi, bad_orders_are_refused_and_change_nothing) {
    Chase chase(crawler("target = [1, 0, 0]"));
    OozeWorld* world = chase.simulation.world();
    const dvec3 nowhere(0, NAN, 0), here(0);
    const glm::vec3 no_normal(0);
    EXPECT_REFUSED(ooze_crawler_go_to(world, chase.id(), &nowhere.x, 0), "target");
    EXPECT_REFUSED(ooze_crawler_go_to(world, chase.id(), nullptr, 0), "target");
    EXPECT_REFUSED(ooze_crawler_go_to(world, chase.id(), &here.x, -1), "within");
    EXPECT_REFUSED(ooze_crawler_follow(world, chase.id(), &nowhere.x, nullptr, 1), "path");
    EXPECT_REFUSED(ooze_crawler_follow(world, chase.id(), &here.x, &no_normal.x, 1), "normal");
    EXPECT_REFUSED(ooze_crawler_set_speed(world, chase.id(), -1), "speed");
    EXPECT_NEAR(chase.run(5), 1, 0.1);
    EXPECT_LT(distance(chase.root(), dvec3(1, 0, 0)), 0.01);
}

TEST(CrawlApi, bad_definitions_are_refused) {
    const Chase chase("");
    OozeWorld* world = chase.simulation.world();
    OozeCrawlerDef crawler;
    OozeCrawlerId id;
    ooze_crawler_def_init(&crawler, sizeof crawler);
    crawler.model = 7;
    EXPECT_REFUSED(ooze_crawler_create(world, &crawler, &id), "model");
    crawler.model = 0;
    crawler.radius = -0.5f;
    EXPECT_REFUSED(ooze_crawler_create(world, &crawler, &id), "radius");

    OozeTrailDef trail;
    OozeTrailId trail_id;
    ooze_trail_def_init(&trail, sizeof trail);
    EXPECT_REFUSED(ooze_trail_create(world, &trail, &trail_id), "one maker");

    const std::array<float, 9> corners = {0, 0, 0, 1, 0, 0, 0, 1, 1};
    std::array<uint32_t, 3> indices = {0, 1, 2};
    OozeModelPart part = {2, {1, 1, 1, 1}};
    const OozeModelDef model = {
        .size = sizeof model, .mesh = {corners.data(), indices.data(), 3, 1}, .parts = &part, .part_count = 1};
    int32_t number = 0;
    EXPECT_REFUSED(ooze_world_add_model(world, &model, &number), "parts");
    part = {1, {1, 1, 1, 1}, 9};
    EXPECT_REFUSED(ooze_world_add_model(world, &model, &number), "texture");
    part.texture = 0;
    indices[2] = 3;
    EXPECT_REFUSED(ooze_world_add_model(world, &model, &number), "vert");
    const std::array<uint8_t, 4> pixel{};
    EXPECT_REFUSED(ooze_world_add_texture(world, pixel.data(), 0, 1, &number), "texture");
}

TEST(CrawlApi, a_destroyed_id_is_refused_and_the_others_keep_their_bodies) {
    Chase chase(crawler("") + crawler("position = [2, 0, 0]", "other"));
    OozeWorld* world = chase.simulation.world();
    const OozeTrailId trail = chase.simulation.crawlers().trails().at("hunter");
    ASSERT_EQ(ooze_crawler_destroy(world, chase.id()), OOZE_OK);
    ASSERT_EQ(ooze_trail_destroy(world, trail), OOZE_OK);
    OozeCrawlerId heir;
    ASSERT_EQ(ooze_crawler_create(world, &chase.scene.crawlers[0].def, &heir), OOZE_OK);
    EXPECT_NE(ooze_crawler_stop(world, chase.id(), nullptr), OOZE_OK);
    EXPECT_THAT(ooze_last_error(), HasSubstr("crawler"));
    EXPECT_NE(ooze_trail_destroy(world, trail), OOZE_OK);
    EXPECT_NEAR(chase.root(1).x, 2, 1e-6);
}

TEST(CrawlApi, a_hunt_is_the_same_on_any_number_of_threads) {
    std::string scene = box({1, 2, 3}, {0, 0, 0}) + box({2, 0.4, 2}, {2, 0, 2});
    for (int i = 0; i < 12; ++i)
        scene +=
            crawler(fmt::format("position = [{}, 0, {}]\ntarget = [{}, 0, {}]", -4 - i % 2, i - 6, 4 + i % 2, 6 - i),
                    std::to_string(i));
    const auto skins_after = [&](int threads) {
        Chase chase(scene, {OOZE_BACKEND_CPU, threads});
        chase.step(400);
        std::vector<std::vector<dvec3>> skins(12);
        for (size_t i = 0; i < skins.size(); ++i) skins[i] = chase.skin(i);
        return skins;
    };
    EXPECT_TRUE(skins_after(1) == skins_after(3));
}

TEST(Presets, resolve_to_their_documented_values_and_a_curve_is_sampled_through_its_keys) {
    OozeGooDef goo;
    ooze_goo_def_init(&goo, sizeof goo);
    goo.volume = float(4 * glm::pi<double>() / 3 * std::pow(2 * 0.18, 3));
    goo.density = 800;
    ASSERT_EQ(ooze_def_resolve(OOZE_DEF_GOO, &goo), OOZE_OK);
    EXPECT_NEAR(goo.yield_stress, 2 * 300, 0.01);
    EXPECT_NEAR(goo.surface_tension, 4 * 20, 0.01);
    EXPECT_EQ(goo.density, 800);
    EXPECT_EQ(ooze_def_resolve(OOZE_DEF_GOO, nullptr), OOZE_BAD_ARGUMENT);

    OozeCrawlerDef crawler;
    ooze_crawler_def_init(&crawler, sizeof crawler);
    crawler.radius = 0.6f;
    ASSERT_EQ(ooze_def_resolve(OOZE_DEF_CRAWLER, &crawler), OOZE_OK);
    EXPECT_FLOAT_EQ(crawler.reach, 0.8f);
    EXPECT_GE(crawler.release_curve.key_count, 2U);

    const float keys[] = {0, 0, 0.25f, 0.8f, 1, 1};
    const OozeCurve curve = {keys, 3}, unfinished = {keys, 2};
    float values[5];
    ASSERT_EQ(ooze_curve_sample(&curve, values, 5), OOZE_OK);
    EXPECT_TRUE(values[0] == 0 && values[1] == 0.8f && values[2] > 0.8f && values[3] > values[2] && values[4] == 1);
    EXPECT_EQ(ooze_curve_sample(&unfinished, values, 5), OOZE_BAD_ARGUMENT);
    EXPECT_EQ(ooze_curve_sample(&curve, nullptr, 5), OOZE_BAD_ARGUMENT);
}

} // namespace
