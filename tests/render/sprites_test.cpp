// Sprites in the stage's picture.
#include <gmock/gmock.h>

#include <glm/gtc/color_space.hpp>

#include "support/art.h"
#include "support/photo.h"

namespace {

using namespace test;

constexpr const char* kNoFloor = "world = {floor = false}\n";
constexpr const char* kUnlit = "gloss = 0\nscattering = 0\n";

Photo photo_of(const std::string& toml, double height = 2.425, int steps = 0, dvec3 eye = {0, 0, 9}) {
    Play play(toml, {OOZE_BACKEND_CPU, 0, &runner()});
    play.step(steps);
    return {play, eye, dvec3(0), height};
}

float greatest_difference(const Photo& a, const Photo& b) {
    float most = 0;
    const auto bytes = [](vec4 color) { return 255.0f * glm::convertLinearToSRGB(vec3(color)); };
    for (size_t i = 0; i < a.pixels.size(); ++i) {
        const vec3 difference = abs(bytes(a.pixels[i]) - bytes(b.pixels[i]));
        most = std::max({most, difference.x, difference.y, difference.z});
    }
    return most;
}

class SpritePicture : public testing::Test {
protected:
    std::string art(const Brush& brush, uint32_t side = 80) {
        return save_art(folder_, fmt::format("{}.png", ++count_), draw_art({side, side}, brush));
    }
    /// A disc that fills its image.
    std::string ball(const std::string& name = "jelly") { return sprite_table(art(disc(1, 80, vec3(1))), name); }
    /// Its green rises from 0 at x = -2 to 1 at x = 2.
    std::string ramp() {
        return fmt::format(
            "[[sprite]]\nname = 'ramp'\nimage = '{}'\nplain = true\nheight = 4\nposition = [0, 0, -1]\n",
            art([](vec2 at) { return vec4(glm::convertLinearToSRGB(vec3(0.5f + 0.5f * at.x)), 1); }, 200));
    }
    /// A real slime, if there is one, and a lopsided one of our own.
    static std::vector<stage::Image> slimes() {
        std::vector<stage::Image> all = {draw_art({61, 48}, [](vec2 at) {
            return disc(0.7f, 50, vec3(0.3f, distance(at, vec2(-0.4f, 0)) < 0.15f ? 0.1f : 0.8f, 0.2f))(
                at + vec2(0.1f + 0.2f * at.y, 0.2f));
        })};
        if (!data_folder().empty()) all.push_back(stage::read_image(data_folder() / "sprites/slimeGreen.png"));
        return all;
    }

