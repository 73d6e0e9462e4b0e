// The stage's pictures of goo against closed forms.
#include <algorithm>

#include "stage/render/scene_renderer.h"
#include "support/play.h"

namespace {

using namespace test;
using glm::vec3, glm::vec4;

SUITE_ON_EACH_BACKEND(Picture);

constexpr int kSide = 65, kMiddle = 32;
constexpr double kIor = 1.33, kRadius = 0.15, kVolume = 4 * glm::pi<double>() / 3 * kRadius * kRadius * kRadius;

/// Weightless and lifeless goo at the origin, 0.4 m of picture across.
class Shot {
public:
    Shot(OozeBackend backend, const std::string& camera, const std::string& scene, const char* sky = "[1, 1, 1]")
        : play_(fmt::format(
                    "world = {{floor = false, gravity = [0, 0, 0], cell_size = 0.0125}}\nrender = {{samples = 1}}\n"
                    "camera = {{{}, orthographic = 0.4}}\nsky = {{color = {}}}\n{}\nname = 'goo'\nposition = "
                    "[0, 0, 0]\n"
                    "volume = {}\nhold = 0\nstringiness = 0\nsurface_tension = 0\nbulk_modulus = 1\nshear_modulus = 1",
                    camera, sky, scene, kVolume),
                {backend, 0, &runner()}) {
        play_.step(1);
        const stage::Camera lens(play_.simulation, 1);
        stage::SceneRenderer scene_renderer(play_.simulation, lens, runner(), {kSide, kSide});
        scene_renderer.render_picture();
        pixels_ = scene_renderer.read_linear();
    }

