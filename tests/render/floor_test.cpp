// Slime on the default floor looks as it does on a box.
#include <gmock/gmock.h>

#include "stage/render/sky.h"
#include "support/photo.h"

namespace {

using namespace test;

constexpr const char* kLowSun = "sun = {direction = [1, -0.45, 0]}\n";
constexpr const char* kLowLamp = "sun = {intensity = 0}\nlight = [{position = [-1.5, 0.9, 0], intensity = 20}]\n";
constexpr const char* kClearGoo =
    "[[goo]]\nname = 'ball'\nlook = 'water'\nshape = 'sphere'\nvolume = 0.05\ncell_size = 0.04\nposition = [0, 0.24, "
    "0]\n";

/// The factor by which the bodies change each pixel of the ground, with the default render settings. Dividing by the
/// bare ground takes out the floor's checker.
std::vector<float> ground_factors(const std::string& light, const std::string& bodies, bool is_on_box) {
    const auto photo_of = [&](const std::string& shown) {
        const std::string box =
            fmt::format("[[collider]]\nbox = [20, 0.2, 20]\nposition = [0, -0.1, 0]\ncolor = [{0}, {0}, {0}]\n",
                        stage::kFloorAlbedo);
        Play play((is_on_box ? "world = {floor = false}\n" + light + box : light) + shown,
                  {OOZE_BACKEND_CPU, 0, &runner()});
        return Photo(play, {0.5, 2.4, 1.2}, {0.5, 0, 0});
    };
    const Photo bare = photo_of(""), photo = photo_of(bodies);
    std::vector<float> factors;
    for (size_t i = 0; i < bare.pixels.size(); ++i) {
        const bool is_ground = bare.place_of(int(i))->x > 0.35;
        if (is_ground) factors.push_back(photo.pixels[i].g / bare.pixels[i].g);
    }
    return factors;
}

void expect_as_on_a_box(const std::string& light, const std::string& bodies) {
    const std::vector<float> on_floor = ground_factors(light, bodies, false),
                             on_box = ground_factors(light, bodies, true);
    const auto [darkest, brightest] = std::ranges::minmax(on_floor);
    EXPECT_LT(darkest, 0.85) << "a shadow";
    EXPECT_GT(brightest, 1.5) << "a caustic";
    EXPECT_NEAR(darkest, std::ranges::min(on_box), 0.03);
    EXPECT_NEAR(brightest / std::ranges::max(on_box), 1, 0.1);
}

TEST(DefaultFloor, takes_the_caustic_of_clear_goo_in_a_low_sun) { expect_as_on_a_box(kLowSun, kClearGoo); }

TEST(DefaultFloor, takes_the_caustic_of_clear_goo_under_a_lamp) { expect_as_on_a_box(kLowLamp, kClearGoo); }

} // namespace
