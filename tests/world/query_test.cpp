// Rays, balls and depths, against spheres and boxes; and layers.
#include <gmock/gmock.h>

#include <random>

#include "support/art.h"
#include "support/triangles.h"

namespace {

using namespace test;
using glm::make_vec3;

SUITE_ON_EACH_BACKEND(Queries);
SUITE_ON_EACH_BACKEND(Layers);

OozeQueryDef query_for(uint32_t kinds, uint32_t mask = OOZE_ALL_LAYERS) {
    OozeQueryDef query;
    ooze_query_def_init(&query, sizeof query);
    query.kinds = kinds;
    query.mask = mask;
    return query;
}

OozeHit cast(const Play& play, dvec3 from, vec3 direction, const OozeQueryDef* query = nullptr,
             double reach = INFINITY) {
    OozeHit hit;
    stage::check(ooze_world_cast_ray(play.simulation.world(), &from.x, &direction.x, reach, query, &hit, sizeof hit));
    return hit;
}

std::vector<OozeHit> overlap(const Play& play, dvec3 center, float radius, const OozeQueryDef* query = nullptr) {
    const OozeHit* hits = nullptr;
    size_t count = 0;
    stage::check(ooze_world_overlap_sphere(play.simulation.world(), &center.x, radius, query, &hits, &count));
    return {hits, hits + count};
}

TEST_P(Queries, find_a_flying_ball_of_goo_where_it_is_now) {
    constexpr double kCell = 0.04, kRadius = 0.2;
    Play play(fmt::format("world = {{floor = false, gravity = [0, 0, 0], cell_size = {}}}\n[[goo]]\nname = "
                          "'goo'\nshape = 'sphere'\nmaterial = 'jelly'\n"
                          "volume = {}\nposition = [3000, 0, 0]\nvelocity = [4, 0, 0]",
                          kCell, 4 * M_PI / 3 * std::pow(kRadius, 3)),
              GetParam());
    std::mt19937 random(1);
    std::normal_distribution<double> any;
    for (int step = 0; step < 6; ++step, play.step(1)) {
        const dvec3 center(3000 + 4.0 * step / 60, 0, 0);
        for (int i = 0; i < 20; ++i) {
            const dvec3 way = normalize(dvec3(any(random), any(random), any(random)));
            const OozeHit hit = cast(play, center + 2.0 * way, -way);
            ASSERT_EQ(hit.body.kind, OOZE_BODY_GOO);
            EXPECT_NEAR(hit.distance, 2 - kRadius, 0.4 * kCell) << step;
            EXPECT_GT(dot(dvec3(make_vec3(hit.normal)), way), 0.95);
            const double away = 0.04 + 0.02 * i;
            const dvec3 point = center + way * away;
            double depth = 0;
            stage::check(ooze_goo_get_depth(play.simulation.world(), hit.body.as.goo, &point.x, &depth));
            EXPECT_NEAR(depth, kRadius - away, 0.4 * kCell);
            EXPECT_EQ(overlap(play, center + way * (kRadius + 0.1), i % 2 == 0 ? 0.08f : 0.12f).size(), size_t(i % 2));
        }
        EXPECT_EQ(cast(play, center, {0, 1, 0}).body.kind, OOZE_BODY_NONE) << "from inside";
        EXPECT_EQ(cast(play, center + dvec3(-1, kRadius + kCell, 0), {1, 0, 0}).body.kind, OOZE_BODY_NONE);
        EXPECT_EQ(cast(play, center + dvec3(0, 1, 0), {0, -1, 0}, nullptr, 0.7).body.kind, OOZE_BODY_NONE);
    }
}

TEST(Query, meets_every_kind_in_turn_and_keeps_to_its_filter) {
    const TempFolder folder;
    Play play(fmt::format("world = {{cell_size = 0.05}}\n[[collider]]\nbox = [1, 1, 1]\nposition = [0, 0.5, "
                          "-8]\n[[soft]]\nname = 'soft'\nbox = [0.4, 0.4, 0.4]\n"
                          "position = [0, 0.2, -2]\nlayers = 0b10\n[[crawler]]\nname = 'hunter'\nposition = [0, 0, "
                          "-4]\n[[goo]]\nname = 'goo'\nshape = 'cube'\nvolume = 0.064\nposition = [0, 0.2, -6]\n{}",
                          sprite_table(save_art(folder, "a.png", draw_art({32, 32}, disc(0.5f, 32))))),
              OOZE_BACKEND_CPU);
    const dvec3 eye(0, 0.1, 3);
    const vec3 ahead(0, 0, -1);
    // The sides of so coarse a cube are drawn a little outside its particles, to make up for its rounded edges.
    const OozeSurface drawn = play.simulation.surface(0);
    double to_goo = 1e9;
    for (size_t i = 0; i < 3 * drawn.triangle_count; i += 3) {
        const auto corner = [&](size_t k) { return make_vec3(drawn.positions + size_t(3) * drawn.indices[i + k]); };
        to_goo = std::min(to_goo,
                          ray_hit({corner(0), corner(1), corner(2)}, eye + dvec3(1e-3, 2e-3, 0), ahead).value_or(1e9));
    }
    EXPECT_NEAR(to_goo, 8.8, 0.4 * play.cell());
    OozeQueryDef query = query_for(OOZE_ALL_LAYERS);
    for (const auto& [kind, distance, slack] : {std::tuple{OOZE_BODY_SPRITE, 3.0, 1e-9},
                                                {OOZE_BODY_SOFT, 4.8, 1e-5},
                                                {OOZE_BODY_CRAWLER, 6.7, 0.03},
                                                {OOZE_BODY_GOO, to_goo, 0.01},
                                                {OOZE_BODY_COLLIDER, 10.5, 1e-5}}) {
        const OozeHit hit = cast(play, eye, ahead, &query);
        EXPECT_EQ(hit.body.kind, kind);
        EXPECT_NEAR(hit.distance, distance, slack);
        EXPECT_NEAR(hit.point[2], 3 - distance, slack);
        EXPECT_GT(hit.normal[2], 0.8);
        const OozeQueryDef only = query_for(kind);
        const std::vector<OozeHit> near = overlap(play, make_vec3(hit.point) + dvec3(0, 0.06, 0.05), 0.1f, &only);
        ASSERT_EQ(near.size(), 1U) << kind;
        EXPECT_NEAR(near[0].distance, 0.05, 0.035);
        query.kinds &= ~uint32_t(kind);
    }
    query = query_for(OOZE_ALL_LAYERS, 0b10);
    EXPECT_EQ(cast(play, eye, ahead, &query).body.kind, OOZE_BODY_SOFT);
    query = query_for(OOZE_ALL_LAYERS, 0b01);
    query.ignored = cast(play, eye, ahead).body;
    EXPECT_EQ(cast(play, eye, ahead, &query).body.kind, OOZE_BODY_CRAWLER);
    EXPECT_NEAR(cast(play, {5, 3, 0}, {4, -3, 0}, &query).distance, 5, 1e-6) << "the floor";

    const std::vector<OozeHit> all = overlap(play, {0, 0.2, -2.05}, 5);
    ASSERT_EQ(all.size(), 4U);
    EXPECT_NEAR(all[0].distance, -0.15, 1e-5) << "inside the soft body";
    EXPECT_TRUE(std::ranges::is_sorted(all, {}, &OozeHit::distance));
}

TEST_P(Layers, slime_falls_through_what_is_not_in_its_mask) {
    SKIP_IN_A_QUICK_SOFTWARE_RUN();
    const TempFolder folder;
    for (const bool passes : {true, false}) {
        Play play(
            fmt::format("world = {{cell_size = 0.08}}\n[[collider]]\nbox = [9, 0.1, 9]\nposition = [0, 0.55, "
                        "0]\nlayers = 0b100\n"
                        "[[goo]]\nname = 'goo'\nposition = [0, 0.85, 0]\nmask = {0}\n[[soft]]\nname = 'soft'\nbox = "
                        "[0.3, 0.3, 0.3]\nposition = [2, 0.8, 0]\nmask = {0}\n"
                        "[[sprite]]\nname = 'sprite'\nimage = '{1}'\nheight = 0.3\nposition = [-2, 0.8, 0]\nfalls = "
                        "true\nmask = {0}",
                        passes ? "0b011" : "0b101", save_art(folder, "a.png", draw_art({16, 16}, disc(0.9f, 16)))),
            GetParam());
        play.step(40);
        for (const char* name : {"goo", "soft", "sprite"})
            EXPECT_EQ(play.simulation.extent_of(name).center.y < 0.55, passes) << name;
        if (passes) continue;
        stage::check(ooze_collider_set_layers(play.simulation.world(), play.simulation.collider_id(0), 0b010));
        play.step(30);
        for (const char* name : {"goo", "soft", "sprite"})
            EXPECT_LT(play.simulation.extent_of(name).center.y, 0.5) << name;
    }
}

TEST_P(Layers, two_slimes_meet_only_if_each_is_in_the_others_mask) {
    SKIP_IN_A_QUICK_SOFTWARE_RUN();
    for (const auto& [first, second] : {std::pair{"goo", "goo"}, {"goo", "soft"}, {"soft", "soft"}}) {
        for (const bool meets : {true, false}) {
            Play play(fmt::format("world = {{floor = false, gravity = [0, 0, 0], cell_size = 0.08}}\n[[{}]]\nname = "
                                  "'a'\nposition = [-0.35, 0, 0]\nvelocity = [2, 0, 0]\nlayers = 2\n"
                                  "[[{}]]\nname = 'b'\nposition = [0.35, 0, 0]\nvelocity = [-2, 0, 0]\nmask = {}",
                                  first, second, meets ? 2 : 1),
                      GetParam());
            play.step(20);
            EXPECT_EQ(play.simulation.extent_of("a").center.x < play.simulation.extent_of("b").center.x, meets)
                << first << " and " << second;
        }
    }
}

TEST(Layer, a_crawler_goes_round_a_hedge_unless_it_ignores_it) {
    for (const bool ignores : {true, false}) {
        Play play(fmt::format("[[collider]]\nbox = [0.5, 1, 4]\nposition = [2, 0.5, 0]\nlayers = 2\n[[crawler]]\nname "
                              "= 'a'\ntarget = [4, 0, 0]\nspeed = 3\nmask = {}",
                              ignores ? 1 : 3),
                  OOZE_BACKEND_CPU);
        play.step(200);
        const OozeCrawlerState state = play.simulation.crawlers().state(0);
        EXPECT_EQ(state.status, OOZE_CRAWL_ARRIVED);
        EXPECT_EQ(state.distance < 4.1, ignores);
    }
}

TEST_P(Queries, a_hosts_distance_field_is_solid_where_it_is_negative) {
    constexpr int kSide = 24;
    constexpr float kSpacing = 0.1f, kRadius = 0.9f;
    std::vector<float> distances(size_t{kSide} * kSide * kSide);
    for (int i = 0; i < std::ssize(distances); ++i) {
        const vec3 node(glm::ivec3(i % kSide, i / kSide % kSide, i / (kSide * kSide)));
        distances[i] = length(node - 0.5f * (kSide - 1)) * kSpacing - kRadius;
    }
    Play play(
        "world = {floor = false, cell_size = 0.08}\n[[goo]]\nname = 'goo'\nposition = [1, 1.12, 0]\n[[soft]]\nname = "
        "'soft'\nposition = [1, -1.3, 0]\nvelocity = [0, 6, 0]",
        GetParam());
    OozeColliderDef def;
    ooze_collider_def_init(&def, sizeof def);
    def.shape = OOZE_COLLIDER_FIELD;
    def.field = {distances.data(), {kSide, kSide, kSide}, kSpacing};
    def.position[0] = 1;
    OozeColliderId id;
    ASSERT_EQ(ooze_collider_create(play.simulation.world(), &def, &id), OOZE_OK) << ooze_last_error();
    const OozeQueryDef query = query_for(OOZE_BODY_COLLIDER);
    EXPECT_NEAR(cast(play, {4, 4, 0}, {-3, -4, 0}, &query).distance, 5 - kRadius, 0.005);
    EXPECT_NEAR(overlap(play, {1.5, 0, 0}, 1, &query).at(0).distance, 0.5 - kRadius, 0.005);
    play.step(20);
    for (const dvec3& place : play.positions()) ASSERT_GT(distance(place, dvec3(1, 0, 0)), kRadius - 0.005);
    EXPECT_TRUE(play.simulation.goo(0).grounded);
    EXPECT_LT(play.simulation.extent_of("soft").center.y, -kRadius);

    distances[7] = NAN;
    EXPECT_EQ(ooze_collider_create(play.simulation.world(), &def, &id), OOZE_BAD_ARGUMENT);
    EXPECT_THAT(ooze_last_error(), testing::HasSubstr("index 7"));
}

} // namespace