    /// Radiance, then depth, at the pixel nearest to a place in metres from the centre.
    vec4 at(double right, double up = 0) const {
        return pixels_[(kMiddle - pixel(up)) * kSide + kMiddle + pixel(right)];
    }
    const std::vector<vec4>& pixels() const { return pixels_; }
    static int pixel(double metres) { return int(std::lround(metres / kPixel)); }
    static constexpr double kPixel = 0.4 / kSide;

private:
    Play play_;
    std::vector<vec4> pixels_;
};

constexpr const char* kFront = "position = [0, 0, 2], target = [0, 0, 0]";
constexpr const char* kNoSun = "sun = {intensity = 0}\n";

TEST_P(Picture, clear_goo_vanishes_under_a_white_sky) {
    const Shot shot(GetParam(), "position = [1, 1, 2], target = [0, 0, 0]",
                    std::string(kNoSun) + "[[goo]]\nshape = 'donut'\nabsorption = [0, 0, 0]");
    int on_goo = 0;
    for (const vec4& pixel : shot.pixels()) {
        ASSERT_NEAR(pixel.g, 1, 0.01);
        on_goo += std::isfinite(pixel.w) ? 1 : 0;
    }
    EXPECT_GT(on_goo, 1000);
}

TEST_P(Picture, a_ball_has_a_spheres_depth_and_absorbs_as_beer_and_lambert_say) {
    const Shot shot(GetParam(), kFront, std::string(kNoSun) + "[[goo]]\nshape = 'sphere'\nabsorption = [6, 1, 2]");
    const double head_on = std::pow((kIor - 1) / (kIor + 1), 2);
    for (int channel = 0; channel < 3; ++channel) {
        const double passed = std::exp(-vec3(6, 1, 2)[channel] * 2.0 * kRadius);
        EXPECT_NEAR(shot.at(0)[channel] / (head_on + std::pow(1 - head_on, 2) * passed / (1 - head_on * passed)), 1,
                    0.03)
            << channel;
    }
    for (const int pixels : {0, 10, 20}) {
        const double x = pixels * Shot::kPixel;
        EXPECT_NEAR(shot.at(x).w, 2 - std::sqrt(kRadius * kRadius - x * x), 0.25 * 0.0125) << x;
    }
    EXPECT_TRUE(std::isinf(shot.at(0.17).w));
}

TEST_P(Picture, a_ball_bends_light_at_both_surfaces) {
    // Where the ray that enters at an offset meets a wall behind, from the deviation 2 (i - t).
    const double offset = 16 * Shot::kPixel, behind = 0.16;
    const double in = std::asin(offset / kRadius), through = std::asin(offset / (kIor * kRadius)),
                 turn = 2 * (in - through);
    const double lands =
        kRadius * std::sin(2 * through - in) - (behind - kRadius * std::cos(2 * through - in)) * std::tan(turn);
    const auto brightness = [&](double stripe_at) {
        return Shot(GetParam(), kFront,
                    fmt::format(
                        "{}[[collider]]\nbox = [2, 2, 0]\nposition = [0, 0, {}]\ncolor = [0, 0, 0]\n[[collider]]\nbox "
                        "= [0.025, 2, 0]\n"
                        "position = [{}, 0, {}]\ncolor = [1, 1, 1]\n[[goo]]\nshape = 'sphere'\nabsorption = [0, 0, 0]",
                        kNoSun, -behind - 0.001, stripe_at, -behind))
            .at(offset)
            .g;
    };
    EXPECT_GT(brightness(lands), 0.8);
    EXPECT_LT(brightness(offset), 0.1) << "an unbent ray would land here";
    EXPECT_LT(brightness(offset - (behind + kRadius * std::cos(in)) * std::tan(in - through) + 0.012), 0.2)
        << "and one bent once, near here";
}

TEST_P(Picture, the_sun_lights_the_level_and_goo_tints_its_shadow) {
    // The camera is between the goo and the ground, so it sees only the shadow. The goo bends no light.
    const Shot shot(GetParam(), "position = [0, -0.3, 0], target = [0, -1, 0]",
                    "sun = {direction = [0, -1, 0], intensity = 3.14159}\n[[collider]]\nbox = [2, 0, 2]\nposition = "
                    "[0, -1, 0]\ncolor = [1, 1, 1]\n"
                    "[[collider]]\nbox = [0.1, 0.01, 0.1]\nposition = [-0.2, 1, 0.2]\n[[goo]]\nshape = "
                    "'sphere'\nabsorption = [6, 1, 2]\nior = 1");
    EXPECT_NEAR(shot.at(0.18, 0.18).r, 2, 0.02) << "sky and sun";
    EXPECT_NEAR(shot.at(-0.18, -0.18).r, 1, 0.02) << "sky alone";
    EXPECT_NEAR(shot.at(0).r - 1, std::exp(-6 * 2 * kRadius), 0.02);
    EXPECT_NEAR(shot.at(0).g - 1, std::exp(-1 * 2 * kRadius), 0.02);
    EXPECT_NEAR(shot.at(0).w, 0.7, 1e-3);
}

TEST_P(Picture, goo_under_a_roof_is_dark_until_a_lamp_is_lit) {
    const auto brightest = [&](const std::string& lamp) {
        const Shot shot(
            GetParam(), kFront,
            "sun = {direction = [0, -1, -1]}\n[[collider]]\nbox = [1.6, 0, 1.6]\nposition = [0, 0.4, 0.3]\n" + lamp +
                "[[goo]]\nshape = 'sphere'\nlook = 'milky'",
            "[0, 0, 0]");
        return std::ranges::max(shot.pixels(), {}, [](vec4 pixel) { return pixel.g; }).g;
    };
    EXPECT_EQ(brightest(""), 0);
    EXPECT_GT(brightest("[[light]]\nposition = [0, 0.2, 1]\nintensity = 3\n"), 0.3);
}

TEST_P(Picture, a_wall_in_front_hides_goo) {
    const Shot shot(
        GetParam(), kFront,
        std::string(kNoSun) +
            "[[collider]]\nbox = [1, 1, 0]\nposition = [0.5, 0, 0.5]\ncolor = [1, 0, 0]\n[[goo]]\nshape = 'sphere'");
    EXPECT_NEAR(shot.at(0.05).w, 1.5, 1e-3);
    EXPECT_EQ(shot.at(0.05).g, 0);
    EXPECT_GT(shot.at(-0.05).g, 0.7) << "and does not leak into it";
}

TEST_P(Picture, eyes_are_drawn_at_their_sockets_and_goo_that_is_new_or_asleep_is_drawn_too) {
    Play play(
        "world = {floor = false, gravity = [0, 0, 0], cell_size = 0.05}\nrender = {samples = 1}\nsky = {color = [1, 1, "
        "1]}\n"
        "camera = {position = [0, 0, 2], target = [0, 0, 0], orthographic = 0.8}\nsun = {intensity = 0}\n"
        "[[goo]]\nname = 'a'\nshape = 'sphere'\nhold = 0\neyes = true\nposition = [0, 0, 0]\nbulk_modulus = "
        "1\nshear_modulus = 1\nsurface_tension = 0\n"
        "[[goo]]\nname = 'b'\nvolume = 0.001\nhold = 0\nposition = [5, 0, 0]\nvelocity = [1, 0, 0]\nbulk_modulus = "
        "1\nshear_modulus = 1\nsurface_tension = 0",
        {GetParam(), 0, &runner()});
    const stage::Camera lens(play.simulation, 1);
    stage::SceneRenderer scene_renderer(play.simulation, lens, runner(), {kSide, kSide});
    const auto paint_at = [&](dvec3 place) {
        scene_renderer.render_picture();
        return scene_renderer.read_linear()[std::lround(kMiddle - place.y * kSide / 0.8) * kSide +
                                            std::lround(kMiddle + place.x * kSide / 0.8)];
    };
    const double radius = std::cbrt(0.05 * 3 / (4 * glm::pi<double>()));
    EXPECT_NEAR(paint_at(dvec3(0)).w, 2 - radius, 0.015) << "before any step";
    play.step(36);
    ASSERT_TRUE(play.simulation.goo(0).asleep && !play.simulation.goo(1).asleep);
    EXPECT_NEAR(paint_at(dvec3(0)).w, 2 - radius, 0.015);
    const dvec3 eye = glm::make_vec3(play.simulation.socket(0, 0).position);
    EXPECT_NEAR(length(eye), radius, 0.015);
    EXPECT_LT(paint_at(eye).w, 2 - eye.z - 0.015) << "it stands out";
    EXPECT_LT(paint_at(eye).g, 0.3 * paint_at(dvec3(0)).g) << "and has a dark pupil";
}

TEST_P(Picture, under_taa_moving_goo_and_a_moving_box_keep_their_outlines) {
    // They move 1.6 pixels a frame over a dark wall, so a history that is not moved along is worse than none.
    const auto film = [&](const char* render) {
        Play play(
            fmt::format("world = {{floor = false, gravity = [0, 0, 0], cell_size = 0.02}}\nrender = {{{}, bloom = 0}}\n"
                        "camera = {{{}, orthographic = 0.4}}\nsky = {{color = [0.7, 0.7, 0.7]}}\n{}"
                        "[[collider]]\nbox = [2, 2, 0]\nposition = [0, 0, -1]\ncolor = [0, 0, 0]\n"
                        "[[collider]]\nbox = [0.15, 0.1, 0]\nposition = [0.06, -0.14, 0.3]\ncolor = [1, 1, "
                        "1]\nvelocity = [-0.6, 0, 0]\n"
                        "[[goo]]\nname = 'a'\nshape = 'sphere'\nvolume = 0.004\nposition = [-0.06, 0.06, 0]\nvelocity "
                        "= [0.6, 0, 0]\n"
                        "absorption = [0, 0, 0]\nscattering = 1000\nhold = 0\nsurface_tension = 0\nbulk_modulus = "
                        "1\nshear_modulus = 1",
                        render, kFront, kNoSun),
            {GetParam(), 0, &runner()});
        const stage::Camera lens(play.simulation, 1);
        stage::SceneRenderer scene_renderer(play.simulation, lens, runner(), {kSide, kSide});
        for (int frame = 0; frame < 8; ++frame) {
            play.step(1);
            if (play.scene.render.taa || frame == 7) scene_renderer.render_picture();
        }
        return scene_renderer.read_image();
    };
    const std::vector<uint32_t> truth = film("samples = 16");
    const auto error_of = [&](const std::vector<uint32_t>& image) {
        double sum = 0;
        for (size_t i = 0; i < image.size(); ++i) sum += std::pow(double(image[i] & 255) - double(truth[i] & 255), 2);
        return sum;
    };
    EXPECT_LT(error_of(film("taa = true")), 0.6 * error_of(film("samples = 1")));
}

TEST(DebugViews, show_the_particles_blocks_thickness_mold_and_level) {
    const auto shot = [](const std::string& view) {
        Play play(
            fmt::format("world = {{cell_size = 0.025, gravity = [0, 0, 0]}}\nrender = {{samples = 1, debug = '{}'}}\n"
                        "camera = {{position = [0, 0.15, 2], target = [0, 0.15, 0], orthographic = 0.4}}\nsky = "
                        "{{color = [0, 0, 0]}}\n{}"
                        "[[goo]]\nname = 'a'\nshape = 'sphere'\nvolume = {}\nposition = [0, 0.15, 0]",
                        view, kNoSun, kVolume),
            {OOZE_BACKEND_CPU, 0, &runner()});
        play.step(1);
        const stage::Camera lens(play.simulation, 1);
        stage::SceneRenderer scene_renderer(play.simulation, lens, runner(), {kSide, kSide});
        scene_renderer.render_picture();
        return scene_renderer.read_linear();
    };
    const auto at = [](const std::vector<vec4>& pixels, double right, double up) {
        return pixels[(kMiddle - Shot::pixel(up)) * kSide + kMiddle + Shot::pixel(right)];
    };
    const std::vector<vec4> thickness = shot("thickness"), mold = shot("mold"), level = shot("level"),
                            blocks = shot("blocks");
    EXPECT_NEAR(at(thickness, 0, 0).g, 1, 0.03) << "in diameters";
    EXPECT_NEAR(at(thickness, 15 * Shot::kPixel, 0).g, std::sqrt(1 - std::pow(15 * Shot::kPixel / kRadius, 2)), 0.04);
    EXPECT_GT(at(mold, 0.13, 0).r, 1.2 * at(mold, 0.13, 0).g);
    EXPECT_EQ(at(mold, 0.17, 0).r, 0);
    EXPECT_GT(at(level, 0, -0.17).r, 2 * at(level, 0, -0.17).b) << "in the floor";
    EXPECT_LT(at(level, 0, 0).r, at(level, 0, 0).b);
    EXPECT_GT(at(blocks, 0, -0.05).b, 2 * at(blocks, 0, -0.05).r) << "a blue edge runs along x = 0, y = 0.1";
    EXPECT_EQ(at(blocks, 0.05, 0).r, at(blocks, 0.05, 0).g);
    int near_the_front = 0;
    for (const vec4& pixel : shot("particles")) near_the_front += int(pixel.w < 2 - kRadius + 0.03);
    EXPECT_GT(near_the_front, 100);
    EXPECT_LT(near_the_front, glm::pi<double>() * (2 * kRadius - 0.03) * 0.03 / std::pow(Shot::kPixel, 2))
        << "with gaps between";
}

} // namespace
