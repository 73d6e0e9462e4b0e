// Sprites' waves, and how they move as a game drives them.
#include <gmock/gmock.h>

#include "support/art.h"

namespace {

using namespace test;

SUITE_ON_EACH_BACKEND(SpriteWaves);

constexpr uint32_t kSide = 128;

class Jiggler : TempFolder, public Play {
public:
    Jiggler(const Brush& brush, const std::string& keys, OozeBackend backend = OOZE_BACKEND_CPU,
            const Brush& normals = {})
        : Play(sprite_table(save_art(*this, "a.png", draw_art({kSide, kSide}, brush))) +
                   (normals ? "normal_map = '" + save_art(*this, "n.png", draw_art({kSide, kSide}, normals)) + "'\n"
                            : "") +
                   keys,
               backend) {}

    OozeSpriteId id() const { return simulation.sprites().id(0); }
    OozeSpriteState state() const { return simulation.sprites().state(0); }
    bool poke(double x, double y) const {
        int32_t hit = 0;
        stage::check(ooze_sprite_poke(simulation.world(), id(), std::array{x, y, 0.0}.data(), 1, &hit));
        return hit != 0;
    }
    std::vector<float> heights() const {
        const OozeSpriteWaves waves = simulation.sprites().waves(0);
        return {waves.heights, waves.heights + size_t(waves.width) * waves.height};
    }
    /// The greatest height, up or down, where `counts` says so.
    float peak(const std::function<bool(vec2)>& counts = {}) const {
        float most = 0;
        for (size_t i = 0; const float height : heights()) {
            if (!counts || counts(place_of_pixel(i, {kSide, kSide}))) most = std::max(most, std::abs(height));
            ++i;
        }
        return most;
    }
};

TEST_P(SpriteWaves, start_only_from_a_poke_on_a_pixel_that_shows) {
    Jiggler ring([](vec2 at) { return vec4(1, 1, 1, float(length(at) > 0.3f && length(at) < 0.9f)); }, "", GetParam());
    EXPECT_FALSE(ring.poke(0, 0) || ring.poke(0.9, 0.9) || ring.poke(5, 0));
    ring.step(5);
    EXPECT_EQ(ring.simulation.stats().rippling_sprites, 0);
    EXPECT_EQ(ring.peak(), 0);
    for (const double x : {0.0, 0.5}) {
        OozeHit hit;
        stage::check(ooze_world_cast_ray(ring.simulation.world(), std::array{x, 0.0, 3.0}.data(),
                                         std::array{0.0f, 0.0f, -1.0f}.data(), 10, nullptr, &hit, sizeof hit));
        EXPECT_EQ(hit.distance, x == 0 ? 0 : 3);
    }
    EXPECT_TRUE(ring.poke(0.31, 0));
    ring.step(5);
    EXPECT_EQ(ring.simulation.stats().rippling_sprites, 1);
    EXPECT_GT(ring.peak(), 0.01);
}

TEST_P(SpriteWaves, never_cross_a_gap_of_one_pixel) {
    for (const float slant : {0.0f, 0.37f, 1.0f}) {
        const auto side_of = [=](vec2 at) { return (at.x - slant * at.y) * kSide / 2 - 0.25f; };
        Jiggler halves(
            [&](vec2 at) {
                return vec4(1, 1, 1, float(length(at) < 0.9f && std::abs(side_of(at)) > 0.5f + 0.5f * slant));
            },
            "", GetParam());
        ASSERT_TRUE(halves.poke(-0.04, 0));
        for (int i = 0; i < 6; ++i) {
            halves.step(8);
            EXPECT_GT(halves.peak(), 1e-3);
            EXPECT_EQ(halves.peak([&](vec2 at) { return side_of(at) > 0; }), 0) << slant;
        }
    }
}

TEST_P(SpriteWaves, of_two_pokes_add_up) {
    std::array<std::vector<float>, 4> heights;
    for (const int pokes : {1, 2, 3}) {
        Jiggler jelly(disc(0.9f, kSide), "", GetParam());
        if ((pokes & 1) != 0) jelly.poke(-0.3, 0.1);
        jelly.step(7);
        if ((pokes & 2) != 0) jelly.poke(-0.2, 0);
        jelly.step(15);
        heights[pokes] = jelly.heights();
    }
    const float peak = std::ranges::max(heights[1]);
    EXPECT_GT(peak, 0.005);
    for (size_t i = 0; i < heights[3].size(); ++i)
        ASSERT_NEAR(heights[3][i], heights[1][i] + heights[2][i], 0.01 * peak) << i;
}

TEST_P(SpriteWaves, die_away_at_their_rate_and_then_cost_nothing) {
    std::array<float, 2> peaks{};
    for (const int decay : {2, 4}) {
        Jiggler jelly(disc(0.9f, kSide), fmt::format("wave_decay = {}", decay), GetParam());
        jelly.poke(0.2, 0.1);
        jelly.step(66); // a second after the middle of the push
        peaks[decay / 4] = jelly.peak();
        float last = 1;
        for (int step = 0; jelly.state().rippling != 0 && step < 400; step += 5) {
            last = jelly.peak();
            jelly.step(5);
        }
        EXPECT_EQ(jelly.simulation.stats().rippling_sprites, 0);
        EXPECT_LT(last, 0.01 * 2 / kSide); // of a pixel
    }
    EXPECT_NEAR(std::log(peaks[0] / peaks[1]), 2, 0.2);
}

TEST_P(SpriteWaves, are_the_same_at_30_and_240_frames_a_second_and_on_both_processors) {
    std::vector<std::vector<float>> heights;
    for (const int rate : {30, 240, 60}) {
        Jiggler jelly(disc(0.9f, kSide), "", rate == 60 ? OOZE_BACKEND_CPU : GetParam());
        jelly.poke(0.2, 0.1);
        for (int frame = 0; frame < rate / 2; ++frame)
            stage::check(ooze_world_step(jelly.simulation.world(), 1.0 / rate));
        heights.push_back(jelly.heights());
    }
    EXPECT_GT(std::ranges::max(heights[0]), 1e-3);
    EXPECT_EQ(heights[0], heights[1]);
    EXPECT_THAT(heights[0], testing::Pointwise(testing::FloatNear(1e-4f), heights[2]));
}

TEST(SpriteRipples, cross_flat_art_at_their_speed_and_a_slope_by_its_cosine) {
    for (const float degrees : {0.0f, 50.0f}) {
        const vec3 normal(std::sin(glm::radians(degrees)), 0, std::cos(glm::radians(degrees)));
        Jiggler strip([](vec2 at) { return vec4(1, 1, 1, float(std::abs(at.y) < 0.06f)); },
                      "wave_speed = 1\nwave_decay = 0.1", OOZE_BACKEND_CPU,
                      [&](vec2) { return vec4(0.5f + 0.5f * normal, 1); });
        strip.poke(-0.95, 0);
        std::array<int, 2> arrivals{};
        for (int step = 1; arrivals[1] == 0 && step < 200; ++step) {
            strip.step(1);
            for (const int mark : {0, 1}) {
                if (arrivals[mark] == 0 &&
                    strip.peak([&](vec2 at) { return at.x > -0.6f + 1.2f * float(mark); }) > 0.1f * strip.peak())
                    arrivals[mark] = step;
            }
        }
        EXPECT_NEAR(1.2 / 2 / ((arrivals[1] - arrivals[0]) / 60.0), normal.z, 0.12 * normal.z) << degrees;
    }
}

TEST(Sprite, jumps_as_high_as_gravity_says_and_squashes_about_its_foot_and_ripples_on_landing) {
    Jiggler jelly(disc(1, kSide), "jiggle = 1\n[[event]]\njump = 4");
    double highest = 0, shortest = 9;
    for (int step = 0; step < 70; ++step) {
        jelly.step(1);
        const OozeSpriteState now = jelly.state();
        highest = std::max(highest, now.center[1]);
        shortest = std::min(shortest, now.max[1] - now.min[1]);
        EXPECT_NEAR(now.min[1], now.foot[1], 1e-6);
        EXPECT_NEAR((now.max[1] - now.min[1]) * (now.max[0] - now.min[0]), 4, 1e-3);
    }
    EXPECT_NEAR(highest, 16 / (2 * 9.81), 0.005);
    EXPECT_LT(shortest, 1.85);
    EXPECT_TRUE(jelly.state().grounded != 0 && jelly.peak() > 1e-3);
    const OozeSkin skin = jelly.simulation.sprites().skin(0);
    double bent = 0; // a row of its mesh, from the straight line through its ends
    for (size_t i = size_t(4) * 17; i < size_t(5) * 17; ++i)
        bent = std::max(bent, std::abs(skin.positions[3 * i + 1] - skin.positions[3 * 4 * 17 + 1]));
    EXPECT_GT(bent, 1e-4);
}

TEST(Sprite, that_the_host_moves_ripples_when_its_speed_changes_but_not_when_it_is_teleported) {
    Jiggler jelly(disc(0.9f, kSide), "");
    stage::check(ooze_sprite_teleport(jelly.simulation.world(), jelly.id(), std::array{5.0, 0.0, 0.0}.data()));
    jelly.step(1);
    EXPECT_EQ(jelly.state().rippling, 0);
    for (int step = 1; step <= 400; ++step) {
        stage::check(ooze_sprite_place(jelly.simulation.world(), jelly.id(),
                                       std::array{5 + 0.05 * step, 0.0, 0.0}.data(), nullptr));
        jelly.step(1);
        EXPECT_TRUE(step != 5 || jelly.peak() > 0.005);
    }
    EXPECT_NEAR(jelly.state().velocity[0], 3, 1e-4);
    EXPECT_EQ(jelly.state().rippling, 0);
}

TEST(Sprite, falls_onto_a_collider_turns_to_where_it_goes_and_stops_at_a_wall) {
    Jiggler jelly(
        disc(1, kSide),
        "falls = true\nfaces = 'right'\n[world]\nfloor = false\n[[collider]]\nbox = [20, 1, 1]\nposition = [0, -3.5, "
        "0]\n"
        "[[collider]]\nbox = [1, 20, 1]\nposition = [-4.5, 0, 0]\n[[event]]\nbody = 'jelly'\nmove = [-2, 0, 0]");
    jelly.step(150);
    EXPECT_NEAR(jelly.state().foot[1], -3, 1e-3);
    EXPECT_NEAR(jelly.state().foot[0], -3, 0.04);
    EXPECT_EQ(jelly.state().flip[0], 1);
}

TEST(Sprite, plays_its_frames_in_time_and_melts_away) {
    Jiggler jelly([](vec2) { return vec4(1, 1, 1, 0.9f); },
                  "grid = [2, 2]\nplay = [3, 1]\nfps = 20\n"
                  "[[event]]\ntime = 0.15\nplay = [0, 2]\nfps = 30\nloop = false\n[[event]]\nmelt = 0.5");
    std::vector<int> frames(15);
    for (int& frame : frames) {
        jelly.step(1);
        frame = jelly.state().frame;
    }
    EXPECT_THAT(frames, testing::ElementsAre(3, 3, 3, 1, 1, 1, 3, 3, 3, 0, 0, 2, 2, 2, 2));
    EXPECT_NEAR(jelly.state().melted, 0.5, 1e-5);
    EXPECT_LT(jelly.state().max[1], 0);
    jelly.step(16);
    EXPECT_FALSE(jelly.poke(0, -0.95));
}

} // namespace
