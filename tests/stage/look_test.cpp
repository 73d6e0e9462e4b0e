// The stage's own light and lens, with no goo.
#include <algorithm>
#include <glm/gtc/color_space.hpp>

#include "stage/render/scene_renderer.h"
#include "support/play.h"

namespace {

using namespace test;
using glm::vec3, glm::vec4;

constexpr int kSide = 201, kMiddle = 100;
constexpr double kPi = glm::pi<double>();

class Photo {
public:
    explicit Photo(const std::string& toml) {
        const Play play(toml, {OOZE_BACKEND_CPU, 0, &runner()});
        const stage::Camera camera(play.simulation, 1);
        stage::SceneRenderer scene_renderer(play.simulation, camera, runner(), {kSide, kSide});
        scene_renderer.render_picture();
        linear_ = scene_renderer.read_linear();
        image_ = scene_renderer.read_image();
    }

    /// Pixels right of the middle.
    vec4 linear(int right) const { return linear_[kMiddle * kSide + kMiddle + right]; }
    /// Of the finished picture, decoded from sRGB.
    float shown(int right) const {
        return glm::convertSRGBToLinear(vec3(float(image_[kMiddle * kSide + kMiddle + right] & 255) / 255)).r;
    }

private:
    std::vector<vec4> linear_;
    std::vector<uint32_t> image_;
};

/// Looks at a white wall at z = 0, with a pixel to a centimetre.
const std::string kWall =
    "world = {floor = false}\nsun = {intensity = 0}\nsky = {color = [0, 0, 0]}\nrender = {samples = 1}\n"
    "camera = {position = [0, 0, 3], target = [0, 0, 0], orthographic = 2.01}\n"
    "[[collider]]\nbox = [9, 9, 0]\ncolor = [1, 1, 1]\n";

TEST(Look, a_lamp_falls_off_with_the_square_and_casts_shadows_and_a_spot_keeps_to_its_cone) {
    const std::string lamp = kWall +
                             "[[collider]]\nbox = [0.1, 0.1, 0]\nposition = [-0.3, 0, 0.25]\n"
                             "[[light]]\nposition = [0, 0, 0.5]\nintensity = 2\n";
    const auto expected = [](double x) { return 2 * 0.5 / std::pow(x * x + 0.25, 1.5) / kPi; };
    const Photo point(lamp), spot(lamp + "direction = [0, 0, -1]\nangle = 40"), bare(lamp + "shadows = false");
    for (const int x : {0, 20, 90}) EXPECT_NEAR(point.linear(x).g / expected(x / 100.0), 1, 0.01) << x;
    EXPECT_EQ(point.linear(-60).g, 0);
    EXPECT_NEAR(bare.linear(-60).g / expected(0.6), 1, 0.01);
    EXPECT_NEAR(spot.linear(20).g / expected(0.2), 1, 0.01);
    EXPECT_EQ(spot.linear(43).g, 0);
}

TEST(Look, fog_takes_over_exponentially) {
    const Photo photo(kWall +
                      "[[collider]]\nbox = [1, 1, 0]\nposition = [0, 0, 1]\ncolor = [0, 0, 0]\n[fog]\ncolor = [1, 0.5, "
                      "0]\ndensity = 0.3");
    EXPECT_NEAR(photo.linear(0).g, 0.5 * (1 - std::exp(-0.3 * 2)), 0.002);
}

TEST(Look, a_panorama_is_seen_the_right_way_round_and_lights_the_level) {
    // Four columns of flat RGBE, from -X behind round to +X behind. The upper rows are four times as bright.
    std::string file = "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 64 +X 4\n";
    for (int i = 0; i < 256; ++i) file += {char(32 * (i % 4 + 1)), 64, 0, char(i < 128 ? 132 : 130)};
    const TempFolder folder;
    const std::string sky = fmt::format("world = {{floor = false}}\nsun = {{intensity = 0}}\nsky = {{image = '{}'}}\n",
                                        folder.write("sky.hdr", file).string());
    const auto toward = [&](const char* target) {
        return Photo(sky + "camera = {position = [0, 0, 0], target = " + target + "}").linear(0);
    };
    EXPECT_NEAR(toward("[1, 1, -1]").r, 6, 0.05);
    EXPECT_NEAR(toward("[-1, -1, -1]").r, 1, 0.01);
    EXPECT_NEAR(
        Photo(sky +
              "camera = {position = [0, 3, 0], target = [0, 0, 0]}\n[[collider]]\nbox = [9, 0, 9]\ncolor = [1, 1, 1]")
            .linear(0)
            .g,
        4, 0.05);
}

TEST(Look, a_real_panorama_loads) {
    SKIP_WITHOUT_DATA();
    const stage::Panorama sky = stage::read_panorama(data_folder() / "sky/venice_sunset_1k.hdr");
    ASSERT_EQ(sky.size.pixels(), 1024U * 512);
    const auto sun = std::ranges::max_element(sky.pixels, {}, [](vec4 pixel) { return pixel.r; });
    EXPECT_GT(sun->r, 100);
    EXPECT_NEAR(sky.direction_at(sun - sky.pixels.begin()).y, 0.1, 0.1) << "it is setting";
}

TEST(Look, the_lens_blurs_by_its_aperture_and_only_light_above_white_blooms) {
    // An edge down the middle, 4 m away, between a black wall and a white one.
    const auto edge = [](double sky, const std::string& lens, const std::string& render) {
        return Photo(fmt::format(
            "world = {{floor = false}}\nsun = {{intensity = 0}}\nsky = {{color = [{0}, {0}, {0}]}}\nrender = {{{2}}}\n"
            "camera = {{position = [0, 0, 4], target = [0, 0, 0], fov = 28.2{1}}}\n"
            "[[collider]]\nbox = [9, 9, 0]\nposition = [-4.5, 0, 0]\ncolor = [0, 0, 0]\n"
            "[[collider]]\nbox = [9, 9, 0]\nposition = [4.5, 0, 0]\ncolor = [1, 1, 1]",
            sky, lens, render));
    };
    // At 2 m a pixel is 5 mm, so the circle's radius is 0.06 / 2 (1 - 2 / 4) m, or 3 pixels.
    const Photo blurred = edge(0.5, ", aperture = 0.06, focus = 2", ""), sharp = edge(0.5, ", aperture = 0.06", "");
    for (const int x : {-5, -2, -1}) {
        const double offset = std::min(-x / 3.0, 1.0),
                     segment = (std::acos(offset) - offset * std::sqrt(1 - offset * offset)) / kPi;
        EXPECT_NEAR(blurred.shown(x), 0.5 * segment, 0.04) << x;
    }
    EXPECT_LT(sharp.shown(-2), 0.005);
    EXPECT_NEAR(edge(2, "", "exposure = 0.25").shown(50), 0.5, 0.01);
    EXPECT_EQ(edge(0.98, "", "").shown(-5), 0);
    EXPECT_GT(edge(5, "", "").shown(-5), 0.05);
    EXPECT_EQ(edge(5, "", "bloom = 0").shown(-5), 0);
}

} // namespace