    TempFolder folder_;
    int count_ = 0;
    std::string plain_ = std::string(kNoFloor) + kPlainLight;
};

TEST_F(SpritePicture, absorbs_by_beers_law_and_multiplies_where_two_overlap) {
    const std::string one = ball() + kUnlit + "absorption = [2, 0.5, 0]\nrefraction = 0\n";
    const Photo alone = photo_of(plain_ + one),
                both = photo_of(plain_ + one + ball("other") + kUnlit + "absorption = [0, 1, 3]\nrefraction = 0");
    for (const double x : {0.0, 0.5, 0.8}) {
        const double thickness = std::sqrt(1 - x * x);
        for (int i = 0; i < 3; ++i) {
            EXPECT_NEAR(alone.at({x, 0, 0})[i], std::exp(-dvec3(2, 0.5, 0)[i] * thickness), 0.01) << x;
            EXPECT_NEAR(both.at({x, 0, 0})[i], std::exp(-dvec3(2, 1.5, 3)[i] * thickness), 0.01) << x;
        }
    }
    EXPECT_NEAR(alone.at({0, 0, 0}).w, 9, 1e-3);
    EXPECT_EQ(vec3(alone.at({0.9, 0.9, 0})), vec3(1));
}

TEST_F(SpritePicture, bends_what_is_behind_it_toward_its_middle_however_it_is_turned) {
    for (const char* keys : {"", "flip = 'x'", "rotation = [0, 0, 70]", "rotation = [0, 180, 0]"}) {
        const Photo photo = photo_of(plain_ + ramp() + ball() + kUnlit + "ior = 1.5\n" + keys);
        for (const double x : {-0.7, 0.3})
            EXPECT_NEAR(4 * photo.at({x, 0, 0}).g - 2, x - x * (1 - 1 / 1.5) * (1 + std::sqrt(1 - x * x)), 0.025)
                << keys;
    }
}

TEST_F(SpritePicture, has_no_fringe_of_what_its_rim_bends_past) {
    // Every ray through it is bent further in than this dark ring.
    const std::string ring =
        art([](vec2 at) { return vec4(vec3(float(std::abs(2 * length(at) - 0.85f) > 0.04f)), 1); }, 200);
    const Photo photo = photo_of(
        plain_ +
        fmt::format("[[sprite]]\nname = 'a'\nimage = '{}'\nplain = true\nheight = 4\nposition = [0, 0, -1]\n", ring) +
        ball() + kUnlit + "ior = 1.5");
    EXPECT_THAT(photo.pixels, testing::Each(testing::ResultOf([](vec4 pixel) { return pixel.g; }, testing::Gt(0.98f))));
}

TEST_F(SpritePicture, has_its_highlight_toward_the_light_when_flipped_or_turned) {
    const std::string light =
        std::string(kNoFloor) +
        "render = {samples = 1}\nsky = {color = [0.1, 0.1, 0.1]}\nsun = {direction = [-1, 0, -0.2]}\n";
    for (const stage::Image& slime : slimes()) {
        const std::string table = light + sprite_table(save_art(folder_, "slime.png", slime));
        for (const char* keys : {"", "flip = 'x'", "flip = 'y'", "rotation = [0, 0, 90]"}) {
            const Photo photo = photo_of(table + keys);
            dvec3 sum(0);
            int brightest = 0, count = 0;
            for (int i = 0; i < int(photo.pixels.size()); ++i) {
                if (photo.pixels[i].g > photo.pixels[brightest].g) brightest = i;
                if (const std::optional<dvec3> place = photo.place_of(i)) {
                    sum += *place;
                    ++count;
                }
            }
            EXPECT_GT(photo.place_of(brightest).value_or(dvec3(-9)).x, sum.x / count + 0.15) << keys;
        }
        stage::Image mirrored = slime;
        for (size_t i = 0, width = slime.size.width; i < slime.size.pixels(); ++i)
            std::copy_n(&slime.pixels[4 * i], 4, &mirrored.pixels[4 * (i - i % width + width - 1 - i % width)]);
        EXPECT_LE(greatest_difference(photo_of(table + "flip = 'x'"),
                                      photo_of(light + sprite_table(save_art(folder_, "mirrored.png", mirrored)))),
                  2);
    }
}

TEST_F(SpritePicture, does_not_show_the_colour_of_clear_pixels_at_any_scale) {
    for (stage::Image slime : slimes()) {
        const std::string black = save_art(folder_, "black.png", slime);
        for (size_t i = 0; i < slime.pixels.size(); i += 4) {
            if (slime.pixels[i + 3] == 0) {
                slime.pixels[i] = slime.pixels[i + 2] = 255;
                slime.pixels[i + 1] = 0;
            }
        }
        const std::string magenta = save_art(folder_, "magenta.png", slime);
        for (const double scale : {0.5, 3.7}) {
            const double height = 2.0 * Photo::kSide / (scale * slime.size.height);
            EXPECT_LE(greatest_difference(photo_of(plain_ + sprite_table(black), height),
                                          photo_of(plain_ + sprite_table(magenta), height)),
                      1);
        }
    }
    // Nor is there a dark fringe: white on white is white.
    for (const double height : {2.2, 9.0}) {
        for (const vec4& pixel : photo_of(plain_ + ball() + "plain = true", height).pixels)
            ASSERT_NEAR(pixel.g, 1, 2e-3);
    }
}

TEST_F(SpritePicture, keeps_pixel_art_crisp_and_stands_a_turned_and_trimmed_frame_upright) {
    const auto quarters = [](vec2 at) { return vec4(at.x > 0, at.y > 0, 0, 1); };
    // Turned clockwise, its top is at the right.
    const std::string turned = art([&](vec2 at) { return quarters({-at.y, at.x}); }, 2);
    const std::string atlas = folder_
                                  .write("atlas.xml",
                                         "<TextureAtlas><SubTexture width='2' height='2' rotated='true' frameX='-2' "
                                         "frameWidth='4' frameHeight='4'/></TextureAtlas>")
                                  .string();
    const Photo photo = photo_of(plain_ + sprite_table(turned) + fmt::format("plain = true\natlas = '{}'", atlas));
    for (const vec2 at : {vec2(-1, -1), vec2(1, -1), vec2(-1, 1), vec2(1, 1)})
        EXPECT_LT(distance(vec3(photo.at(dvec3(0.5f + 0.05f * at, 0))), vec3(quarters(at))), 0.01);
    EXPECT_EQ(vec3(photo.at({-0.1, 0.5, 0})), vec3(1));
}

TEST_F(SpritePicture, shows_on_black_glows_on_the_lit_side_and_flashes) {
    const std::string dark =
        std::string(kNoFloor) + "render = {samples = 1}\nsky = {color = [0, 0, 0]}\nsun = {direction = [0, -1, 0.5]}\n";
    const Photo milky = photo_of(dark + ball() + "look = 'milky'\ngloss = 0");
    EXPECT_GT(milky.at({0, 0.6, 0}).g, 1.5 * milky.at({0, -0.6, 0}).g);
    EXPECT_GT(photo_of(dark + ball()).at({0, 0, 0}).g, 0.1);
    const Photo flashed = photo_of(dark + ball() + "[[event]]\nflash = [5, 0, 0]\nseconds = 1000", 2.4, 1);
    EXPECT_LT(distance(vec3(flashed.at({0, 0, 0})), vec3(5, 0, 0)), 0.01);
}

TEST_F(SpritePicture, is_hidden_by_what_is_before_it_and_is_seen_through_goo) {
    const std::string red = plain_ + ball() + "plain = true\ntint = [1, 0, 0]\n";
    const Photo photo = photo_of(
        red +
        "[[collider]]\nbox = [0.4, 3, 0.1]\nposition = [0.6, 0, 1]\ncolor = [0, 0, 1]\n"
        "[[soft]]\nname = 'pane'\nbox = [0.5, 0.5, 0.1]\nposition = [-0.4, 0, 1]\nabsorption = [7, 0, 0]\nior = 1");
    EXPECT_EQ(photo.at({0.6, 0, 0}).r, 0);
    EXPECT_NEAR(photo.at({-0.4, 0, 0}).r, std::exp(-0.7), 0.03);
    EXPECT_LT(photo.at({-0.4, 0, 0}).g, 0.02);
}

TEST_F(SpritePicture, casts_a_shadow_of_its_colour_whose_caustic_only_moves_light) {
    const std::string room = std::string(kNoFloor) +
                             "render = {samples = 1}\nsky = {color = [0, 0, 0]}\nsun = {direction = [3, 0, -1]}\n"
                             "[[collider]]\nbox = [40, 40, 1]\nposition = [0, 0, -1.5]\n";
    const std::string caster =
        fmt::format("[[sprite]]\nname = 'a'\nimage = '{}'\nheight = 2\nposition = [-3, 0, 0]\nscattering = 0\n",
                    art(disc(1, 80, vec3(1))));
    const Photo tinted = photo_of(room + caster + "absorption = [2, 0, 0.5]\ncaustics = 0"),
                focused = photo_of(room + caster + "caustics = 1");
    const float lit = tinted.at({1.1, 1.1, -1}).r;
    EXPECT_NEAR(tinted.at({0, 0, -1}).r / lit, std::exp(-2), 0.01);
    EXPECT_NEAR(tinted.at({0.6, 0, -1}).b / lit, std::exp(-0.5 * 0.8), 0.02);
    double sum = 0;
    for (const vec4& pixel : focused.pixels) sum += pixel.g / lit;
    EXPECT_NEAR(sum / double(focused.pixels.size()), 1, 0.04);
    EXPECT_GT(focused.at({0, 0, -1}).g / lit, 2);
    EXPECT_GT(photo_of(room + caster + "caustics = 1\nshadow_rim = 1").at({0.93, 0, -1}).g,
              focused.at({0.93, 0, -1}).g + lit);
    const std::string poked = room + caster + "[[event]]\npoke = [-3, 0, 0]";
    EXPECT_GT(greatest_difference(photo_of(poked, 2.425, 12), photo_of(poked)), 30);
    const std::string scrolled =
        room + caster + fmt::format("caustic_scroll = [1, 0]\ncaustic_texture = '{}'", art(disc(0.5f, 80, vec3(1))));
    EXPECT_GT(greatest_difference(photo_of(scrolled, 2.425, 30), photo_of(scrolled)), 30);
    EXPECT_LT(greatest_difference(photo_of(scrolled, 2.425, 60), photo_of(scrolled)), 1);
}

TEST_F(SpritePicture, drops_a_shadow_in_its_plane_and_leaves_a_trail_that_dries) {
    const std::string table = plain_ + ball() + kUnlit + "absorption = [1, 0, 0]\n";
    const Photo dropped = photo_of(table + "drop_shadow = 1\nshadow_offset = [1, 0]\ncaustics = 0", 9.7);
    EXPECT_NEAR(dropped.at({2, 0, 0}).r, std::exp(-1), 0.02);
    const std::string slid = table +
                             "trail = true\ntrail_width = 0.3\ntrail_seconds = 2\n[[event]]\nmove = [4, 0, "
                             "0]\n[[event]]\ntime = 1\nmove = [0, 0, 0]";
    const Photo fresh = photo_of(slid, 9.7, 60);
    EXPECT_LT(fresh.at({1.5, -1, 0}).r, 0.75);
    EXPECT_EQ(fresh.at({1.5, -0.5, 0}).r, 1);
    EXPECT_EQ(photo_of(slid, 9.7, 160).at({1.5, -1, 0}).r, 1);
}

} // namespace
