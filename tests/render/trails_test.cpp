// Trails as they are drawn.
#include "crawl/trail.h"
#include "support/chase.h"
#include "support/hero.h"
#include "support/photo.h"

namespace {

using namespace test;

/// On grey ground, only a trail is redder than it is green.
constexpr const char* kRedTrail = "tint = [1, 0.02, 0.02], seconds = 0";
bool is_red(glm::vec4 color) { return color.r > color.g + 0.04; }

stage::BackendOptions drawing_machine() { return {OOZE_BACKEND_CPU, 0, &runner()}; }

TEST(TrailPicture, covers_what_a_game_is_told_is_trail_on_stairs_and_stacked_floors) {
    std::string scene = kPlainLight + box({4, 0.02, 1}, {4.2, 0.79, 0}) + box({1, 0.02, 1}, {3, 1.3, 0});
    for (int i = 0; i < 4; ++i) scene += box({0.3, 0.4 * (i + 1), 1}, {1.15 + 0.3 * i, 0, 0});
    Chase chase(scene + crawler(fmt::format("target = [5.6, 0.8, 0]\nvisible = false\ntrail = {{{}}}", kRedTrail)),
                drawing_machine());
    chase.run(10);
    int on_risers = 0, on_treads = 0, above = 0, below = 0;
    for (const auto& [eye, target] : {std::pair(dvec3(-1, 2.2, 1.5), dvec3(1.6, 0.4, 0)), {{3, 3.2, 4}, {3, 0.5, 0}}}) {
        const Photo photo(chase, eye, target);
        for (int i = 0; i < Photo::kSide * Photo::kSide; ++i) {
            const std::optional<dvec3> place = photo.place_of(i);
            // Its rim is ragged.
            if (!place || abs(abs(place->z) - 0.225) < 0.05 || place->x < 0 || place->x > 5.5) continue;
            const bool is_trail = chase.trail_at(*place).trail.generation != 0;
            ASSERT_EQ(is_red(photo.pixels[i]), is_trail) << text_of(*place);
            if (abs(place->z) > 0.2) continue;
            const bool is_level =
                abs(std::remainder(place->y, 0.2))<0.01, is_stacked = place->x> 2.19 && abs(place->y - 0.8) > 0.1;
            ASSERT_EQ(is_trail, !is_stacked) << text_of(*place);
            ++(is_stacked ? (place->y > 1 ? above : below) : is_level ? on_treads : on_risers);
        }
    }
    EXPECT_GT(std::min({on_risers, on_treads, above, below}), 20);
}

TEST(TrailPicture, keeps_off_the_slime) {
    const auto photo_with = [](const std::string& trail) {
        Chase chase(kPlainLight + crawler("target = [2, 0, 0]\nlook = 'opaque'\nscattering = 1e4\ntrail = " + trail),
                    drawing_machine());
        chase.run(5);
        return Photo(chase, {0.8, 0.5, 0.8}, {2, 0.1, 0});
    };
    const Photo with = photo_with(fmt::format("{{{}}}", kRedTrail)), without = photo_with("false");
    int on_slime = 0, on_trail = 0;
    for (int i = 0; i < Photo::kSide * Photo::kSide; ++i) {
        const bool is_slime = with.place_of(i) && with.place_of(i)->y > 0.004;
        on_slime += int(is_slime);
        on_trail += int(is_red(with.pixels[i]));
        ASSERT_TRUE(!is_slime || distance(with.pixels[i], without.pixels[i]) < 0.01) << i;
    }
    EXPECT_GT(std::min(on_slime, on_trail), 200);
}

TEST(TrailPicture, a_texture_repeats_by_distance_and_does_not_swim) {
    const TempFolder folder;
    std::vector<uint32_t> stripes(32, 0xff0000ff);
    stripes.resize(64, 0xffff0000);
    Chase chase(kPlainLight +
                    crawler(fmt::format("path = [[0, 0, 0], [3, 0, 0], [3, 0, 3], [0, 0, 3]]\nvisible = false\n"
                                        "trail = {{texture = '{}', texture_length = 0.8, seconds = 0, max_marks = 30}}",
                                        folder.write("stripes.png", png_column(stripes)).string())),
                drawing_machine());
    for (const int steps : {200, 140, 200}) {
        chase.step(steps);
        const Photo photo(chase, {1.5, 3, 1.5}, {1.5, 0, 1.5}, 4);
        int compared = 0;
        for (int i = 0; i < Photo::kSide * Photo::kSide; ++i) {
            const dvec3 place = photo.place_of(i).value_or(dvec3(9));
            const OozeTrailHit hit = chase.trail_at(place);
            const double wave = std::sin(2 * glm::pi<double>() * hit.distance / 0.8);
            if (hit.trail.generation == 0 || abs(wave) < 0.5 || abs(photo.pixels[i].r - photo.pixels[i].b) < 0.1)
                continue;
            ASSERT_EQ(photo.pixels[i].r > photo.pixels[i].b, wave > 0) << text_of(place);
            ++compared;
        }
        EXPECT_GT(compared, 300);
    }
}

TEST(TrailPicture, a_crossing_is_no_darker_and_a_trail_dries_away) {
    Chase chase(
        kPlainLight + box({20, 0, 20}, {0, 0.001, 0}) +
            crawler(
                "path = [[0, 0, 0], [3, 0, 0], [3, 0, 1.5], [1.5, 0, 1.5], [1.5, 0, -3]]\nspeed = 20\nvisible = false\n"
                "trail = {tint = [0.9, 0.5, 0.5], seconds = 60}"),
        drawing_machine());
    chase.run(5);
    const auto from_above = [&] { return Photo(chase, {1.5, 3, 0}, {1.5, 0, 0}, 4); };
    const Photo wet = from_above();
    const double ground = wet.at({0.5, 0, 1}).g, once = wet.at({0.5, 0, 0}).g / ground;
    EXPECT_NEAR(once, 0.78 * 0.5, 0.13);
    EXPECT_NEAR(wet.at({1.5, 0, 0}).g / ground, once, 0.12) << "twice would be its square";
    chase.step(3600);
    EXPECT_TRUE(std::ranges::none_of(from_above().pixels, is_red));
}

TEST(TrailPicture, none_of_5000_marks_comes_or_goes_as_the_camera_orbits) {
    std::string scene = kPlainLight;
    for (int slime = 0; slime < 10; ++slime) {
        std::string path;
        for (int i = 0; i < 360; ++i)
            path += text_of((1 + 0.45 * slime + 0.0003 * i) *
                            dvec3(sin(i / (5.0 + 2.2 * slime)), 0, cos(i / (5.0 + 2.2 * slime)))) +
                    ",";
        scene += crawler(fmt::format("position = [0, 0, {}]\npath = [{}]\nspeed = 5\nradius = 0.15\nnavigates = "
                                     "false\nvisible = false\ntrail = {{width = 0.3, {}}}",
                                     1 + 0.45 * slime, path, kRedTrail),
                         std::to_string(slime));
    }
    Chase chase(scene, drawing_machine());
    chase.run(30);
    ASSERT_GT(chase.simulation.stats().crawl_memory / sizeof(ooze::crawl::StoredTrailMark), 5000U);
    for (int turn = 0; turn < 6; ++turn) {
        const Photo photo(chase, {6 * sin(turn), 5, 6 * cos(turn)}, {sin(turn), 0, cos(turn)});
        int on_trail = 0;
        for (int i = 0; i < Photo::kSide * Photo::kSide; ++i) {
            const double ring = (length(photo.place_of(i).value_or(dvec3(99))) - 1.05) / 0.45;
            if (ring < -0.7 || ring > 9.7) {
                ASSERT_FALSE(is_red(photo.pixels[i]));
            } else if (abs(std::remainder(ring, 1)) < 0.08) {
                ASSERT_TRUE(is_red(photo.pixels[i])) << turn << " " << ring;
                ++on_trail;
            }
        }
        EXPECT_GT(on_trail, 500);
    }
}

} // namespace
