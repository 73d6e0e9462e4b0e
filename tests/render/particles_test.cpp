// Particles in the stage's picture.
#include <gmock/gmock.h>

#include "support/art.h"
#include "support/photo.h"

namespace {

using namespace test;

const std::string kNight =
    "world = {floor = false, gravity = [0, 0, 0]}\nrender = {samples = 1}\nsky = {color = [0, 0, 0]}\nsun = {intensity "
    "= 0}\n";
const std::string kOne = "[[particles]]\nname = 'a'\ngrid = [1, 1, 1]\n";
constexpr double kPi = 3.141592653589793;

/// By default, a pixel is a tenth of a metre.
Photo photo_of(const std::string& toml, double height = 9.7, dvec3 eye = {0, 0, 20}) {
    Play play(kNight + toml, {OOZE_BACKEND_CPU, 0, &runner()});
    return {play, eye, dvec3(0), height};
}

dvec3 sum_of(const Photo& photo) {
    dvec3 sum(0);
    for (const vec4& pixel : photo.pixels) sum += dvec3(pixel);
    return sum;
}

TEST(ParticlePicture, has_the_light_of_each_disc_whether_it_is_a_speck_a_splat_or_a_blot) {
    for (const double size : {0.03, 0.2, 0.55, 0.65, 3.0}) {
        const Photo photo = photo_of(fmt::format(
            "[[particles]]\nname = 'a'\ngrid = [7, 5, 2]\nspacing = 0.917\nsize = {}\ncolor_a = [8, 2, 0, 0.5]", size));
        const dvec3 expected = dvec3(4, 1, 0) * (70 * kPi * size * size / 16 / 0.01);
        EXPECT_LT(distance(sum_of(photo), expected), 0.015 * expected.x) << size;
        EXPECT_TRUE(std::isinf(photo.at({0, 0, 0}).w));
    }
}

TEST(ParticlePicture, has_all_of_more_particles_than_one_batch_holds) {
    const Photo photo = photo_of("[[particles]]\nname = 'a'\ngrid = [1100, 1100, 1]\nspacing = 0.008\nsize = 0.04");
    EXPECT_NEAR(sum_of(photo).x / (1100 * 1100 * kPi * 0.04 * 0.04 / 16 / 0.01), 1, 0.01);
}

TEST(ParticlePicture, is_the_sum_of_the_particles_that_the_cpu_finds_and_is_the_same_twice) {
    Play play(kNight +
                  "[[particles]]\nname = 'a'\nbox = [14, 14, 3]\nrate = 300\nprewarm = true\nsize = [0.3, 7]\nspeed = "
                  "0.4\nspread = 180\n"
                  "color_a = [1, 0, 0, 0.1]\ncolor_b = [0, 1, 0, 0.3]\nnoise = {speed = [1, 0, 0], frequency = 0.1, "
                  "amplitude = 1, curl = 0.2}",
              {OOZE_BACKEND_CPU, 0, &runner()});
    play.step(20);
    const Photo photo(play, {0, 0, 20}, dvec3(0), 9.7);
    EXPECT_TRUE(photo.pixels == Photo(play, {0, 0, 20}, dvec3(0), 9.7).pixels);
    const std::span<const OozeMote> motes = play.simulation.emitters().motes(0);
    for (int i = 0; i < Photo::kSide * Photo::kSide; i += 7) {
        const vec2 place = 4.85f * place_of_pixel(i, {Photo::kSide, Photo::kSide});
        vec3 sum(0);
        for (const OozeMote& mote : motes) {
            const float left = 1 - std::pow(2 * distance(place, vec2(glm::make_vec3(mote.position))) / mote.size, 2.0f);
            if (left > 0) sum += glm::make_vec3(mote.color) * mote.color[3] * left * left * left;
        }
        ASSERT_LT(distance(vec3(photo.pixels[i]), sum), 0.005 * length(sum) + 0.002) << i;
    }
}

TEST(ParticlePicture, is_hidden_by_the_level_dimmed_by_fog_and_smaller_far_away) {
    for (const char* size : {"size = 0.5\n", "size = 4\n"}) {
        const double open = sum_of(photo_of(kOne + size)).x;
        const std::string half = kOne + size + "position = [0.05, 0, 0]\n[[collider]]\nbox = [9, 9, 1]\n";
        EXPECT_NEAR(sum_of(photo_of(half + "position = [4.55, 0, 3]")).x / open, 0.5, 0.02);
        EXPECT_NEAR(sum_of(photo_of(half + "position = [4.55, 0, -3]")).x / open, 1, 0.02);
        EXPECT_NEAR(sum_of(photo_of(kOne + size + "[fog]\ncolor = [0, 0, 0]\ndensity = 0.05")).x / open, std::exp(-1),
                    0.005);
        const double pixel = 2 * 12 * std::tan(glm::radians(20.0)) / Photo::kSide;
        EXPECT_NEAR(sum_of(photo_of(kOne + size, 0, {0, 0, 12})).x / open, 0.01 / (pixel * pixel), 0.02);
    }
}

TEST(ParticlePicture, shows_a_texture_upright_and_both_sides_of_a_cube_or_a_mesh) {
    const TempFolder folder;
    const auto texture = [&](const Brush& brush) {
        return fmt::format("texture = '{}'\n", save_art(folder, "a.png", draw_art({32, 32}, brush)));
    };
    const Photo flat = photo_of(kOne + "size = 4\n" +
                                texture([](vec2 at) { return vec4(at.x > 0, at.y > 0, 1, at.y > -0.5f ? 1 : 0.2f); }));
    EXPECT_LT(distance(vec3(flat.at({1, 1, 0})), vec3(1)), 0.01);
    EXPECT_LT(distance(vec3(flat.at({-1, -1.6, 0})), vec3(0, 0, 0.2)), 0.01);
    const std::string white = kOne + "size = 3\nrotation = [20, 30, 0]\n" + texture([](vec2) { return vec4(1); });
    const dvec3 sight = conjugate(glm::dquat(radians(dvec3(20, 30, 0)))) * dvec3(0, 0, 1);
    EXPECT_NEAR(sum_of(photo_of(white + "draw = 'cube'")).x, 2 * 900 * dot(abs(sight), dvec3(1)), 30);
    const std::string mesh = folder.write("a.obj", "v 0 0 0\nv 7 0 0\nv 0 7 0\nf 1 2 3\n").string();
    EXPECT_NEAR(sum_of(photo_of(white + fmt::format("mesh = '{}'", mesh))).x, 450 * sight.z, 10);
}

TEST(ParticlePicture, is_tinted_behind_goo_and_inside_it_but_not_before_it) {
    const std::string goo =
        "[[collider]]\nbox = [99, 99, 1]\nposition = [0, 0, -7]\n"
        "[[goo]]\nname = 'b'\nshape = 'cube'\nvolume = 27\nposition = [0, 0, 0]\nior = 1\ndispersion = 0\nabsorption = "
        "[0.4, 0, 0]\n";
    const auto red_share = [&](const std::string& particles) {
        const dvec3 sum = sum_of(photo_of(goo + particles));
        return sum.x / sum.y;
    };
    EXPECT_NEAR(red_share(kOne + "size = 1\nposition = [0, 0, 4]"), 1, 0.01);
    EXPECT_NEAR(red_share(kOne + "size = 1\nposition = [0, 0, -4]"), std::exp(-1.2), 0.03);
    const std::string inside = "[[particles]]\nname = 'a'\ninside = 'b'\nrate = 400\nprewarm = true\nsize = 0.1\n";
    EXPECT_NEAR(red_share(inside), (1 - std::exp(-1.2)) / 1.2, 0.04);
    EXPECT_EQ(sum_of(photo_of(goo + inside + "[[collider]]\nbox = [9, 9, 1]\nposition = [0, 0, 6]")).y, 0);
}

} // namespace
